"""Released functions and methods that nothing calls any more, as they were."""

import asyncio

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.ai.advice import Advice
from bot.ai.reasons import Reason, Why
from bot.engine.moves import Move
from bot.engine.pieces import Seat
from bot.ladder.archive import Archive
from bot.matches.computer import Computer
from bot.model.match import Status
from bot.model.match_state import MatchState
from bot.players.directory import PlayerDirectory
from bot.screens.narration import Names
from bot.screens.phrases import sentence
from bot.store.schema import blocks
from bot.words import say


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


def because(reason: Reason) -> str:
    """Return the coach's reason as a sentence."""
    card = None if reason.item is None else reason.item.label
    match reason.why:
        case Why.SURE_WIN:
            told = say("That wins the match this round, whatever they hold.")
        case Why.CLINCHES:
            told = say("After that, {card} is sure to be yours this round.", card=card)
        case Why.THREATENS:
            told = say("That gives you {card}, and enough to win as the cards show.", card=card)
        case Why.ENDANGERS:
            told = say("That can give them {card}, and enough to win as the cards show.", card=card)
        case Why.LEADS:
            told = say("That puts you ahead on {card}, as far as you can see.", card=card)
        case Why.SHEDS_DECIDED:
            told = say("{card} is decided this round, so that card is no loss.", card=card)
        case Why.GAINS:
            told = say("That is sure to get you a {card} card.", card=card)
        case Why.KEEPS:
            told = say("That keeps {card} in your hand for later.", card=card)
        case Why.ALREADY_YOURS:
            told = say("{card} was already sure to be yours, so that card was wasted.", card=card)
        case Why.ALREADY_THEIRS:
            told = say("{card} was already sure to be theirs, so that card was wasted.", card=card)
        case Why.FORFEITS:
            told = say("After that, {card} is sure to be theirs this round.", card=card)
        case Why.OFFERS_LEAD:
            told = say("They can take {card} and lead there.", card=card)
        case Why.LEAVES_LEAD:
            told = say("That leaves them {card}, and the lead there.", card=card)
        case Why.DISCARDS:
            told = say("That throws away a {card} card.", card=card)
        case Why.ESTIMATE:
            told = say("No one geisha explains it: I judge it by playing out many deals.")
    return sentence(told)
