"""The example repository, and the changes that pull requests make to it."""

from __future__ import annotations

import json
from typing import Iterable

from . import ROOT

DIRECTORY = ROOT / "tests" / "fixtures" / "shop"
FILES = {path.relative_to(DIRECTORY).as_posix(): path.read_text(encoding="utf-8")
         for path in sorted(DIRECTORY.rglob("*")) if path.is_file()}

PAYMENT = "contracts/payment.completed.json"
ORDER = "contracts/order.placed.json"
CONSUMES = "autocatalog.consumes.json"
BROKER = "rabbitmq/definitions.json"
POLICY = ".driftgate.yml"


def edit(path: str, *replacements: tuple[str, str]) -> dict[str, str]:
    """Edits text rather than parsed JSON, so that diffs stay small and lines stay put."""
    text = FILES[path]
    for old, new in replacements:
        if text.count(old) != 1:
            raise ValueError(f"{path} holds {old!r} {text.count(old)} times")
        text = text.replace(old, new)
    return {path: text}


def line_of(text: str, needle: str) -> int:
    return text[:text.index(needle)].count("\n") + 1


def contract(event: str, fields: Iterable[str]) -> dict[str, str]:
    """A further contract, with optional string fields that ArchiveService may read."""
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "type": "object",
        "properties": {"id": {"type": "integer"}, **{name: {"type": "string"} for name in fields}},
        "x-autocatalog": {"id": event, "version": "1.0.0", "domain": "archive",
                          "consumers": ["ArchiveService"]},
    }
    return {f"contracts/{event}.json": json.dumps(schema, indent=2, ensure_ascii=False) + "\n"}


_AMOUNT = '    "amount": { "type": "integer", "minimum": 0 },\n'
_AMOUNT_DUE = _AMOUNT.replace("amount", "amountDue")
_RENAMING = ((_AMOUNT, _AMOUNT_DUE), ('"orderId", "amount"', '"orderId", "amountDue"'))

RENAME = edit(PAYMENT, *_RENAMING)
FIX = edit(PAYMENT, (_AMOUNT, _AMOUNT + _AMOUNT_DUE))
UNDO = edit(PAYMENT)
RENAME_IN_VERSION_2 = edit(PAYMENT, *_RENAMING, ('"1.0.0"', '"2.0.0"'))
RETYPE = edit(PAYMENT, (_AMOUNT, '    "amount": { "type": "string" },\n'))
SUSPICIOUS = edit(PAYMENT, ('"orderId", "amount"', '"orderId"'))
REBIND = edit(BROKER, ('"GBP"', '"EUR"'))
HARMLESS = {"docs/notes.md": "Nothing here is a contract.\n"}
