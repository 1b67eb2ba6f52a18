"""Waiting on a condition, so that no test depends on how fast the machine is."""

from __future__ import annotations

import os
import time
from typing import Callable, Optional, TypeVar

T = TypeVar("T")

# Only a failing test waits this long.
PATIENCE = float(os.environ.get("DRIFTGATE_TEST_PATIENCE", "30"))


def until(condition: Callable[[], Optional[T]], what: str, seconds: float = PATIENCE) -> T:
    """Returns the first true value of condition(). `what` completes "waiting for ..."."""
    deadline = time.monotonic() + seconds
    pause = 0.005
    while True:
        value = condition()
        if value:
            return value
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up after {seconds:g} s of waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
