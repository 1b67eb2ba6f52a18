"""What a review compares with what, and whose policy it applies."""

import json

from rig import shop
from rig.case import Case

LENIENT = {shop.POLICY: "fail_on: never\n"}
STRICT = {shop.POLICY: "fail_on: suspicious\n"}


class Comparison(Case):
    def test_a_consumer_that_landed_after_the_branch_point_is_named(self):
        self.start()
        self.repository.push("feature", shop.RENAME)
        consumes = json.loads(shop.FILES[shop.CONSUMES])
        consumes["consumes"].append({"service": "AuditService", "fields": ["amount"],
                                     "event": "payments/payment.completed"})
        self.repository.push("main", {shop.CONSUMES: json.dumps(consumes)})
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        self.assertRegex(self.report(pull).body, r"\*\*Breaks\*\*[^.]*`AuditService`")

    def test_the_author_is_not_blamed_for_what_landed_since(self):
        self.start()
        self.repository.push("feature", shop.HARMLESS)
        # Next to the tip, the branch seems to remove a field and an event.
        self.repository.push("main", {**shop.FIX, **shop.contract("box.filed", [])})
        pull = self.repository.open_pull("feature")
        self.assert_passes(pull)
        self.assertEqual(pull.comments(), [])

    def test_a_recheck_sees_the_base_as_it_is_now(self):
        self.start()
        pull = self.blocked_pull()
        self.repository.push("main", shop.RENAME)
        self.recheck(pull)
        self.assert_passes(pull)

    def test_a_conflict_falls_back_to_the_branch_point_and_says_so(self):
        self.start()
        self.repository.push("feature", shop.RENAME)
        self.repository.push("main", shop.RETYPE)
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        self.assertIn("`amountDue`", self.report(pull).body)
        self.assertRegex(self.report(pull).body, "(?i)conflict")

    def test_lines_are_those_of_the_head_commit(self):
        self.start()
        self.repository.push("feature", shop.RETYPE)
        # Merges cleanly, and moves the changed field four lines down in the result.
        self.repository.push("main", shop.edit(shop.PAYMENT, ('  "title"', '\n\n\n\n  "title"')))
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        body = self.report(pull).body
        line = shop.line_of(shop.RETYPE[shop.PAYMENT], '"amount": {')
        self.assertIn(f"`{shop.PAYMENT}:{line}`", body)
        self.assertIn(f"/{pull.head}/{shop.PAYMENT}#L{line})", body)
        self.assertNotRegex(body, "(?i)conflict")

    def test_removing_the_consumer_along_with_its_field_does_not_pass(self):
        self.start()
        removal = shop.edit(shop.ORDER, ('          "sku": { "type": "string" },\n', ""),
                            ('"sku", ', ""))
        pull = self.propose({**removal, shop.CONSUMES: None})
        self.assert_fails(pull)
        self.assertIn("`lines[].sku`", self.report(pull).body)
        self.assertIn("**Breaks** `WarehouseService`", self.report(pull).body)

    def test_a_contract_that_can_no_longer_be_read_fails_the_check(self):
        self.start()
        pull = self.propose({shop.PAYMENT: shop.FILES[shop.PAYMENT][:-3]})
        self.assert_fails(pull)
        self.assertIn(shop.PAYMENT, self.report(pull).body)

    def test_moving_and_reformatting_a_contract_says_nothing(self):
        self.start()
        sorted_keys = json.dumps(json.loads(shop.FILES[shop.PAYMENT]), sort_keys=True)
        pull = self.propose({shop.PAYMENT: None, "events/payment.json": sorted_keys})
        self.assert_passes(pull)
        self.assertEqual(pull.comments(), [])


class Policy(Case):
    def test_a_pull_request_cannot_relax_its_own_policy(self):
        self.start()
        self.assert_fails(self.propose({**shop.RENAME, **LENIENT}))

    def test_choosing_a_lenient_base_does_not_help(self):
        self.start()
        self.repository.push("staging", LENIENT)
        self.assert_fails(self.propose(shop.RENAME, base="staging"))

    def test_the_default_branch_rules_over_other_bases_too(self):
        self.start()
        self.repository.push("staging", shop.HARMLESS)
        self.repository.push("main", STRICT)
        self.assert_fails(self.propose(shop.SUSPICIOUS, base="staging"))

    def test_a_suspicious_change_is_reported_and_passes(self):
        self.start()
        pull = self.propose(shop.SUSPICIOUS)
        self.assert_passes(pull)
        self.assertIn("suspicious", self.report(pull).body)

    def test_the_repository_overrides_the_daemons_defaults_key_by_key(self):
        self.start({shop.POLICY: "acknowledge: never\n"}, policy={"fail_on": "suspicious"})
        pull = self.propose(shop.SUSPICIOUS)
        self.assert_fails(pull)
        self.repository.push("main", {shop.POLICY: "fail_on: breaking\n"})
        self.recheck(pull)
        self.assert_passes(pull)

    def test_a_major_version_acknowledges_a_break_unless_the_policy_forbids(self):
        self.start()
        pull = self.propose(shop.RENAME_IN_VERSION_2)
        self.assert_passes(pull)
        self.assertIn("`LedgerService`", self.report(pull).body)
        self.repository.push("main", {shop.POLICY: "acknowledge: never\n"})
        self.recheck(pull)
        self.assert_fails(pull)

    def test_a_rule_can_be_given_another_severity(self):
        self.start({shop.POLICY: "rules:\n  field_renamed: info\n"})
        self.assert_passes(self.propose(shop.RENAME))

    def test_an_excluded_file_is_not_judged(self):
        self.start({shop.POLICY: f"exclude:\n  - {shop.PAYMENT}\n"})
        self.assert_passes(self.propose(shop.RENAME))

    def test_a_pull_request_that_breaks_the_policy_file_fails(self):
        self.start(STRICT)
        pull = self.propose({shop.POLICY: "fail_on: [\n"})
        self.assert_fails(pull)
        self.assertIn(shop.POLICY, self.report(pull).body)
