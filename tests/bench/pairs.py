"""Both directions of a schema pair, in process, against the npm package jsoncompat."""

import json
import random
import subprocess
from pathlib import Path

import generate
from measure import Bench
from rig.daemon import EXECUTABLE

PAIRS = 40  # Its WebAssembly build traps after some thousands of calls.
EDITS = [
    lambda schema: schema["properties"].update(extra={"type": "string"}),
    lambda schema: schema["properties"].pop("reference"),
    lambda schema: schema["properties"]["reference"].update(type="integer"),
    lambda schema: schema["properties"]["reference"].update(maxLength=20),
    lambda schema: schema["properties"]["reference"].update(enum=["a", "b"]),
    lambda schema: schema["properties"]["lines"]["items"].update(required=["sku"]),
    lambda schema: schema["required"].append("reference"),
    lambda schema: schema.update(additionalProperties=False),
]


def pair(number):
    before = json.loads(generate.contract(number))
    del before["x-autocatalog"]
    after = json.loads(json.dumps(before))
    random.Random(number).choice(EDITS)(after)
    return json.dumps(before) + "\n" + json.dumps(after) + "\n"


def run(bench: Bench):
    home = bench.directory()
    (home / "pairs").write_text("".join(map(pair, range(PAIRS))))
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts",
                    "--prefix", home, "jsoncompat@0.4.2"], check=True)
    ours, theirs = (float(subprocess.check_output([*argv, home / "pairs"], cwd=home)) for argv in (
        [EXECUTABLE.parent / "bench_pairs"], ["node", Path(__file__).with_suffix(".mjs")]))
    bench.row("A schema pair, against jsoncompat", theirs / ours, "× as fast", 20,
              f"{ours:.0f} µs; it takes {theirs:.0f} µs", at_least=True)
