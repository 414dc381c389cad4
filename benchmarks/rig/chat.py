"""Messages and interactions, as the stand-in keeps them and its players read them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from benchmarks.rig.payloads import Json


def _walk(components: list[Json]) -> Iterator[Json]:
    for component in components:
        yield component
        yield from _walk(component.get("components", []))


@dataclass(eq=False)
class Message:
    id: int
    channel_id: int
    private: bool
    body: Json = field(default_factory=dict)
    edits: int = 0
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def write(self, body: Json) -> None:
        self.body |= body
        self.edits += 1
        self.changed.set()

    @property
    def parts(self) -> list[Json]:
        return list(_walk(self.body.get("components") or []))

    @property
    def text(self) -> str:
        return "\n".join(part.get("content") or "" for part in (self.body, *self.parts))

    def controls(self, verb: str) -> list[Json]:
        return [part for part in self.parts if part.get("custom_id", "").startswith(f"hk:{verb}:")]

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.changed.clear()
            await self.changed.wait()


@dataclass(eq=False)
class Interaction:
    id: int
    channel_id: int
    original: Message | None
    """The clicked message, until an answer makes a new one."""
    follow_ups: list[Message] = field(default_factory=list)
    sent_at: float = field(default_factory=time.monotonic)
    acknowledged: asyncio.Event = field(default_factory=asyncio.Event)
    answer: Json = field(default_factory=dict)
    waited: float | None = None
    """Seconds from the click to its acknowledgement, even a late one."""
