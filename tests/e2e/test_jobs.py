"""The queue: races, retries, rate limits, and a daemon that is stopped or killed at work."""

import time

from rig import shop
from rig.case import Case
from rig.faults import ALWAYS
from rig.github import GitHub
from rig.github_app import GitHubApp
from rig.gitlab import GitLab
from rig.messages import reply


class Races:
    def test_an_overtaken_run_says_nothing_and_the_newest_commit_is_reviewed(self):
        self.start()
        pull, fetch = self.propose_and_hold(shop.RENAME)
        pull.push(shop.UNDO)
        fetch.release()
        self.assert_passes(pull)
        self.assertEqual(self.forge.requested("create_comment"), [])
        self.assertEqual(self.forge.unfinished(), [])
        self.assertIn("overtaken", self.daemon.outcomes())

    def test_a_run_overtaken_by_a_new_base_never_shows_its_pass(self):
        self.start()
        self.repository.push("staging", shop.RENAME)
        pull, fetch = self.propose_and_hold(shop.HARMLESS, base="staging")
        pull.retarget("main")
        fetch.release()
        self.assert_fails(pull)
        self.assertNotIn("passed", [status.outcome for status in pull.statuses()])

    def test_a_burst_of_pushes_becomes_one_more_run(self):
        self.start(workers=4)
        pull, fetch = self.propose_and_hold(shop.HARMLESS)
        passed_over = [pull.push({"docs/notes.md": f"Draft {number}\n"}) for number in range(4)]
        pull.push(shop.RENAME)
        fetch.release()
        self.assert_fails(pull)
        self.assertEqual([self.repository.statuses(sha) for sha in passed_over], [[]] * 4)
        self.assertEqual(len(self.forge.requested("create_comment", "edit_comment")), 1)

    def test_deliveries_out_of_order_leave_the_newest_result(self):
        self.start(limits={"lag_seconds": 0.3})
        with self.forge.outbox.withheld() as held:
            pull = self.propose(shop.RENAME)
            pull.push(shop.UNDO)
        for delivery in reversed(held):
            self.forge.outbox.deliver(delivery)
            self.daemon.settle()
        self.assert_passes(pull)
        self.assertEqual(pull.comments(), [])

    def test_a_pull_request_closed_in_mid_run_is_left_alone_until_it_reopens(self):
        self.start()
        pull, fetch = self.propose_and_hold(shop.RENAME)
        pull.close()
        fetch.release()
        self.daemon.settle()
        self.assertEqual(pull.comments(), [])
        pull.reopen()
        self.assert_fails(pull)
        self.assertIn("`LedgerService`", self.report(pull).body)
        self.assertEqual(self.forge.unfinished(), [])


class Failures:
    def test_a_passing_outage_is_retried_wherever_it_strikes(self):
        self.start(limits={"retry_seconds": 0.02, "attempts": 8})
        outages = [self.forge.faults.fail("read_pull", 502),
                   self.forge.faults.fail("git_refs", 503),
                   self.forge.faults.fail("create_comment", 500),
                   self.forge.faults.fail("set_status", 502, when=self.forge.is_verdict)]
        pull = self.blocked_pull()
        self.assertEqual([outage.hits for outage in outages], [1, 1, 1, 1])
        self.assertIn("`LedgerService`", self.report(pull).body)
        self.assertEqual(self.forge.unfinished(), [])
        self.assertTrue(self.daemon.logged("job will be retried"))

    def test_a_job_that_cannot_succeed_fails_the_check_until_a_recheck(self):
        self.start(limits={"attempts": 2})
        outage = self.forge.faults.fail("git_refs", 503, times=ALWAYS)
        pull = self.propose(shop.HARMLESS)
        self.assert_could_not_check(pull)
        self.assertIn("error", self.daemon.outcomes())
        outage.release()
        self.recheck(pull)
        self.assert_passes(pull)
        self.assertNotRegex(self.report(pull).body, "(?i)could not")

    def test_a_killed_daemon_finishes_the_check_after_a_restart(self):
        self.start(limits={"lease_seconds": 1})
        pull, fetch = self.propose_and_hold(shop.RENAME)
        self.assertEqual(pull.status().outcome, "pending")
        self.daemon.kill()
        fetch.release()
        self.daemon.start()
        self.assert_fails(pull)
        self.assertEqual(self.forge.unfinished(), [])

    def test_a_daemon_killed_while_commenting_does_not_comment_twice(self):
        self.start(limits={"lease_seconds": 1})
        writing = self.forge.faults.hang("create_comment", applied=True)
        pull = self.propose(shop.RENAME)
        self.wait_until_held(writing)
        self.daemon.kill()
        writing.release()
        self.daemon.start()
        self.assert_fails(pull)
        self.assertEqual(len(pull.comments()), 1)

    def assert_waits_out(self, status, headers):
        """Two refusals, each good for a second or more, with attempts enough for neither."""
        self.start(limits={"attempts": 1})
        self.forge.faults.answer("read_pull", times=2, make=lambda request: reply(
            status, {"message": "API rate limit exceeded"}, headers()))
        self.blocked_pull()
        first, second, third = (each.at for each in self.forge.requested("read_pull")[:3])
        self.assertGreater(min(second - first, third - second), 0.9)


class OnGitHubAsApp(Races, Failures, Case):
    forge_class = GitHubApp

    def test_a_secondary_rate_limit_is_waited_out(self):
        self.assert_waits_out(403, lambda: {"retry-after": "1"})


class OnGitHubWithToken(Races, Failures, Case):
    forge_class = GitHub

    def test_a_spent_rate_limit_is_waited_out(self):
        self.assert_waits_out(403, lambda: {"x-ratelimit-remaining": "0",
                                            "x-ratelimit-reset": str(int(time.time()) + 2)})


class OnGitLab(Races, Failures, Case):
    forge_class = GitLab

    def test_a_rate_limit_is_waited_out(self):
        self.assert_waits_out(429, lambda: {"Retry-After": "1"})


class Workers(Case):
    def test_each_retry_waits_longer(self):
        self.start(limits={"retry_seconds": 0.2})
        self.forge.faults.fail("read_pull", 502, times=3)
        self.blocked_pull()
        times = [request.at for request in self.forge.requested("read_pull")]
        # Half of each nominal wait, which leaves room for jitter.
        for earlier, later, least in zip(times, times[1:], (0.1, 0.2, 0.4)):
            self.assertGreater(later - earlier, least)

    def test_a_slow_job_keeps_its_lease(self):
        self.start(limits={"lease_seconds": 1})
        pull, fetch = self.propose_and_hold(shop.RENAME)
        calls = len(self.forge.requests)
        # Time itself is the condition: long enough for the idle worker to claim a lapsed lease.
        time.sleep(2.5)
        self.assertEqual(self.forge.requests[calls:], [])
        fetch.release()
        self.assert_fails(pull)
        self.assertEqual(self.daemon.outcomes(), ["failed"])

    def test_one_stuck_repository_does_not_hold_up_another(self):
        self.start()
        stuck, _ = self.propose_and_hold(shop.RENAME)
        other = self.forge.create_repository("acme/depot", shop.FILES)
        other.push("feature", shop.HARMLESS)
        verdict = self.daemon.until(other.open_pull("feature").verdict, "the other verdict")
        self.assertEqual((verdict.outcome, stuck.status().outcome), ("passed", "pending"))

    def test_pull_requests_of_one_repository_each_get_their_own_verdict(self):
        self.start(workers=4)
        with self.forge.outbox.withheld() as held:
            pulls = [self.propose(changes, branch=f"feature-{number}")
                     for number, changes in enumerate([shop.RENAME, shop.HARMLESS] * 3)]
        for delivery in held:
            self.forge.outbox.put(delivery)
        self.assertEqual([self.verdict(pull).state for pull in pulls], ["failure", "success"] * 3)


class Stopping(Case):
    def test_work_in_hand_is_finished_on_sigterm(self):
        self.start()
        pull, fetch = self.propose_and_hold(shop.RENAME)
        self.daemon.terminate()
        fetch.release()
        self.daemon.wait_for_exit()
        self.assertEqual(pull.status().state, "failure")

    def assert_handed_back(self, operation):
        # Neither the lease's end nor a second attempt can be what rescues the job.
        self.start(limits={"shutdown_seconds": 0.2, "lease_seconds": 600, "attempts": 1,
                           "request_seconds": 300})
        stuck = self.forge.faults.hang(operation)
        pull = self.propose(shop.RENAME)
        self.wait_until_held(stuck)
        self.daemon.stop()
        self.assertIsNone(pull.verdict())
        stuck.release()
        self.daemon.start()
        self.assert_fails(pull)

    def test_a_stuck_fetch_is_handed_back_on_sigterm(self):
        self.assert_handed_back("git_pack")

    def test_a_stuck_api_call_is_handed_back_on_sigterm(self):
        self.assert_handed_back("read_pull")

    def test_an_acknowledged_delivery_survives_a_kill(self):
        self.start(workers=1, limits={"lease_seconds": 1})
        # The only worker is busy, so what follows can be nowhere but in the queue.
        first, fetch = self.propose_and_hold(shop.HARMLESS)
        second = self.propose(shop.RENAME, branch="second")
        asked = second.comment("writer", "/driftgate help")
        self.daemon.kill()
        fetch.release()
        self.daemon.start()
        self.assert_passes(first)
        self.assert_fails(second)
        self.assertEqual(second.reactions(asked), ["eyes"])
