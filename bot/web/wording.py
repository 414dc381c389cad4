"""The page's words, and Discord's messages as plain text."""

import re
from collections.abc import Mapping

from bot.ai.worker import Busy, WorkerLost
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable
from bot.engine.pieces import Action, Item
from bot.model import refusals
from bot.screens.guide import CREDIT
from bot.screens.hand import ACTION_HELP, confirm_label
from bot.screens.parts import ICON
from bot.screens.phrases import WAKING, plain_name, sentence
from bot.words import ENGLISH, LANGUAGES, Language, lazy_text, say, say_as, translate

_MARKUP = re.compile(r"\*\*|`|^(?:-#|###|-) ", re.MULTILINE)
_MENTION = re.compile(r"<@(\d+)>")
_REFUSALS: dict[type[refusals.Refusal], str] = {
    refusals.StalePosition: lazy_text("The match has moved on, so that played nothing."),
    refusals.NotAPlayer: lazy_text("You are watching this match, and cannot play in it."),
    refusals.MatchOver: lazy_text("The match is over"),
}
"""Those whose words on Discord speak of its panels and commands."""


def plain(text: str, names: Mapping[int, str] | None = None) -> str:
    """Return a message without its markup. Names go in last, so that each stays as it is."""
    bare = _MARKUP.sub("", ICON.sub("", translate(text)))
    return _MENTION.sub(lambda found: plain_name(int(found[1]), None, names or {}), bare)


def browser_language(tag: str) -> Language:
    """Return the catalogue for a tag such as "pt-PT", or the first of a list of tags."""
    known = {code.partition("_")[0]: language for code, language in LANGUAGES.items()}
    return known.get(re.split("[-,;]", tag)[0].lower(), ENGLISH)


def refusal_words(error: refusals.Refusal | IllegalMove | Unreadable | Busy | WorkerLost) -> str:
    if isinstance(error, Busy | WorkerLost):
        return say("The computer has too much to think about just now. Try again in a minute.")
    if isinstance(error, refusals.Refusal):
        return plain(_REFUSALS.get(type(error)) or error.words)
    return plain(error.args[0])


def start_words() -> dict[str, str]:
    """Return the words of the front page, and those that the table needs if nothing else loads."""
    return {
        "about": say("A card game for two, of hidden hands and “I cut, you choose”."),
        "way_in": say(
            "Matches start in Discord: type `/challenge` in a server that has this bot, "
            "and press **Open the table**."
        ),
        "watching": say(
            "**Watch** on a board follows a match, and **Study** opens a finished one."
        ),
        "credit": translate(CREDIT),
        "unreachable": say("The table cannot be reached just now. I keep trying."),
        "no_script": say("The table needs JavaScript. You can also play in Discord."),
        "again": say_as("button", "Try again"),
    }


def page_words() -> dict[str, object]:
    """Return every word of the page itself. It fills in the names between braces."""

    def blanks(*names: str) -> dict[str, str]:
        return {name: f"{{{name}}}" for name in names}

    words = {
        "title": say("Hanamikoji #{match}", **blanks("match")),
        "you": say_as("picture", "You"),
        "yourTurn": say("Your turn"),
        "theirTurn": say("Their turn"),
        "toMove": say("{player} to move.", **blanks("player")),
        "round": say_as("picture", "Round {round}", **blanks("round")),
        "scoring": say_as("picture", "Round {round} scoring", **blanks("round")),
        "deck": say_as("picture", "Deck {count}", **blanks("count")),
        "tally": say_as(
            "picture", "{geishas} geishas · {charm} charm", **blanks("geishas", "charm")
        ),
        "geisha": say("{card}, {charm} charm: {counts}.", **blanks("card", "charm", "counts")),
        "count": say("{player} {count}", **blanks("player", "count")),
        "token": say("Token: {holder}.", **blanks("holder")),
        "noToken": say("Token: centre."),
        "used": say("{action}, used", **blanks("action")),
        "hand": say_as("picture", "Your hand"),
        "unseen": say_as("picture", "Unseen cards"),
        "hidden": say_as("picture", "hidden"),
        "new": say_as("picture", "new"),
        "pile": say_as("picture", "Pile"),
        "raise": say("**Tap cards to raise them.**"),
        "arrange": say("Drag a card onto another to swap them."),
        "takeCard": say_as("picture", "Gift: you take one card"),
        "takePile": say_as("picture", "Competition: you take one pile"),
        "take": say_as("button", "Take {card}", **blanks("card")),
        "takeThisPile": say_as("button", "Take pile {number}", **blanks("number")),
        "watching": say("Watching: {count}", **blanks("count")),
        "moves": say("This round’s moves"),
        "sound": say("Sound"),
        "more": say_as("button", "More"),
        "done": say_as("button", "Done"),
        "back": say_as("button", "Back"),
        "next": say_as("button", "Next move"),
        "goOn": say_as("button: of a step", "Next"),
        "hint": say_as("button", "Hint"),
        "giveTime": say_as("button", "Give time"),
        "resign": say_as("button", "Resign"),
        "reallyResign": say_as("button", "Yes, resign"),
        "keepPlaying": say_as("button", "Keep playing"),
        "study": say_as("button", "Study"),
        "first": say("To the start"),
        "last": say_as("button", "To the end"),
        "earlierMistake": say("Previous mistake"),
        "laterMistake": say("Next mistake"),
        "toMatch": say("Back to the match"),
        "playOut": say("Play it out"),
        "copyLink": say("Copy link"),
        "copied": say("The link to this position is copied."),
        "allCards": say("All cards"),
        "seenBy": say("Seen by"),
        "allMoves": say("Moves"),
        "bestMoves": say("Best moves · {player}", **blanks("player")),
        "chance": say("Chance to win: {player} {chance}", **blanks("player", "chance")),
        "mistake": say("Mistake"),
        "tried": say("Move tried"),
        "played": say("Played in the match"),
        "taken": say("Take"),
        "decided": say("Decided: {player}.", **blanks("player")),
        "nextMatch": say_as("button", "Next match"),
        "waitsInDiscord": say(
            "Match #{match} waits for you. Open its table in Discord.", **blanks("match")
        ),
        "revoke": say_as("button", "Revoke my table links"),
        "thinking": say("The computer is thinking…"),
        "waking": translate(WAKING),
        "connecting": say("Connecting… No move is lost."),
        "keepOpen": say("Keep this page open: your move is sent when the connection is back."),
        "notSent": say("There is no connection, so that was not done."),
        "unconfirmed": say("The connection broke, so that may not have been done."),
        "noActivity": translate(refusals.NO_ACTIVITY),
        "noMatch": say("You have no match to open. Start one with `/challenge` or `/find`."),
        "accept": say_as("button", "Accept rematch"),
        "decline": say_as("button", "Decline"),
        "withdraw": say_as("button", "Withdraw"),
        "rematch": say_as("button", "Rematch"),
        "legend": say(
            "A lock marks a geisha who is decided for this round. "
            "“+1?” marks where a raised card may go."
        ),
        "howToPlay": say_as("button", "How to play"),
    }
    return {
        "words": {name: plain(text) for name, text in words.items()},
        "items": [
            {"name": translate(i.label), "art": i.name.lower(), "charm": i.charm} for i in Item
        ],
        "actions": [
            {
                "name": translate(a.label),
                "help": sentence(ACTION_HELP[a]),
                "confirm": confirm_label(a),
            }
            for a in Action
        ],
    }
