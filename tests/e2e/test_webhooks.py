"""The listener: what it accepts, what it refuses, and what it says in the log."""

import base64
import contextlib
import json
import select
import socket
from dataclasses import replace

from rig import shop
from rig.case import Case
from rig.github import GitHub
from rig.github_app import GitHubApp
from rig.gitlab import GitLab, SigningGitLab
from rig.messages import send


class Listening(Case):
    def withheld_opening(self):
        """A pull request that the daemon has not heard of, and the delivery that would tell it."""
        with self.forge.outbox.withheld() as held:
            pull = self.propose(shop.RENAME)
        return pull, held[-1]

    def post(self, delivery, **headers):
        """Sends a delivery with some headers changed. None leaves a header out."""
        merged = {name: value for name, value in {**delivery.headers, **headers}.items()
                  if value is not None}
        return send("POST", self.forge.hook_url, delivery.body, merged).status

    def assert_nothing_was_queued(self):
        # In this order, a job is caught whether it is still to run or has run already.
        self.assertEqual(self.daemon.jobs(), 0)
        self.assertEqual(self.forge.requested("read_pull"), [])


class Deliveries:
    def test_a_forged_delivery_is_refused_and_does_not_use_up_its_id(self):
        self.start()
        pull, opened = self.withheld_opening()
        real = opened.headers[self.proof]
        wrong = real[:12] + ("a" if real[12] != "a" else "b") + real[13:]
        for why, proof in (("missing", None), ("empty", ""), ("one character off", wrong),
                           ("cut short", real[:-4]), ("extended", real + "00")):
            with self.subTest(why):
                self.assertEqual(self.post(opened, **{self.proof: proof}), 401)
        self.assert_nothing_was_queued()
        self.assertEqual(self.post(opened), 202)
        self.assert_fails(pull)

    def test_malformed_json_is_refused_only_after_the_signature_is_checked(self):
        self.start()
        _, opened = self.withheld_opening()
        for body in (opened.body[:-1], b"not JSON", opened.body + b"}", b"[" * 100_000):
            with self.subTest(body[-20:]):
                broken = self.forge.delivery(opened.event, body)
                self.assertEqual(self.post(broken), 400)
                self.assertEqual(self.post(broken, **{self.proof: None}), 401)
        self.assert_nothing_was_queued()

    def test_an_authentic_delivery_of_any_shape_is_accepted(self):
        self.start()
        _, opened = self.withheld_opening()
        payload = json.loads(opened.body)
        shapes = [{}] + [{key: value if isinstance(value, str) else odd
                          for key, value in payload.items()} for odd in (None, [], {}, "7", -1)]
        for event in (opened.event, self.comment_event, "an event yet to be invented"):
            for shape in shapes:
                with self.subTest(event=event, shape=shape):
                    self.assertEqual(self.post(self.forge.delivery(event, shape)), 200)
        self.assert_nothing_was_queued()

    def test_unrelated_events_cost_no_calls(self):
        self.start()
        pull = self.blocked_pull()
        calls = len(self.forge.requests)
        chatter = pull.comment("maintainer", "Coverage: 80%")
        for percent in range(81, 90):
            pull.edit_comment(chatter, f"Coverage: {percent}%")
        self.repository.push("unrelated", shop.HARMLESS)
        self.daemon.settle()
        self.assertEqual(self.forge.requests[calls:], [])

    def test_a_repeated_delivery_or_a_new_label_writes_nothing(self):
        self.start()
        pull, opened = self.withheld_opening()
        self.post(opened)
        self.assert_fails(pull)
        writes = self.forge.writes()
        self.assertIn(self.post(opened), (200, 202))
        self.assertIn(self.post(self.forge.delivery(opened.event, opened.body)), (200, 202))
        pull.label()
        self.daemon.settle()
        self.assertEqual(self.forge.writes(), writes)

    def test_addresses_come_from_the_settings_and_never_from_a_delivery(self):
        self.start()
        other = self.elsewhere()
        pull, opened = self.withheld_opening()
        body = opened.body.replace(self.forge.url.encode(), other.url.encode())
        self.assertEqual(self.post(self.forge.delivery(opened.event, body)), 202)
        self.assert_fails(pull)
        self.assertEqual(other.requests, [])
        self.assertNotIn(other.url + "/", self.report(pull).body)

    def test_the_log_names_the_delivery_the_repository_and_the_pull_request(self):
        self.start()
        pull, opened = self.withheld_opening()
        self.post(opened)
        self.assert_fails(pull)
        self.daemon.stop()
        expected = {"delivery": opened.id, "forge": self.forge.kind, "repository": "acme/shop",
                    "pull": pull.number, "outcome": "failed"}
        finished = self.daemon.logged("review finished")[0]
        self.assertEqual({key: finished.get(key) for key in expected}, expected)
        for line in self.daemon.log().splitlines():
            self.assertLessEqual({"time", "level", "msg"}, set(json.loads(line)), line)


class FromGitHub(Deliveries, Listening):
    forge_class = GitHubApp
    proof = "X-Hub-Signature-256"
    comment_event = "issue_comment"

    def test_the_signature_covers_the_body(self):
        self.start()
        _, opened = self.withheld_opening()
        self.assertEqual(self.post(replace(opened, body=opened.body + b" ")), 401)

    def test_a_command_on_a_plain_issue_is_ignored(self):
        self.start()
        with self.forge.outbox.withheld() as held:
            self.propose(shop.RENAME).comment("writer", "/driftgate recheck")
        payload = json.loads(held[-1].body)
        del payload["issue"]["pull_request"]
        self.assertEqual(self.post(self.forge.delivery("issue_comment", payload)), 200)
        self.assert_nothing_was_queued()


class FromGitLab(Deliveries, Listening):
    forge_class = GitLab
    proof = "X-Gitlab-Token"
    comment_event = "Note Hook"


class FromSigningGitLab(Deliveries, Listening):
    forge_class = SigningGitLab
    proof = "webhook-signature"
    comment_event = "Note Hook"

    def test_the_signature_covers_the_id_the_time_and_the_body(self):
        self.start()
        _, opened = self.withheld_opening()
        later = str(int(opened.headers["webhook-timestamp"]) + 1)
        self.assertEqual(self.post(opened, **{"webhook-id": "another"}), 401)
        self.assertEqual(self.post(opened, **{"webhook-timestamp": later}), 401)
        self.assertEqual(self.post(replace(opened, body=opened.body + b" ")), 401)

    def test_an_old_delivery_cannot_be_replayed(self):
        self.start()
        self.forge.clock_error = -86400
        _, opened = self.withheld_opening()
        self.assertEqual(self.post(opened), 401)

    def test_a_plain_token_is_no_substitute_for_a_signature(self):
        self.start()
        _, opened = self.withheld_opening()
        plain = {self.proof: None, "X-Gitlab-Token": self.forge.signing_token}
        self.assertEqual(self.post(opened, **plain), 401)

    def test_one_good_signature_among_several_is_enough(self):
        self.start()
        _, opened = self.withheld_opening()
        both = f"v1,{base64.b64encode(bytes(32)).decode()} {opened.headers[self.proof]}"
        self.assertEqual(self.post(opened, **{self.proof: both}), 202)


class Http(Listening):
    forge_class = GitHub

    def upload(self, headers, pieces):
        """Sends until the daemon answers, which it may do before it has read everything."""
        host, port = self.daemon.url.removeprefix("http://").split(":")
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with socket.create_connection((host, int(port)), timeout=30) as connection:
            connection.sendall(f"POST /webhook/github HTTP/1.1\r\nHost: {host}\r\n{head}\r\n"
                               .encode())
            with contextlib.suppress(ConnectionError):
                for piece in pieces:
                    if select.select([connection], [], [], 0)[0]:
                        break
                    connection.sendall(piece)
            with connection.makefile("rb") as answer:
                return answer.readline().decode()

    def padded_opening(self, size):
        pull, opened = self.withheld_opening()
        return pull, self.forge.delivery(opened.event, opened.body.ljust(size))

    def test_a_body_over_25_megabytes_is_refused(self):
        self.start()
        _, huge = self.padded_opening(26 << 20)
        pieces = [huge.body[at:at + 65536] for at in range(0, len(huge.body), 65536)]
        declared = {**huge.headers, "Content-Length": len(huge.body)}
        self.assertRegex(self.upload(declared, pieces), "^HTTP/1.1 413")
        chunks = [b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces + [b""]]
        undeclared = {**huge.headers, "Transfer-Encoding": "chunked"}
        self.assertRegex(self.upload(undeclared, chunks), "^HTTP/1.1 413")
        self.assert_nothing_was_queued()

    def test_a_large_body_within_the_limit_is_accepted(self):
        self.start()
        pull, large = self.padded_opening(24_000_000)
        self.assertEqual(self.post(large), 202)
        self.assert_fails(pull)

    def test_a_forge_is_reached_by_its_own_name_only(self):
        self.daemon.configure(forge={"name": "office"})
        self.daemon.start(hook="office")
        self.create_shop()
        _, opened = self.withheld_opening()
        for path in ("/webhook/github", "/webhook/", "/webhook/office-2"):
            answer = send("POST", self.daemon.url + path, opened.body, opened.headers)
            self.assertEqual(answer.status, 404, path)
        self.assertEqual(self.post(opened), 202)

    def test_health_counts_unfinished_jobs(self):
        self.start()
        self.assertEqual(self.daemon.jobs(), 0)
        pull, fetch = self.propose_and_hold(shop.RENAME)
        self.assertEqual(self.daemon.jobs(), 1)
        fetch.release()
        self.assert_fails(pull)

    def test_a_repository_off_the_allow_list_is_ignored(self):
        self.start(forge={"repositories": ["acme/*"]})
        other = self.forge.create_repository("acme-rival/shop", shop.FILES)
        other.push("feature", shop.RENAME)
        other.open_pull("feature")
        self.assertEqual(self.forge.outbox.sent[-1].status, 200)
        self.assert_nothing_was_queued()
        self.assert_fails(self.propose(shop.RENAME))
