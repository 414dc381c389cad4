"""Erase a player who can no longer use /privacy, for `hanamikoji erase`."""

from random import SystemRandom

from bot.app import privacy
from bot.matches.referee import Referee
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import SystemClock
from bot.store import erasure
from bot.store.database import Database
from bot.tournaments.director import record_results

_TRIES = 25


async def erase_everywhere(database: Database, user_id: int) -> str:
    """Erase the player everywhere, and return a report of what was done."""
    clock = SystemClock()
    async with database.read() as connection:
        servers = await erasure.servers_of(connection, user_id)
    referee, directory = Referee(database, clock, SystemRandom()), PlayerDirectory(database, clock)
    record_results(referee)
    ended = await privacy.erase(database, referee, directory, user_id, None)
    done = (
        f"Erased user {user_id}: their preferences, and their matches in {len(servers)} server(s). "
        f"That ended {len(ended)} match(es) or challenge(s)."
    )
    for _ in range(_TRIES):
        if await database.scrub():
            return done
        await clock.sleep(0.2)
    return f"{done} A reader keeps their id in the write-ahead log: run this again when it is done."
