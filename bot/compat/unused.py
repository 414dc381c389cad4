"""Released functions and methods that nothing calls any more, as they were."""

import asyncio

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.ai.advice import Advice
from bot.engine.moves import Move
from bot.engine.pieces import Seat
from bot.ladder.archive import Archive
from bot.matches.computer import Computer
from bot.model.match import Status
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.screens.narration import Names
from bot.store.schema import blocks


async def erase_from_block_lists(connection: AsyncConnection, user_id: int) -> list[int]:
    """Remove a player from all block lists, and return the owners of those lists.

    Ordinary erasure does not call this, because a block belongs to whoever made it.
    """
    naming = blocks.delete().where(blocks.c.blocked_id == user_id)
    return list(await connection.scalars(naming.returning(blocks.c.user_id)))


def counted(number: int, thing: str, things: str = "") -> str:
    """Return a number and its noun, in English only. Text for players uses `say_n` instead."""
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def does(self: Names, seat: Seat, verb: str) -> str:
    """Return a seat's name with the verb in agreement. This works in English only."""
    return f"{self[seat]} {verb}{'' if self.is_reader(seat) else 's'}"


def whose(self: Names, seat: Seat) -> str:
    """Return the possessive of a seat's name. This works in English only."""
    return "your" if self.is_reader(seat) else f"{self[seat]}’s"


async def running(self: Archive, guild_id: int, limit: int) -> list[int]:
    return [match.id for match in await self.latest(guild_id, Status.RUNNING, limit)]


def hint(self: Computer, table: MatchState, user_id: int, ply: int) -> asyncio.Future[Move]:
    async def best(advice: asyncio.Future[Advice]) -> Move:
        return (await advice).best.move

    return asyncio.ensure_future(best(self.hint_with_reason(table, user_id, ply)))


async def seen_by(self: PlayerDirectory, table: MatchState, user_id: int) -> MatchState:
    return await self.seen(table, table.match.side_of(user_id))
