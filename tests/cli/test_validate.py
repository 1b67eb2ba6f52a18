"""driftgate validate. The checks themselves are tested in tests/unit/analysis."""

from test_scan import CommandCase, contract, schema


class Validate(CommandCase):
    def test_a_sound_repository_passes_even_strictly(self):
        self.write("repo", {"a.json": contract(schema("id", examples=[{"id": "a"}]))})
        self.assertEqual(self.driftgate(0, "validate", "repo", "--strict-warnings").stdout,
                         "1 event, 0 errors, 0 warnings\n")

    def test_an_error_fails_with_its_place_cause_and_code(self):
        self.write("repo", {"a.json": '{"type": "object", "properties": {"id": {"type": "string"}},'
                                      '\n"examples": [{\n"id": 1}]}'})
        self.assertRegex(self.driftgate(1, "validate", "repo").stdout,
                         r"error +`a\.json:3`.*example-1.*string.*example_does_not_match_schema")

    def test_a_warning_fails_only_when_strict(self):
        self.write("repo", {"a.json": contract(schema("id"), delivery={"orderingKey": "id"})})
        self.assertIn("delivery_key_optional", self.driftgate(0, "validate", "repo").stdout)
        self.driftgate(1, "validate", "repo", "--strict-warnings")

    def test_an_unreadable_contract_is_an_error(self):
        self.write("repo", {"a.json": '{"$schema": "http://json-schema.org/schema#",}'})
        self.assertIn("file_unreadable", self.driftgate(1, "validate", "repo").stdout)

    def test_the_policy_sets_severities_but_not_the_gate(self):
        self.write("repo", {"a.json": contract(schema("id"), delivery={"orderingKey": "di"}),
                            ".driftgate.yml": "fail_on: never"})
        self.driftgate(1, "validate", "repo")
        self.write("repo", {".driftgate.yml": "rules: {delivery_key_unknown: info}"})
        self.driftgate(0, "validate", "repo")

    def test_a_consumes_file_needs_no_events(self):
        self.write("repo", {"autocatalog.consumes.json":
                            {"consumes": [{"service": "Mail", "event": "shop/order.paid"}]}})
        self.driftgate(0, "validate", "repo", "--strict-warnings")
