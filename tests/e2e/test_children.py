"""The processes that fetch and analyse: what they are given, and what their death costs."""

import signal
import unittest
from pathlib import Path

from rig import shop
from rig.case import Case
from rig.github_app import GitHubApp
from rig.process import catch_child


def many_contracts(count, fields):
    names = [f"field{number}" for number in range(fields)]
    return {path: text for number in range(count)
            for path, text in shop.contract(f"box{number}.filed", names).items()}


@unittest.skipUnless(Path("/proc/self/environ").exists(), "needs Linux's /proc")
class Children(Case):
    forge_class = GitHubApp

    def frozen(self, role, pull):
        return catch_child(self.daemon.process.pid, role,
                           missed=lambda: pull.verdict() or self.daemon.process.poll() is not None)

    def frozen_analysis(self):
        """A harmless pull request, and its analysing child stopped in the act."""
        # The child is caught by polling, so it is given work to do, and a miss is tried again.
        for attempt in range(5):
            pull, fetch = self.propose_and_hold(many_contracts(200, 50), branch=f"large-{attempt}")
            fetch.release()
            child = self.frozen("internal-analyse", pull)
            if child:
                self.addCleanup(child.signal, signal.SIGCONT)
                return pull, child
            self.daemon.settle()
        self.fail("never saw a child called internal-analyse")

    def test_the_analysis_is_given_no_environment_no_secret_and_no_connection(self):
        self.daemon.configure(forge={"webhook_secret": "${HOOK_SECRET}"})
        self.daemon.start({"HOOK_SECRET": self.forge.webhook_secret})
        self.create_shop()
        pull, child = self.frozen_analysis()
        try:
            argv, environment, descriptors = child.argv(), child.environment(), child.descriptors()
        except PermissionError:
            self.skipTest("only root can look inside a child that has made itself private")
        finally:
            child.signal(signal.SIGCONT)
        self.assertEqual(argv[1:], ["internal-analyse"])
        self.assertEqual([each for each in environment if "SAN_OPTIONS=" not in each], [])
        inherited = [target for number, target in descriptors.items() if number > 2
                     and (target.startswith("socket:") or target.endswith(("-wal", ".pem")))]
        self.assertEqual(inherited, [])
        self.assert_passes(pull)

    def test_the_fetch_has_no_token_where_other_processes_can_read_it(self):
        self.start()
        pull, fetch = self.propose_and_hold(shop.RENAME)
        child = self.frozen("internal-fetch", pull)
        try:
            visible = child.argv() + child.environment()
        except PermissionError:
            visible = child.argv()
        finally:
            child.signal(signal.SIGCONT)
        self.assertEqual(self.daemon.secrets_in("\n".join(visible)), [])
        fetch.release()
        self.assert_fails(pull)

    def test_a_crash_in_the_analysis_fails_that_check_and_nothing_else(self):
        self.start(limits={"attempts": 1})
        pull, child = self.frozen_analysis()
        child.signal(signal.SIGKILL)
        self.assert_could_not_check(pull)
        self.assert_passes(self.propose(shop.HARMLESS))
        self.recheck(pull)
        self.assert_passes(pull)

    def test_an_analysis_that_runs_out_of_time_is_ended_and_fails_the_check(self):
        self.start(limits={"attempts": 1, "analysis_seconds": 2})
        pull, child = self.frozen_analysis()
        self.assert_could_not_check(pull)
        self.assertEqual(child.state(), "gone")

    def test_an_analysis_that_runs_out_of_memory_does_not_pass(self):
        self.start(limits={"attempts": 1, "analysis_megabytes": 1})
        pull = self.propose(many_contracts(1, 40_000))
        self.assertEqual(self.verdict(pull).outcome, "failed")
        self.assertFalse(pull.merge())

    def test_a_crash_in_the_fetch_is_retried(self):
        self.start()
        pull, fetch = self.propose_and_hold(shop.RENAME)
        self.frozen("internal-fetch", pull).signal(signal.SIGKILL)
        fetch.release()
        self.assert_fails(pull)
