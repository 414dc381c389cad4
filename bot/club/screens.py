"""The club message, and `/help`, which leads with the same buttons."""

from collections.abc import Sequence
from dataclasses import replace

from bot import __version__
from bot.screens.parts import Button, Buttons, Screen, control, lines, screen
from bot.screens.phrases import person, sentences
from bot.tournaments.model import Stage, Tournament
from bot.tournaments.screens import title
from bot.words import listed, say, say_as, timestamp

USUAL_LEVEL = "usual"
"""In a control's id, the level that its player met last, or else the easiest."""
_NAMED = 8


def ways_in() -> tuple[Buttons, Buttons]:
    return (
        Button.saying("Play someone", control("find"), "primary"),
        Button.saying("Play the computer", control("computer", USUAL_LEVEL), "primary"),
    ), (
        Button.saying("Learn", control("learn")),
        Button.saying("Today’s puzzle", control("puzzle")),
    )


def club(waiting: Sequence[int] = (), event: Tournament | None = None) -> Screen:
    named = listed(map(person, waiting[:_NAMED])) if waiting else None
    news = lines(named and say("**Waiting for a match:** {players}", players=named), _next(event))
    return replace(screen(_heading(), news, *ways_in()), quiet=frozenset(waiting))


def overview() -> Screen:
    commands = say(
        "`/challenge` a friend, and `/hand` opens your cards. `/rules` has the rules.\n"
        "`/stats`, `/history` and `/leaderboard` keep score. `/analyse` advises at a real table.\n"
        "`/tournament create` runs an event.\n"
        "`/preferences` and `/privacy` are yours, and `/settings` is for admins."
    )
    return screen(_heading(), *ways_in(), f"{commands}\n-# {_name()} {__version__}")


def _name() -> str:
    return say_as("picture", "Hanamikoji")


def _heading() -> str:
    about = say("A card game for two, of hidden hands and “I cut, you choose”.")
    return f"### {_name()}\n{sentences([about, say('It takes five minutes to learn.')])}"


def _next(event: Tournament | None) -> str | None:
    if event is None:
        return None
    when = timestamp(event.starts_at) if event.stage is Stage.SIGN_UP and event.starts_at else None
    facts = " · ".join(filter(None, (title(event), when, f"<#{event.channel_id}>")))
    if event.stage is Stage.SIGN_UP:
        return say("**Next event:** {event}", event=facts)
    return say("**Under way:** {event}", event=facts)
