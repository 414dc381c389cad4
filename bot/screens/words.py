"""People, cards, times and terms, as they read in a sentence."""

from collections import Counter
from collections.abc import Iterable, Mapping

from bot.engine.pieces import Item, Rules
from bot.matches.limits import DAY, HOUR, MINUTE, TIMINGS
from bot.store.rows import COMPUTER, Match, Pace

RULES = {
    Rules.VEILED: "Competition piles show only their top card, and 4 geishas beat 11 charm",
    Rules.CLASSIC: "Competition piles lie face up, and 11 charm beats 4 geishas",
}


def person(user_id: int, level: str | None = None) -> str:
    """Names are always mentions: Discord draws them, so none can become markup."""
    if user_id == COMPUTER:
        return f"the computer ({level})" if level else "the computer"
    return f"<@{user_id}>" if user_id > 0 else "a former player"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def with_icon(item: Item) -> str:
    return f"{{{item.letter}}} {item.label}"


def tallied(cards: Iterable[Item], icons: bool = True) -> str:
    """Such as "Fan, Tea ×2". A number in front would be taken for charm."""
    return ", ".join(
        (f"{{{item.letter}}} " if icons else "") + item.label + (f" ×{n}" if n > 1 else "")
        for item, n in sorted(Counter(cards).items())
    )


def duration(seconds: int) -> str:
    if seconds > 2 * DAY:
        return counted(seconds // DAY, "day")
    if seconds >= HOUR:
        return counted(seconds // HOUR, "hour")
    return counted(seconds // MINUTE, "minute")


def pace_words(pace: Pace) -> str:
    return f"{duration(TIMINGS[pace].move)} a move"


def moment(seconds: float | None, style: str = "R") -> str:
    """Discord shows this in the reader's own language and time zone."""
    return f"<t:{int(seconds or 0)}:{style}>"


def time_left(match: Match, lead: str = "Time ends") -> str:
    if match.held_at is not None:
        return "The clock waits until the player to move can be reached here."
    return f"{lead} {moment(match.deadline)}."


def message_link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}/{message_id}"


def plain_name(user_id: int | None, level: str | None, names: Mapping[int, str]) -> str:
    """For menus, which cannot show a mention, and draw no markup."""
    if user_id is None or user_id <= COMPUTER:
        return "anyone" if user_id is None else person(user_id, level)
    return "".join(filter(str.isprintable, names.get(user_id, "")))[:24].strip() or "a member"


def quoted(typed: str) -> str:
    """Someone's own text, cut short and made inert."""
    tame = "".join(c if c.isalnum() or c in " -#+,.'?/" else "·" for c in typed[:40]).strip()
    return f"`{tame or '·'}`"
