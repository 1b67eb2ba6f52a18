"""Sending webhooks: in order, from a thread of their own, and never twice unless asked."""

from __future__ import annotations

import contextlib
import http.client
import queue
import threading
from dataclasses import dataclass, replace
from typing import Callable, Iterator, Optional

from .messages import send


@dataclass
class Delivery:
    id: str
    event: str
    headers: dict[str, str]
    body: bytes
    # The daemon's answer. None if there was none.
    status: Optional[int] = None


class Outbox:
    def __init__(self, target: Callable[[], Optional[str]]):
        self.sent: list[Delivery] = []
        self._target = target
        self._held: Optional[list[Delivery]] = None
        self._queue: queue.Queue[Optional[Delivery]] = queue.Queue()
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while delivery := self._queue.get():
            url = self._target()
            if url:
                with contextlib.suppress(OSError, http.client.HTTPException):
                    delivery.status = send("POST", url, delivery.body, delivery.headers).status
            self.sent.append(delivery)
            self._queue.task_done()
        self._queue.task_done()

    def put(self, delivery: Delivery) -> None:
        if self._held is None:
            self._queue.put(delivery)
        else:
            self._held.append(delivery)

    def flush(self) -> None:
        self._queue.join()

    def deliver(self, delivery: Delivery) -> Optional[int]:
        """Sends a delivery now, or again with the same id, and returns the answer."""
        copy = replace(delivery, status=None)
        self._queue.put(copy)
        self.flush()
        return copy.status

    @contextlib.contextmanager
    def withheld(self) -> Iterator[list[Delivery]]:
        """Collects deliveries instead of sending them, for a test to lose, delay or alter."""
        self._held = []
        try:
            yield self._held
        finally:
            self._held = None

    def activity(self) -> Optional[int]:
        return None if self._queue.unfinished_tasks else len(self.sent)

    def close(self) -> None:
        self._queue.put(None)
