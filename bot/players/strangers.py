"""Hides strangers' ids behind generated names, in everything shown from the shared ladder.

A stranger is any other player on that ladder, which pairs people across servers.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from bot.model.match import COMPUTER, SHARED, STRANGERS
from bot.model.match_state import MatchState
from bot.model.results import Result
from bot.store import cross_server_players
from bot.store.database import Database

# Plants, birds and weather. Stored nicknames index into this list, so it must never change.
_WORDS = (  # noqa: SIM905
    "Ajisai Akane Asagao Ayame Botan Chidori Fuji Hagi Hasu Hibari Hinoki Hotaru Ichou Kaede "
    "Kamome Kasumi Kikyou Kiku Kiri Kohaku Matsu Mejiro Momiji Nadeshiko Nagisa Sakura Sazanka "
    "Shigure Sumire Susuki Suzume Tsubaki Tsubame Tsuru Uguisu Ume Wakaba Yanagi Yuri Yuzu"
).split()
_NAMELESS = -1
"""The mask of a player with no nickname, who was just erased. It shows as a former player."""

Masks = Mapping[int, int]
"""Maps each stranger's user id to the id that encodes their generated name."""


def name_of(user_id: int) -> str | None:
    """Return the generated name that a mask encodes, or None for other ids. Never translated."""
    if user_id > STRANGERS:
        return None
    number, words = STRANGERS - user_id, list[str]()
    while number or len(words) < 2:  # No digits, which would run into the counts beside a name.
        number, place = divmod(number, len(_WORDS))
        words.append(_WORDS[place])
    return "-".join(words)


async def masks(database: Database, user_ids: Collection[int]) -> dict[int, int]:
    people = {user_id for user_id in user_ids if user_id > COMPUTER}
    if not people:
        return {}
    async with database.read() as connection:
        found = await cross_server_players.nicknames(connection, people)
    return {user: STRANGERS - found[user] if user in found else _NAMELESS for user in people}


def unknown_to(user_id: int, results: Iterable[Result]) -> set[int]:
    """Return the user ids of the strangers in a player's results."""
    return {result.opponent_id for result in results if result.guild_id == SHARED} - {user_id}


def masked_result(result: Result, hidden: Masks) -> Result:
    if result.guild_id != SHARED:
        return result
    user_id, opponent_id = (hidden.get(id_, id_) for id_ in (result.user_id, result.opponent_id))
    return replace(result, user_id=user_id, opponent_id=opponent_id)


def masked(table: MatchState, hidden: Masks) -> MatchState:
    match = table.match
    assert match.opponent_id is not None
    first, second = (hidden.get(id_, id_) for id_ in (match.challenger_id, match.opponent_id))
    results = tuple(masked_result(result, hidden) for result in table.results)
    return MatchState(replace(match, challenger_id=first, opponent_id=second), table.game, results)
