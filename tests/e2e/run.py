#!/usr/bin/env python3
"""Runs the end-to-end tests, each class in a process of its own.

PATTERN is a regular expression, searched for in each test's module.Class.method.
"""

import argparse
import concurrent.futures
import json
import os
import re
import signal
import subprocess
import sys
import time
import traceback
import unittest
from pathlib import Path

from rig.daemon import EXECUTABLE

HERE = Path(__file__).resolve().parent
CLASS_SECONDS = 900
EVIDENCE_LINES = 60


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


class Recorder(unittest.TestResult):
    """Prints one JSON line for each test, after its clean-ups have had their say."""

    def __init__(self, tests):
        super().__init__()
        self.waiting = [test.id() for test in tests]
        self.running = False
        self.problems = []
        self.skip = None

    def emit(self, name, evidence):
        outcome = "failed" if self.problems else "skipped" if self.skip else "passed"
        detail = "\n".join(self.problems) or self.skip
        if self.problems:
            for title, text in evidence.items():
                tail = "\n".join(text.splitlines()[-EVIDENCE_LINES:])
                detail += f"\n--- {title} (at most the last {EVIDENCE_LINES} lines)\n{tail}"
        print(json.dumps({"test": name, "outcome": outcome, "detail": detail}), flush=True)

    def startTest(self, test):
        self.running = True

    def stopTest(self, test):
        self.waiting.remove(test.id())
        self.emit(test.id(), getattr(test, "evidence", {}))
        self.running, self.problems, self.skip = False, [], None

    def outside_a_test(self, holder):
        # What befalls setUpClass befalls every test of the class.
        if not self.running:
            for name in self.waiting or [holder.id()]:
                self.emit(name, {})
            self.waiting = []

    def addError(self, test, error, heading=""):
        frames = [frame for frame in traceback.extract_tb(error[2])
                  if Path(frame.filename).parent.name != "unittest"]
        self.problems.append("".join([heading, *traceback.format_list(frames),
                                      *traceback.format_exception_only(error[0], error[1])]))
        self.outside_a_test(test)

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(test, error, subtest.id().removeprefix(test.id()).strip() + "\n")

    def addSkip(self, test, reason):
        self.skip = reason
        self.outside_a_test(test)


def work(names):
    # An ordinary exit, unlike death by signal, stops the servers that the tests started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tests = list(flatten(unittest.defaultTestLoader.loadTestsFromNames(names)))
    unittest.TestSuite(tests).run(Recorder(tests))


def run_class(names):
    started = time.monotonic()
    worker = subprocess.Popen([sys.executable, __file__, "--worker", *names], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        output, errors = worker.communicate(timeout=CLASS_SECONDS)
    except subprocess.TimeoutExpired:
        worker.terminate()
        output, errors = worker.communicate()
    results = [json.loads(line) for line in output.splitlines()]
    reported = {result["test"] for result in results}
    results += [{"test": name, "outcome": "failed", "detail": f"its process ended early\n{errors}"}
                for name in names if name not in reported]
    return results, time.monotonic() - started


def discover(pattern):
    """The ids of the matching tests, by class, with the slowest classes first."""
    loader = unittest.TestLoader()
    tests = list(flatten(loader.discover(str(HERE))))
    if loader.errors:
        sys.exit("\n".join(loader.errors))
    classes = {}
    for test in sorted(tests, key=lambda test: not getattr(test, "slow", False)):
        if re.search(pattern, test.id()):
            classes.setdefault(test.id().rpartition(".")[0], []).append(test.id())
    return classes


def tally(results):
    return ", ".join(f"{sum(result['outcome'] == outcome for result in results)} {outcome}"
                     for outcome in ("passed", "failed", "skipped"))


def run_all(classes, jobs):
    everything = []
    pool = concurrent.futures.ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(run_class, names): name for name, names in classes.items()}
        for future in concurrent.futures.as_completed(futures):
            results, seconds = future.result()
            print(f"{futures[future]:<42} {tally(results)} ({seconds:.0f} s)", flush=True)
            for result in results:
                if result["outcome"] == "failed":
                    print(f"\nFAILED {result['test']}\n{result['detail']}\n", flush=True)
            everything += results
    finally:
        pool.shutdown(cancel_futures=True)
    return everything


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", metavar="PATTERN")
    parser.add_argument("-j", "--jobs", type=int, default=3, help="classes at a time (default 3)")
    parser.add_argument("--worker", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        return work(options.worker)
    if not os.access(EXECUTABLE, os.X_OK):
        sys.exit(f"{EXECUTABLE} is not there: run ./run build, or set DRIFTGATE_BIN")
    classes = discover(options.pattern)
    if not classes:
        sys.exit(f"no test matches {options.pattern!r}")

    results = run_all(classes, options.jobs)
    skips = [(result["test"].rpartition(".")[0], result["detail"])
             for result in results if result["outcome"] == "skipped"]
    for name, reason in sorted(set(skips)):
        print(f"SKIPPED {skips.count((name, reason))} in {name}: {reason}")
    failed = sorted(result["test"] for result in results if result["outcome"] == "failed")
    for name in failed:
        print(f"FAILED {name}")
    print(f"e2e: {tally(results)}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
