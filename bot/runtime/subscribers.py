"""A list of callbacks to notify of a change, where one that fails does not stop the others."""

from collections.abc import Callable
from typing import Generic, TypeVar

import structlog

log = structlog.get_logger()
T = TypeVar("T")


class Subscribers(Generic[T]):
    def __init__(self) -> None:
        self._subscribers: list[Callable[[T], None]] = []

    def add(self, subscriber: Callable[[T], None]) -> None:
        self._subscribers.append(subscriber)

    def tell(self, change: T) -> None:
        """Call each subscriber. The change is already saved, so a failure is only logged."""
        for subscriber in self._subscribers:
            try:
                subscriber(change)
            except Exception:
                log.exception("a subscriber failed")
