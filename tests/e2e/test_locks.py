"""Policy keys that the operator has locked."""

from rig import shop
from rig.case import Case

LOCKED = {"locked": ["fail_on", "rules.field_renamed"]}
LAX = {shop.POLICY: "fail_on: never\nrules:\n  field_renamed: off\n"}


class Locks(Case):
    def test_a_lax_policy_counts_until_it_is_locked_and_the_author_is_told(self):
        self.start(LAX)
        pull = self.propose(shop.RENAME)
        self.assert_passes(pull)
        self.daemon.stop()
        self.daemon.configure(policy=LOCKED)
        self.daemon.start()
        self.recheck(pull)
        self.assert_fails(pull)
        body = self.report(pull).body
        self.assertIn("amountDue", body)
        self.assertIn("sets `fail_on`, which the operator has locked", body)
        self.assertRegex(body, r"(?s)sets `rules.field_renamed`, which.*`\.driftgate\.yml:3`")

    def test_whoever_sets_a_locked_key_is_told_and_nobody_else_is_bothered(self):
        self.start(policy=LOCKED)
        pull = self.propose(LAX, branch="lax")
        self.assert_passes(pull)
        self.assertIn("sets `fail_on`, which the operator has locked", self.report(pull).body)
        self.assertTrue(pull.merge())

        respelled = self.propose({shop.PAYMENT: shop.FILES[shop.PAYMENT] + "\n"})
        self.assert_passes(respelled)
        self.assertEqual(respelled.reports(), [])
