"""Deliveries at a steady rate while the workers review, and what 10,000 of them leave behind."""

import concurrent.futures
import os
import socket
import time

from measure import Bench, resident_megabytes
from rig import shop

RATE, DELIVERIES, PULLS = 500, 10_000, 40


def as_request(delivery):
    headers = {**delivery.headers, "Host": "bench", "Content-Length": len(delivery.body)}
    return ("POST /webhook/github HTTP/1.1\r\n"
            + "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            + "\r\n").encode() + delivery.body


def flood(url, requests, count):
    """Gives the rate, and each answer's milliseconds from when its delivery was due."""
    host, port = url.partition("//")[2].split(":")

    def deliver(request, due):
        with socket.create_connection((host, int(port))) as connection:
            connection.sendall(request)
            assert connection.recv(4096).startswith(b"HTTP/1.1 202")
        return (time.perf_counter() - due) * 1000

    with concurrent.futures.ThreadPoolExecutor(32) as pool:
        started, answers = time.perf_counter(), []
        for number in range(count):
            due = started + number / RATE
            time.sleep(max(0, due - time.perf_counter()))
            answers.append(pool.submit(deliver, requests[number % len(requests)], due))
    return count / (time.perf_counter() - started), sorted(each.result() for each in answers)


def run(bench: Bench):
    forge, daemon = bench.forge_and_daemon()
    daemon.configure(workers=4, log_level="info")
    daemon.start(settle=True)
    repository = forge.create_repository("acme/shop", shop.FILES)
    with forge.outbox.withheld() as held:
        for number in range(PULLS):
            repository.push(f"b{number}", {**shop.RENAME, "notes.md": str(number)})
            repository.open_pull(f"b{number}")
    requests = [as_request(each) for each in held if each.event == "pull_request"]

    def in_another_process(count):
        """The stand-in, which the workers keep busy, would hold up the sender's threads."""
        with concurrent.futures.ProcessPoolExecutor(1) as process:
            result = process.submit(flood, daemon.url, requests, count).result()
        daemon.settle()
        time.sleep(0.5)
        return result, resident_megabytes(daemon), len(os.listdir(f"/proc/{daemon.process.pid}/fd"))

    _, megabytes, descriptors = in_another_process(DELIVERIES)
    reviews = len(daemon.outcomes())
    (rate, answers), later_megabytes, later_descriptors = in_another_process(DELIVERIES)
    bench.row("Webhooks answered, with workers busy", round(rate), "a second", RATE,
              f"{len(daemon.outcomes()) - reviews} reviews meanwhile", at_least=True)
    bench.row("Their 99th percentile", answers[len(answers) * 99 // 100], "ms", 50,
              f"median {answers[len(answers) // 2]:.0f} ms")
    bench.row("Growth over a second 10,000", later_megabytes - megabytes, "MB", None,
              f"to {later_megabytes:.0f} MB; {later_descriptors - descriptors} more descriptors")
