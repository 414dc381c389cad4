"""A player's own preferences and data."""

from collections.abc import Sequence

from bot.engine.pieces import Colour, listed
from bot.matches.limits import KEPT_AFTER_REMOVAL
from bot.screens.parts import DOTS, Button, MemberMenu, Menu, Option, Screen, control, lines, screen
from bot.screens.words import counted, duration
from bot.store.rows import Preferences

Choices = dict[str, tuple[str, str | None]]
"""Each value, with its label and description."""


def choice(verb: str, name: str, options: Choices, chosen: str) -> Menu:
    """A menu that shows a setting's value, and changes it."""
    rows = tuple(
        Option(label, value, description, chosen=value == chosen)
        for value, (label, description) in options.items()
    )
    return Menu(control(verb, name, chosen), name.title(), rows)


def preferences(mine: Preferences) -> Screen:
    display: Choices = {
        "pictures": ("Show pictures", None),
        "text": ("Text mode", "One line a geisha; reads well aloud"),
    }
    pings: Choices = {
        "on": ("Ping me on my turn", "After a minute, and before my time runs out"),
        "off": ("No reminders or results", "Not even before my time runs out"),
    }
    colours: Choices = {"any": ("Any marker colour", None)}
    colours |= {c.value: (f"{DOTS[c]} {c.title()} markers", None) for c in Colour}
    return screen(
        "### Your preferences\nSaved as you choose, for every server.",
        choice("prefer", "display", display, "text" if mine.text_mode else "pictures"),
        choice("prefer", "pings", pings, "on" if mine.pings else "off"),
        choice("prefer", "colour", colours, mine.colour or "any"),
        "-# If you both want the same colour, whoever starts the match gets it.",
        "**Blocked members** cannot challenge you, or accept your challenges.",
        MemberMenu(control("block", sum(mine.blocked)), "Nobody is blocked", mine.blocked),
    )


def privacy() -> Screen:
    return screen(
        "### Your data\nI keep your Discord id with your matches, your ratings and your "
        "preferences. I store no names and read no messages. A server sees only its own matches, "
        f"and its data goes {duration(KEPT_AFTER_REMOVAL)} after I am removed from it.\n"
        "An export holds your finished matches and your preferences.",
        (
            Button("Export my data", control("export", "here"), "primary"),
            Button("Export from every server", control("export", "everywhere")),
        ),
        (Button("Erase me", control("erase"), "danger"),),
    )


def exported(matches: int, damaged: Sequence[int]) -> str:
    numbers = listed(f"#{number}" for number in damaged[:20])
    return lines(
        f"Your preferences, and {counted(matches, 'match', 'matches')}.",
        f"Left out, with a damaged record: {numbers}." if damaged else None,
    )


def confirm_erasure() -> Screen:
    return screen(
        "### Erase you?\nYour running matches are resigned, and your rating and history are "
        "deleted. So are your preferences, which all servers share.\n"
        "Opponents keep their matches, against “a former player”. "
        "Messages that I posted earlier stay in Discord.\n**This cannot be undone.**",
        (
            Button("Yes, erase me in this server", control("erase-yes", "here"), "danger"),
            Button("Yes, in every server", control("erase-yes", "everywhere"), "danger"),
        ),
        # Where Erase me stood, so that a second tap on it lands here.
        (Button("Keep my data", control("dismiss")),),
    )
