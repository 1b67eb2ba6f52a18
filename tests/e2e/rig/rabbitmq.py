"""A real RabbitMQ with its management plugin, on loopback ports only."""

from __future__ import annotations

import base64
import contextlib
import http.client
import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional
from urllib.parse import quote

from . import process
from .wait import PATIENCE, until

MISSING = "RabbitMQ was not found: put rabbitmq-server on PATH, or set DRIFTGATE_RABBITMQ"

CONFIG = """\
listeners.tcp = none
management.tcp.ip = 127.0.0.1
management.tcp.port = {port}
distribution.listener.interface = 127.0.0.1
default_user = {user}
default_pass = {password}
"""

# Schedulers that spin while idle would starve the tests that run beside these.
ERLANG = "+S 2:2 +sbwt none +sbwtdcpu none +sbwtdio none"
LOOPBACK = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}"


def find_rabbitmq() -> Optional[str]:
    return shutil.which(os.environ.get("DRIFTGATE_RABBITMQ") or "rabbitmq-server")


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.socket()) for _ in range(count)]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        return [probe.getsockname()[1] for probe in probes]


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class RabbitMQ:
    user = "verifier"

    def __init__(self, executable: str):
        self.password = "pw-" + secrets.token_hex(8)
        self.home = Path(tempfile.mkdtemp(prefix="driftgate-rabbitmq-"))
        self._processes: list[subprocess.Popen] = []
        try:
            self._start(Path(os.path.abspath(executable)))
        except BaseException:
            self.close()
            raise

    def _start(self, executable: Path) -> None:
        self.port, distribution, epmd = _free_ports(3)
        self.url = f"http://127.0.0.1:{self.port}"
        (self.home / "rabbitmq.conf").write_text(
            CONFIG.format(port=self.port, user=self.user, password=self.password))
        (self.home / "plugins").write_text("[rabbitmq_management].\n")
        environment = {
            "PATH": f"{executable.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(epmd),
            "RABBITMQ_NODENAME": "driftgate@localhost",
            "RABBITMQ_DIST_PORT": str(distribution),
            "RABBITMQ_CONFIG_FILE": str(self.home / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.home / "plugins"),
            "RABBITMQ_LOG_BASE": str(self.home / "log"),
            "RABBITMQ_MNESIA_BASE": str(self.home / "data"),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": f"{ERLANG} {LOOPBACK}",
        }
        with open(self.home / "output", "wb") as output:
            options = {"env": environment, "cwd": self.home, "stdout": output, "stderr": output}
            # Left to itself, the broker would start an epmd that outlives it.
            self._processes.append(process.spawn(["epmd"], **options))
            until(lambda: _listens(epmd), "epmd to listen")
            self._processes.append(process.spawn([str(executable)], **options))
        until(self._is_up, "RabbitMQ to start", 6 * PATIENCE)

    def _is_up(self) -> bool:
        output = (self.home / "output").read_text(errors="replace")
        if self._processes[-1].poll() is not None:
            raise AssertionError(f"RabbitMQ did not start:\n{output}")
        return "completed with" in output and _listens(self.port)

    def close(self) -> None:
        for each in reversed(self._processes):
            process.reap(each)
        shutil.rmtree(self.home, ignore_errors=True)

    def call(self, method: str, *path: str, body: Any = None) -> Any:
        login = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
        target = "/api/" + "/".join(quote(segment, safe="") for segment in path)
        with contextlib.closing(
                http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, target, None if body is None else json.dumps(body),
                               {"Authorization": f"Basic {login}",
                                "Content-Type": "application/json"})
            response = connection.getresponse()
            answer = response.read()
        if response.status >= 300:
            raise AssertionError(f"{method} {target}: {response.status} {answer!r}")
        return json.loads(answer) if answer else None

    def deploy(self, vhost: str, definitions: dict) -> None:
        """Makes the vhost, and loads the definitions into it whichever vhost they name."""
        self.call("PUT", "vhosts", vhost, body={})
        self.call("POST", "definitions", vhost, body=definitions)

    def publish(self, vhost: str, exchange: str, key: str, payload: str = "",
                **properties: Any) -> bool:
        return self.call("POST", "exchanges", vhost, exchange or "amq.default", "publish", body={
            "routing_key": key, "properties": properties, "payload": payload,
            "payload_encoding": "string"})["routed"]

    def drain(self, vhost: str, queue: str) -> list[dict]:
        return self.call("POST", "queues", vhost, queue, "get", body={
            "count": 1000, "ackmode": "ack_requeue_false", "encoding": "auto"})
