"""driftgate delivery, audit and route. The checks themselves are tested in tests/unit/analysis."""

import json
from pathlib import Path

from test_scan import CommandCase

SHOP = Path(__file__).resolve().parents[1] / "fixtures" / "shop"
FILES = {path.relative_to(SHOP).as_posix(): path.read_text(encoding="utf-8")
         for path in SHOP.rglob("*.json")}
BROKER = "rabbitmq/definitions.json"
ROUTE = ("route", "repo", "--protocol", "rabbitmq", "--message", "-", "--address")
IN_POUNDS = '{"headers": {"currency": "GBP"}}'


def shop(old="", new=""):
    return {**FILES, BROKER: FILES[BROKER].replace(old, new)}


class Delivery(CommandCase):
    def test_the_tree_runs_from_producer_to_consumer(self):
        self.write("repo", shop())
        self.assertRegex(
            self.driftgate(0, "delivery", "repo").stdout,
            r"(?s)producer CheckoutService.*exchange orders.*queue warehouse\.orders, if currency "
            r"= GBP  \(rabbitmq/definitions\.json:15\).*rejects → exchange failures → "
            r"warehouse\.failed.*consumer WarehouseService.*✓ example-1 arrives")

    def test_json_has_each_example_and_its_path(self):
        self.write("repo", shop())
        answer = self.answer(0, "delivery", "repo")
        [route] = answer["routes"]
        self.assertEqual((answer["findings"], answer["complete"]), ([], True))
        self.assertEqual((route["maxAttempts"], route["deadLetter"]["queues"]),
                         (5, ["warehouse.failed"]))
        self.assertTrue(route["examples"][0]["reaches"])
        self.assertEqual([hop["ref"]["id"] for hop in route["examples"][0]["path"]],
                         ["orders", "warehouse.orders"])

    def test_a_missed_need_fails_the_gate(self):
        self.write("repo", shop('limit": 5', 'limit": 2'))
        [finding] = self.answer(1, "delivery", "repo")["findings"]
        self.assertEqual((finding["confidence"], finding["code"], finding["consumer"]),
                         ("policy", "attempts_mismatch", "WarehouseService"))

    def test_an_unknown_passes_and_says_so(self):
        self.write("repo", shop('"GBP"', '"${CURRENCY}"'))
        self.assertFalse(self.answer(0, "delivery", "repo")["complete"])
        self.assertIn("incomplete", self.driftgate(0, "delivery", "repo").stdout)


class Audit(CommandCase):
    def test_it_needs_no_contracts_and_ends_with_what_it_cannot_see(self):
        self.write("repo", {BROKER: shop('"fanout"', '"fan"')[BROKER]})
        answer = self.answer(1, "audit", "repo")
        self.assertEqual(answer["findings"][0]["source"], {"file": BROKER, "line": 5})
        self.assertTrue(any("alarms" in text for text in answer["notChecked"]))

    def test_no_command_prints_a_password(self):
        users = ('"users": [{"name": "app", "password": "S3CRET", "password_hash": "S3CRET", '
                 '"tags": 7}], "parameters": [{"component": "shovel", "vhost": "/", "name": "s", '
                 '"value": {"src-uri": "amqp://app:S3CRET@old", "dest-queue": "warehouse.orders"}'
                 '}], "exchanges"')
        self.write("repo", shop('"exchanges"', users))
        self.driftgate(0, "scan", "repo", "--out", "out")
        self.write("broken", shop('"exchanges"', '"users": [{"password": S3CRET}], "exchanges"'))
        said = str(self.read("out"))
        for command in ("scan", "delivery", "audit"):
            said += self.driftgate(0, command, "repo", "--format", "json").stdout
            said += self.driftgate(1, command, "broken").stdout
        self.assertNotIn("S3CRET", said)


class Route(CommandCase):
    def route(self, status, message, *more):
        return self.driftgate(status, *ROUTE, *more, input=message)

    def test_it_names_the_queues_and_the_way(self):
        self.write("repo", shop())
        self.assertEqual(json.loads(self.route(0, IN_POUNDS, "orders", "--format=json").stdout),
                         {"reaches": ["warehouse.orders"], "unknown": [], "findings": []})
        self.assertIn("definitions.json:15", self.route(0, IN_POUNDS, "orders").stdout)
        self.assertIn("Nothing takes", self.route(0, "{}", "orders").stdout)

    def test_an_address_that_is_not_there_fails_the_gate(self):
        self.write("repo", shop())
        self.assertIn("destination_missing", self.route(1, "{}", "order").stdout)

    def test_a_bad_message_is_an_error(self):
        self.write("repo", shop())
        self.assertIn("routingKey", self.route(2, '{"routing_key": "a"}', "orders").stderr)

    def test_copies_need_a_choice(self):
        self.write("repo", {"dev/definitions.json": FILES[BROKER],
                            "prod/definitions.json": shop("GBP", "EUR")[BROKER]})
        self.assertIn("--environment", self.route(2, IN_POUNDS, "orders").stderr)
        self.assertIn("Nothing", self.route(0, IN_POUNDS, "orders", "--environment=prod").stdout)


class Resources(CommandCase):
    def test_scan_lists_them_with_their_ways_out(self):
        self.write("repo", shop())
        answer = self.answer(0, "scan", "repo")
        self.assertEqual([entry["ref"]["id"] for entry in answer["resources"]],
                         ["orders", "failures", "warehouse.orders", "warehouse.failed"])
        self.assertIn(("warehouse.orders", "deadLettersTo", "failures"),
                      [(edge["from"]["id"], edge["type"], edge["to"]["id"])
                       for edge in answer["relationships"]])

    def artifacts(self):
        for name, files in (("base", shop()), ("head", shop("GBP", "EUR"))):
            self.write(name, files)
            self.driftgate(0, "scan", name, "--out", name + ".out")

    def lost(self):
        answer = self.answer(1, "drift", "--base", "base.out", "--current", "head.out")
        return [(finding["kind"], finding["consumers"]) for finding in answer["findings"]]

    def test_two_artifacts_compare_alike(self):
        self.artifacts()
        self.assertEqual(self.lost(), [("delivery_route_lost", ["WarehouseService"])])

    def test_so_do_two_that_another_tool_wrote(self):
        self.artifacts()
        for name in ("base.out", "head.out"):
            graph = json.loads(self.read(name)["resources.json"])
            del graph["resources"][0]["attributes"]["driftgate"]
            self.write(name, {"resources.json": graph})
        self.assertEqual(self.lost(), [("delivery_route_lost", ["WarehouseService"])])
