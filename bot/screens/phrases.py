"""Phrases for people, cards, times and match terms, for use inside sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from bot.engine.pieces import Item, Rules
from bot.matches import turn_clock
from bot.model.limits import DAY, EXPIRES_IDLE, HOUR, MINUTE, TIMINGS
from bot.model.match import COMPUTER, Pace
from bot.model.match_view import VisibleMatch
from bot.players import directory
from bot.tournaments.model import Format
from bot.words import (
    cached_per_language,
    lazy_text,
    lazy_text_as,
    say,
    say_as,
    say_n,
    timestamp,
    translate,
)

RULES = {
    Rules.VEILED: lazy_text(
        "Competition piles show only their top card, and 4 geishas beat 11 charm"
    ),
    Rules.CLASSIC: lazy_text("Competition piles lie face up, and 11 charm beats 4 geishas"),
}
RULE_SETS = {Rules.VEILED: lazy_text("veiled rules"), Rules.CLASSIC: lazy_text("classic rules")}
PACES = {
    Pace.LIVE: lazy_text("live pace"),
    Pace.RELAXED: lazy_text("relaxed pace"),
    Pace.QUICK: lazy_text("quick pace"),
}
LEVELS = {
    "easy": lazy_text_as("level", "easy"),
    "normal": lazy_text_as("level", "normal"),
    "hard": lazy_text_as("level", "hard"),
    "master": lazy_text_as("level", "master"),
}
_LAST_ROUNDS = lazy_text("The final"), lazy_text("Semi-final"), lazy_text("Quarter-final")
WAKING = lazy_text("The computer’s first answer after a rest can take a minute.")
THE_COMPUTER = lazy_text_as("player", "the computer")


def person(user_id: int, level: str | None = None) -> str:
    """Return a player's name. A member's is always a mention, so it can never become markup."""
    if user_id > COMPUTER:
        return f"<@{user_id}>"
    if user_id < COMPUTER:
        return directory.name_of(user_id) or say_as("player", "a former player")
    if level is None:
        return translate(THE_COMPUTER)
    return say_as("player", "the computer ({level})", level=LEVELS.get(level, level))


def versus(first: str, second: str) -> str:
    return say("{first} against {second}", first=first, second=second)


def sentence(text: str) -> str:
    """Return the text translated, with its first letter in upper case."""
    text = translate(text)
    return text[:1].upper() + text[1:]


def sentences(parts: Iterable[str | None]) -> str:
    """Join whole sentences into a paragraph. Some languages put no space between them."""
    return _joined(parts, _separators()[0])


def comma_separated(parts: Iterable[str]) -> str:
    """Join the parts with the language's comma, and no "and"."""
    return _joined(parts, _separators()[1])


def matches(count: int) -> str:
    return say_n("{n} match", "{n} matches", count)


def cards(count: int) -> str:
    return say_n("{n} card", "{n} cards", count)


def position(round_number: int, move: int) -> str:
    """Return a position's label. Moves are always numbered through the whole match, from 1."""
    return say("round {round} · move {move}", round=round_number, move=move)


def name_of_round(format_: str, number: int, rounds: int) -> str:
    """Return the name of a tournament's round. An arena has no rounds, and goes by its own."""
    if format_ == Format.ARENA:
        return sentence(say("arena"))
    if format_ == Format.KNOCKOUT and rounds - number < len(_LAST_ROUNDS):
        return translate(_LAST_ROUNDS[rounds - number])
    return say("Round {round} of {rounds}", round=number, rounds=rounds)


@cached_per_language
def with_icon(item: Item) -> str:
    return f"{{{item.letter}}} {translate(item.label)}"


def card_list(cards: Iterable[Item], icons: bool = True) -> str:
    """Return cards as "Fan, Tea ×2". A number in front would be mistaken for charm."""
    return comma_separated(
        (with_icon(item) if icons else translate(item.label)) + (f" ×{n}" if n > 1 else "")
        for item, n in sorted(Counter(cards).items())
    )


def duration(seconds: int) -> str:
    if seconds > 2 * DAY:
        return say_n("{n} day", "{n} days", seconds // DAY)
    if seconds >= HOUR:
        return say_n("{n} hour", "{n} hours", seconds // HOUR)
    if seconds % MINUTE:
        return say_n("{n} second", "{n} seconds", seconds)
    return say_n("{n} minute", "{n} minutes", seconds // MINUTE)


@cached_per_language
def pace_words(pace: Pace) -> str:
    return say("{time} a move", time=duration(TIMINGS[pace].move))


def rules_in_full(rules: Rules) -> str:
    return term_and_meaning(sentence(RULE_SETS[rules]), RULES[rules])


def clock_terms(match: VisibleMatch) -> tuple[str, str]:
    """Return the name of the match's pace, and what that pace means."""
    if match.timed:
        return PACES[match.pace], pace_words(match.pace)
    return say("no clock"), say(
        "unrated, and expires after {time} with no move", time=duration(EXPIRES_IDLE)
    )


def term_and_meaning(term: str, meaning: str) -> str:
    return say("{term}: {meaning}", term=term, meaning=meaning)


def bold_term_and_meaning(term: str, meaning: str) -> str:
    return say("**{term}:** {meaning}", term=term, meaning=meaning)


def time_left(match: VisibleMatch, running: str) -> str:
    """Return `running`, which names the deadline, unless the match is untimed or its clock held."""
    if not match.timed:
        return say("With no move, the match expires {when}.", when=timestamp(match.deadline))
    if match.held_at is not None and match.shared:
        return say(
            "The player to move is out of reach, and their time ends {when}.",
            when=timestamp(turn_clock.given_up_at(match)),
        )
    if match.held_at is not None:
        return say("The clock waits until the player to move can be reached here.")
    return running


def message_link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}/{message_id}"


def plain_name(user_id: int | None, level: str | None, names: Mapping[int, str]) -> str:
    """Return a player's name as plain text, for menus, which show neither mentions nor markup."""
    if user_id is None or user_id <= COMPUTER:
        return "?" if user_id is None else person(user_id, level)
    name = "".join(filter(str.isprintable, names.get(user_id, "")))[:24].strip()
    return name or say_as("player", "a member")


def quoted(typed: str) -> str:
    """Return a user's text as inline code, cut short and with unsafe characters replaced."""
    tame = "".join(c if c.isalnum() or c in " -#+,.'?/" else "·" for c in typed[:40]).strip()
    return f"`{tame or '·'}`"


@cached_per_language
def _separators() -> tuple[str, str]:
    return (
        say_as("between two sentences", "{first} {second}", first="", second=""),
        say_as("between two things", "{first}, {second}", first="", second=""),
    )


def escaped(text: str) -> str:
    """Escape a user's text in full, so that it cannot become markup, a mention, link or emoji."""
    return re.sub(r"([<@:{/])", "\\1\u200b", re.sub(r"([\\*_~`|>#\[\]()-])", r"\\\1", text))


def _joined(parts: Iterable[str | None], separator: str) -> str:
    return separator.join(translate(part) for part in parts if part)
