"""The messages that the "Test this channel" button sends, and its report."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.art import guide
from bot.screens.match_display import guide_button
from bot.screens.parts import Download, Picture, Screen, lines, screen
from bot.screens.phrases import sentences
from bot.words import lazy_text, number, say, translate

_WORDS = lazy_text("A test of Hanamikoji. It removes itself in a moment.")
THREAD_NAME = lazy_text("Hanamikoji test")
_KEEPING = {
    True: lazy_text("Discord keeps a panel’s picture, so a tap on a card uploads nothing."),
    False: lazy_text("Discord did not keep a panel’s picture, so a tap on a card sends it again."),
}


class Step(NamedTuple):
    name: str
    seconds: float
    refusal: str | None = None


def ping(user_id: int, edited: bool = False) -> Screen:
    words = sentences([f"<@{user_id}> {translate(_WORDS)}", say("Edited.") if edited else None])
    return screen(words, (guide_button(),), plain=True, notify=user_id)


def pictured(edited: bool = False) -> Screen:
    drawing = guide.actions() if edited else guide.geishas()
    return screen(_WORDS, Picture("test.png", drawing, translate(_WORDS), ""), (guide_button(),))


def download() -> Screen:
    return screen(_WORDS, Download("test.txt", translate(_WORDS).encode()))


def report(
    channel_id: int, steps: Sequence[Step], advice: str | None, keeps_pictures: bool | None = None
) -> Screen:
    refused = sum(step.refusal is not None for step in steps)
    verdict = say("Discord refused {refused} of {steps} steps.", refused=refused, steps=len(steps))
    title = say("Test of {channel}", channel=f"<#{channel_id}>")
    return screen(
        lines(f"### {title}", verdict if refused else say("All is well."), advice),
        lines(*map(_line, steps)),
        None if keeps_pictures is None else _KEEPING[keeps_pictures],
    )


def _line(step: Step) -> str:
    facts = {"step": step.name, "time": number(round(1000 * step.seconds))}
    if step.refusal:
        return say("{step}: **refused** ({cause}), {time} ms", cause=step.refusal, **facts)
    return say("{step}: done, {time} ms", **facts)
