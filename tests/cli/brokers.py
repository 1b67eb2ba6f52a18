"""What the tests of the template readers share."""

import json
from pathlib import Path

from test_scan import CommandCase

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures" / "brokers"


def fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def declarations(transport, *consumers, **metadata):
    """shop/paid, with an example in pounds, and its consumers, of which the first is Ledger."""
    return {
        "paid.json": {
            "type": "object", "required": ["id"],
            "properties": {"id": {"type": "string"}, "currency": {"type": "string"},
                           "amount": {"type": "integer"}},
            "examples": [{"id": "a", "currency": "GBP", "amount": 250}],
            "x-autocatalog": {"domain": "shop", "id": "paid", "version": "1.0.0", **metadata,
                              "transport": [{"headers": ["currency"], **transport}]}},
        "autocatalog.consumes.json": {"consumes": [
            {"service": "Ledger", "event": "shop/paid", **consumer} for consumer in consumers]},
    }


class BrokerCase(CommandCase):
    """A subclass sets the name of a fixture, and the declarations that go with it."""

    FILE = ""
    DECLARED = {}

    def fresh(self, files):
        self.count = getattr(self, "count", 0) + 1
        self.write(f"tree{self.count}", files)
        return f"tree{self.count}"

    def tree(self, *edits, more=None):
        text = fixture(self.FILE)
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return self.fresh({**self.DECLARED, self.FILE: text, **(more or {})})

    def outcome(self, *arguments, **options):
        """The JSON of a command, whether or not it fails the gate."""
        done = self.driftgate(None, *arguments, "--format", "json", **options)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def faults(self, tree, command="delivery"):
        return sorted(f"{finding['confidence']} {finding['code']}"
                      for finding in self.outcome(command, tree)["findings"])

    def drift(self, *edits):
        return self.outcome("drift", "--base", self.tree(), "--current", self.tree(*edits))

    def assert_reported(self, edit, code, severity="breaking", at=None):
        """The edit draws one finding that names Ledger, at the line that holds the text `at`."""
        found = [finding for finding in self.drift(edit)["findings"]
                 if finding.get("code", finding["kind"]) == code]
        self.assertEqual([(each["severity"], each["consumers"], each["source"]["file"])
                          for each in found], [(severity, ["Ledger"], self.FILE)])
        line = fixture(self.FILE).replace(*edit).splitlines()[found[0]["source"]["line"] - 1]
        self.assertIn(at or edit[1], line)
        return found[0]

    def assert_silent(self, *edits):
        self.assertEqual(self.drift(*edits)["findings"], [])

    def reached(self, tree, protocol, address, **message):
        """As text: the stores, then those that are unknown, then the findings."""
        answer = self.outcome("route", tree, "--protocol", protocol, "--address", address,
                              "--message", "-", input=json.dumps(message))
        return " ".join([*answer["reaches"], *(each["name"] + "?" for each in answer["unknown"]),
                         *("!" + each["code"] for each in answer["findings"])])
