"""Test this channel: the messages that it tries, and its report."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.art import guide
from bot.screens.parts import Download, Picture, Screen, lines, screen
from bot.screens.sight import GUIDE_BUTTON

_WORDS = "A test of Hanamikoji. It removes itself in a moment."
THREAD_NAME = "Hanamikoji test"


class Step(NamedTuple):
    name: str
    seconds: float
    refusal: str | None = None


def ping(user_id: int, edited: bool = False) -> Screen:
    words = f"<@{user_id}> {_WORDS}{' Edited.' if edited else ''}"
    return screen(words, (GUIDE_BUTTON,), plain=True, notify=user_id)


def pictured(edited: bool = False) -> Screen:
    drawing = guide.actions() if edited else guide.geishas()
    return screen(_WORDS, Picture("test.png", drawing, _WORDS, ""), (GUIDE_BUTTON,))


def download() -> Screen:
    return screen(_WORDS, Download("test.txt", _WORDS.encode()))


def report(channel_id: int, steps: Sequence[Step], advice: str | None) -> Screen:
    refused = sum(step.refusal is not None for step in steps)
    verdict = f"Discord refused {refused} of {len(steps)} steps." if refused else "All is well."
    return screen(
        f"### Test of <#{channel_id}>\n{lines(verdict, advice)}",
        lines(
            *(
                f"{step.name}: {f'**refused** ({step.refusal})' if step.refusal else 'done'}, "
                f"{1000 * step.seconds:,.0f} ms"
                for step in steps
            )
        ),
    )
