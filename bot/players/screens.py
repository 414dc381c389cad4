"""Screens for `/preferences` and `/privacy`."""

from collections.abc import Sequence

from bot.engine.pieces import Colour, Rules, listed
from bot.model.limits import DAY, KEPT_AFTER_REMOVAL, KEPT_WHILE_IDLE
from bot.model.match import Pace
from bot.model.preferences import Preferences
from bot.screens.parts import (
    DOTS,
    Button,
    EntityMenu,
    Menu,
    Option,
    Screen,
    buttons,
    control,
    lines,
    screen,
)
from bot.screens.phrases import PACES, RULE_SETS, RULES, pace_words, sentence
from bot.words import LANGUAGES, say, say_as, say_n, translate

Choices = dict[str, tuple[str, str | None]]
"""A menu's values, each with its label and description."""
AS_IN_DISCORD = "auto"
AS_THE_SERVER = "server"


def choice(verb: str, name: str, options: Choices, chosen: str) -> Menu:
    """Return a menu that shows a setting's value and changes it."""
    rows = tuple(
        Option(
            translate(label), value, description and translate(description), chosen=value == chosen
        )
        for value, (label, description) in options.items()
    )
    return Menu(control(verb, name, chosen), say_as("menu", "Choose one"), rows)


def language_choice(verb: str, automatic: str, chosen: str | None) -> Menu:
    options: Choices = {AS_IN_DISCORD: (automatic, None)}
    options |= {code: (language.name, None) for code, language in LANGUAGES.items()}
    return choice(verb, "language", options, chosen or AS_IN_DISCORD)


def preferences(mine: Preferences) -> Screen:
    display: Choices = {
        "pictures": (say_as("menu", "Show pictures"), None),
        "text": (
            say_as("menu", "Text mode"),
            say_as("menu", "One line a geisha; reads well aloud"),
        ),
    }
    pings: Choices = {
        "on": (
            say_as("menu", "Ping me on my turn"),
            say_as("menu", "After a minute, and before my time runs out"),
        ),
        "dm": (
            say_as("menu", "Ping me by DM"),
            say_as("menu", "In the channel, if your DMs are closed to me"),
        ),
        "off": (
            say_as("menu", "No reminders or results"),
            say_as("menu", "Not even before my time runs out"),
        ),
    }
    colours: Choices = {"any": (say_as("menu", "Any marker colour"), None)}
    for colour in Colour:
        label = say_as("menu", "{colour} markers", colour=colour.label)
        colours[colour.value] = (f"{DOTS[colour]} {label}", None)
    rules: Choices = {AS_THE_SERVER: (say_as("menu", "The server’s rules"), None)}
    rules |= {r.value: (sentence(RULE_SETS[r]), RULES[r]) for r in Rules}
    paces: Choices = {AS_THE_SERVER: (say_as("menu", "The server’s pace"), None)}
    paces |= {p.value: (sentence(PACES[p]), pace_words(p)) for p in Pace}
    nobody = say_as("menu", "Nobody is blocked")
    return screen(
        lines(f"### {say('Your preferences')}", say("Saved as you choose, for every server.")),
        choice("prefer", "display", display, "text" if mine.text_mode else "pictures"),
        choice(
            "prefer", "pings", pings, ("dm" if mine.pings_by_dm else "on") if mine.pings else "off"
        ),
        choice("prefer", "colour", colours, mine.colour or "any"),
        f"-# {say('If you both want the same colour, whoever starts the match gets it.')}",
        say("**Blocked members** cannot challenge you, or accept your challenges."),
        EntityMenu("user", control("block", sum(mine.blocked)), nobody, mine.blocked),
        language_choice("prefer", say_as("menu", "Language: as in my Discord"), mine.language),
        say("**Your own challenges and searches** use:"),
        choice("prefer", "rules", rules, mine.rules or AS_THE_SERVER),
        choice("prefer", "pace", paces, mine.pace or AS_THE_SERVER),
    )


def privacy(in_server: bool) -> Screen:
    kept = say(
        "I keep your Discord id with your matches, ratings, puzzles and preferences. I store no "
        "names and no messages. A server sees only its own matches, and its data goes "
        "{days} days after I am removed from it.\n"
        "An export holds your finished matches, your puzzles and your preferences.",
        days=KEPT_AFTER_REMOVAL // DAY,
    )
    outside = say(
        "Across servers, strangers see only a generated name. Matches there and in DMs are "
        "erased {days} days after your last one.",
        days=KEPT_WHILE_IDLE // DAY,
    )
    here, everywhere = (control("export", scope) for scope in ("here", "everywhere"))
    return screen(
        lines(f"### {say('Your data')}", kept, outside),
        buttons(
            Button.saying("Export my data", here if in_server else everywhere, "primary"),
            Button.saying("Export from every server", everywhere) if in_server else None,
        ),
        (Button.saying("Erase me", control("erase"), "danger"),),
    )


def exported(matches: int, damaged: Sequence[int]) -> str:
    numbers = listed(f"#{number}" for number in damaged[:20])
    return lines(
        say_n("Your preferences, and {n} match.", "Your preferences, and {n} matches.", matches),
        say("Left out, with a damaged record: {matches}.", matches=numbers) if damaged else None,
    )


def confirm_erasure(in_server: bool) -> Screen:
    effect = say(
        "Your running matches are resigned, and your rating and history are deleted. So are your "
        "puzzles and preferences, which all servers share.\n"
        "Opponents keep their matches, against “a former player”. "
        "Messages that I posted earlier stay in Discord.\n**This cannot be undone.**"
    )
    reach = say("Erasing you in every server also covers DMs and the ladder across servers.")
    stays = say(
        "Your id stays on other people’s block lists, and with any running penalty until it ends."
    )
    here, everywhere = (control("erase-yes", scope) for scope in ("here", "everywhere"))
    return screen(
        lines(f"### {say('Erase you?')}", effect, f"-# {reach}", f"-# {stays}"),
        buttons(
            Button.saying("Yes, erase me in this server", here, "danger") if in_server else None,
            Button.saying("Yes, in every server", everywhere, "danger"),
        ),
        # In the same spot as Erase me, so that a double tap keeps the data.
        (Button.saying("Keep my data", control("dismiss")),),
    )
