"""A forge that fails for longer than the bot's tries last, and pull requests that race."""

import itertools

from rig import shop
from rig.case import Case
from rig.faults import ALWAYS
from rig.forge import CHECK
from rig.github import GitHub
from rig.github_app import GitHubApp
from rig.gitlab import GitLab

PERSISTENT = {"attempts": 2, "give_up_seconds": 600}
EVERYTHING = ("read_pull", "set_status", "create_comment", "edit_comment", "git_refs")


class OutageCase(Case):
    def outage(self, operations=EVERYTHING, status=502):
        self.faults = [self.forge.faults.fail(each, status, times=ALWAYS) for each in operations]

    def recover(self):
        """Ends the outage once it has outlasted every try."""
        earlier = len(self.daemon.logged("job will be retried"))
        self.daemon.until(lambda: self.daemon.logged("job will be retried")[earlier + 2:],
                          "more tries than it has")
        for fault in self.faults:
            fault.release()
        self.daemon.settle()

    def pass_against_staging(self):
        """A pull request that breaks a consumer of main, but not of the branch that it is for."""
        self.repository.push("staging", shop.RENAME)
        return self.propose(shop.HARMLESS, base="staging")


class Outages:
    def test_a_check_that_failed_for_an_outage_heals(self):
        self.start(limits=PERSISTENT)
        self.outage(["git_refs"])
        pull = self.propose(shop.HARMLESS)
        verdict = self.daemon.until(pull.verdict, "the error")
        self.assertRegex(verdict.description, "^Could not check")
        self.recover()
        self.assert_passes(pull)
        self.assertNotIn("❌", self.report(pull).body)

    def test_a_recheck_outlasts_an_outage(self):
        self.start(limits=PERSISTENT)
        pull = self.propose(shop.HARMLESS)
        self.assert_passes(pull)
        self.outage()
        self.assert_runs_again(
            pull, lambda: (pull.comment("writer", "/driftgate recheck"), self.recover()))

    def test_a_pending_check_outlasts_a_proxy_that_knows_no_route(self):
        self.start(limits=PERSISTENT)
        pull, fetch = self.propose_and_hold(shop.RENAME)
        self.outage(status=404)
        fetch.release()
        self.recover()
        self.assert_fails(pull)

    def test_a_verdict_in_hand_is_never_traded_for_an_error(self):
        self.start(limits={**PERSISTENT, "attempts": 1})
        self.forge.faults.fail("set_status", 502, times=3, when=self.forge.is_verdict)
        pull = self.blocked_pull()
        self.assertEqual([each.outcome for each in pull.statuses()].count("failed"), 1)
        self.assertEqual(self.forge.requested("edit_comment"), [])

    def test_an_old_report_does_not_stay_beside_a_new_verdict(self):
        self.start(limits=PERSISTENT)
        pull = self.blocked_pull()
        self.outage(["edit_comment"])
        pull.push(shop.UNDO)
        self.recover()
        self.assertNotIn("❌", self.report(pull).body)

    def test_a_new_base_withdraws_the_pass_even_if_the_pull_request_cannot_be_read(self):
        self.start(limits={"attempts": 100})
        pull = self.pass_against_staging()
        self.assert_passes(pull)
        self.outage(["read_pull"])
        pull.retarget("main")
        self.daemon.until(lambda: not pull.verdict(), "the pass to be withdrawn")
        self.assertFalse(pull.merge())
        self.recover()
        self.assert_fails(pull)

    def test_a_reopened_pull_request_that_still_reads_as_closed_is_looked_at_again(self):
        self.start()
        pull = self.propose(shop.HARMLESS)
        self.assert_passes(pull)
        pull.close()
        pull.push(shop.RENAME)
        pull.catch_up()
        self.daemon.settle()
        self.forge.faults.amend("read_pull", {"state": "closed"})
        pull.reopen()
        self.assert_fails(pull)


class Twins:
    """A pull request is closed in mid-run, and its branch proposed again."""

    def replace_in_mid_run(self, propose):
        reads = itertools.count(1)
        last_read = self.forge.faults.hang(
            "read_pull", when=lambda request: request.target.endswith("/1") and next(reads) == 2)
        first = propose()
        self.wait_until_held(last_read)
        first.close()
        second = self.repository.open_pull("feature", "main")
        self.daemon.until(second.verdict, "the second verdict")
        last_read.release()
        self.daemon.settle()
        return second

    def test_the_closed_one_does_not_pass_its_replacement(self):
        self.start()
        second = self.replace_in_mid_run(self.pass_against_staging)
        self.assert_fails(second)
        self.assertNotIn("passed", [status.outcome for status in second.statuses()])

    def test_the_closed_one_does_not_fail_its_replacement(self):
        self.start()
        self.assert_passes(self.replace_in_mid_run(lambda: self.propose(shop.HARMLESS)))


class OnGitHubAsApp(Outages, Twins, OutageCase):
    forge_class = GitHubApp


class OnGitHubWithToken(Outages, Twins, OutageCase):
    forge_class = GitHub


class OnGitLab(Outages, OutageCase):
    forge_class = GitLab

    def start(self, files=None, **settings):
        super().start(files, **settings)
        self.forge.ci = "branch"

    def test_a_new_pipeline_outlasts_an_outage(self):
        self.start(limits=PERSISTENT)
        pull = self.blocked_pull()
        self.outage()
        pipeline = self.forge.start_pipeline(pull, "detached")
        self.recover()
        self.assertEqual(pipeline.state_of(CHECK), "failed")

    def test_a_pending_check_follows_a_new_pipeline(self):
        self.start(limits={"attempts": 100})
        self.outage(["git_refs"])
        pull = self.propose(shop.RENAME)
        self.daemon.until(lambda: self.faults[0].hits, "the first fetch")
        pipeline = self.forge.start_pipeline(pull, "detached")
        self.daemon.until(lambda: pipeline.state_of(CHECK) == "running", "the check to follow")
        self.recover()
        self.assertEqual(pipeline.state_of(CHECK), "failed")
        self.assertEqual(self.forge.unfinished(), [])

    def test_a_status_that_was_refused_for_a_moment_is_placed_after_all(self):
        self.start()
        self.forge.faults.fail("set_status", 403, times=3)
        pull = self.blocked_pull()
        self.assertNotIn("cannot block", self.report(pull).body)

    def test_a_retarget_there_and_back_is_news(self):
        self.start(limits={"lag_seconds": 0})
        self.repository.push("staging", shop.RENAME)
        self.repository.push("feature", shop.HARMLESS, start="staging")
        fetch = self.forge.faults.hang("git_pack")
        pull = self.repository.open_pull("feature", "main")
        self.wait_until_held(fetch)
        publishing = self.forge.faults.hang("list_comments")
        pull.retarget("staging")
        fetch.release()
        self.wait_until_held(publishing)
        pull.retarget("main")
        publishing.release()
        self.daemon.settle()
        self.assert_fails(pull)
