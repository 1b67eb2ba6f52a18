"""What must work on every forge, told with nothing but what a person can do and see there."""

import re

from rig import shop
from rig.forge import MARKER

# Each would mention, link, format or command if it reached a comment as it is.
AWKWARD_NAMES = ["@maintainer", "a\n/close\n", "b\r\n\r\n/approve", "c` @maintainer `",
                 "</details><img src=x>", "<!-- driftgate -->", "[here](#1) | $x$"]


class Story:
    def test_a_rename_blocks_the_merge_until_it_is_fixed(self):
        self.start()
        pull = self.propose(shop.RENAME)
        self.assert_fails(pull)
        blocked = self.report(pull)
        for name in ("payments/payment.completed", "amount", "amountDue", pull.head[:7]):
            self.assertIn(f"`{name}`", blocked.body)
        self.assertIn("**Breaks** `LedgerService`", blocked.body)
        self.assertIn("Not affected: `MailService`", blocked.body)
        self.assertIn("**Next:**", blocked.body)
        self.assertFalse(pull.merge())

        pull.push(shop.FIX)
        self.assert_passes(pull)
        fixed = self.report(pull)
        self.assertEqual(fixed.id, blocked.id)
        self.assertNotIn("❌", fixed.body)
        self.assertNotIn("**Breaks**", fixed.body)
        self.assertEqual(pull.comments(), [fixed])
        self.assertTrue(pull.merge())

    def test_a_change_with_nothing_to_report_passes_in_silence(self):
        self.start()
        pull = self.propose(shop.HARMLESS)
        self.assert_passes(pull)
        self.assertEqual(pull.statuses()[0].outcome, "pending")
        self.assertEqual(pull.comments(), [])
        self.assertTrue(pull.merge())

    def test_a_writers_recheck_runs_and_a_readers_does_not(self):
        self.start()
        pull = self.blocked_pull()
        report, statuses = self.report(pull), pull.statuses()

        refused = pull.comment("reader", "/driftgate recheck")
        self.daemon.until(lambda: pull.reactions(refused), "a reaction")
        self.daemon.settle()
        self.assertEqual(pull.reactions(refused), ["confused"])
        self.assertEqual(pull.statuses(), statuses)

        accepted = self.recheck(pull, "writer")
        self.assertEqual(pull.reactions(accepted), ["eyes"])
        self.assert_fails(pull)
        self.assertEqual(pull.bot_comments(), [report])

    def test_a_recheck_restores_a_deleted_comment(self):
        self.start()
        pull = self.blocked_pull()
        deleted = self.report(pull)
        pull.delete_comment(deleted.id)
        self.recheck(pull)
        self.assertEqual(self.report(pull).body, deleted.body)

    def test_help_is_answered_once_in_a_comment_of_its_own(self):
        self.start()
        pull = self.blocked_pull()
        report = self.report(pull)
        question = pull.comment("writer", "/driftgate help")
        self.daemon.until(lambda: pull.bot_comments()[1:], "an answer")
        self.daemon.settle()

        answer = pull.bot_comments()[1]
        self.assertEqual(pull.bot_comments(), [report, answer])
        self.assertTrue(answer.body.startswith(f"<!-- driftgate-reply {question} -->"), answer)
        self.assertIn("/driftgate recheck", answer.body)
        self.assertNotRegex(answer.body, "(?m)^/")
        self.assertEqual(pull.reactions(question), ["eyes"])
        self.assertEqual(pull.reactions(answer.id), [])

    def test_a_fork_is_reviewed_again_after_a_force_push(self):
        self.start()
        pull = self.blocked_pull(source=self.repository.fork())
        self.assertFalse(pull.merge())
        pull.push(shop.FIX, force=True)
        self.assert_passes(pull)
        self.assertNotIn("❌", self.report(pull).body)
        self.assertTrue(pull.merge())

    def test_a_pass_against_one_base_is_not_carried_to_another(self):
        self.start()
        # This branch has the rename already, so against it the pull request changes no contract.
        self.repository.push("staging", shop.RENAME)
        pull = self.propose(shop.HARMLESS, base="staging")
        self.assert_passes(pull)
        self.assert_runs_again(pull, lambda: pull.retarget("main"))
        self.assert_fails(pull)
        self.assertFalse(pull.merge())

    def test_a_renamed_repository_keeps_its_comment(self):
        self.start()
        pull = self.blocked_pull()
        before = self.report(pull)
        self.repository.rename(self.repository.name + "-renamed")
        pull.push(shop.FIX)
        self.assert_passes(pull)
        self.assertEqual(self.report(pull).id, before.id)
        self.assertNotIn("❌", self.report(pull).body)

    def test_a_name_can_neither_mention_nor_command(self):
        self.start(shop.contract("box.filed", AWKWARD_NAMES))
        pull = self.propose(shop.contract("box.filed", []))
        self.assert_fails(pull)
        body = self.report(pull).body
        self.assertIn("`@maintainer`", body)
        self.assertNotRegex(body, "(?m)^/")
        self.assertEqual(body.count(MARKER), 1)
        outside_code = re.sub("`[^`\r\n]+`", "", body)
        for live in ("`", "@maintainer", "/close", "/approve", "<img", "[here]", "$"):
            self.assertNotIn(live, outside_code)
        self.check_rendering(pull, body)

    def check_rendering(self, pull, body):
        """A forge that really renders Markdown has more to check."""
