"""Pull requests that change nothing but the broker's configuration."""

from rig import shop
from rig.case import Case


class Delivery(Case):
    def test_a_narrowed_binding_is_blocked_and_names_the_consumer(self):
        self.start()
        self.repository.push("feature", shop.REBIND)
        pull = self.repository.open_pull("feature")
        self.assert_fails(pull)
        body = self.report(pull).body
        for part in ("`WarehouseService`", "was `currency = GBP`", "becomes `currency = EUR`",
                     "`CheckoutService` → `orders`", "✗ `warehouse.orders`"):
            self.assertIn(part, body)

    def test_an_old_fault_that_is_left_alone_passes(self):
        self.start()
        broken = shop.edit(shop.BROKER, ('exchange": "failures"', 'exchange": "gone"'))
        self.repository.push("main", broken)
        self.repository.push("feature", {shop.BROKER: "\n" + broken[shop.BROKER].replace(
            '"exchanges": [', '"exchanges": [{"name": "new", "vhost": "/", "type": "topic"},')})
        pull = self.repository.open_pull("feature")
        self.assert_passes(pull)
        self.assertEqual(pull.comments(), [])
