"""Checks a database: its pages, every match's moves, and the results that follow from them."""

from collections import Counter
from collections.abc import AsyncIterator

from sqlalchemy import func, select
from tqdm import tqdm

from bot.store import match_log
from bot.store.database import Database
from bot.store.rows import COMPUTER, Status
from bot.store.schema import matches, results, standings


async def problems(database: Database) -> AsyncIterator[str]:
    async with database.read() as connection:
        if database.path:
            for (verdict,) in await connection.exec_driver_sql("PRAGMA integrity_check(20)"):
                if verdict != "ok":
                    yield f"The file is damaged: {verdict}"
        total = await connection.scalar(select(func.count()).select_from(matches))
    with tqdm(total=total, desc="Replaying", unit="match") as progress:
        async for row, log in match_log.scan(database):
            progress.update()
            try:
                match, game, _ = match_log.replayed(row, log)
            except match_log.DamagedMatch as error:
                yield str(error)
                continue
            winner = game.outcome.winner if game and game.outcome else None
            scored = match.status in (Status.FINISHED, Status.VOIDED)
            if winner != match.winner or scored != (winner is not None):
                yield f"Match {match.id} replays to another result than the one stored."
            elif not match.active and len(log) != row["ply"]:
                yield f"Match {match.id} has moves after its end."
    async for problem in _ladder_problems(database):
        yield problem


async def _ladder_problems(database: Database) -> AsyncIterator[str]:
    stored = select(func.count()).where(results.c.match_id == matches.c.id).scalar_subquery()
    finished = matches.c.status == Status.FINISHED.value
    solo = matches.c.opponent_id == COMPUTER
    wrong = (
        (finished & solo & (stored != 1))
        | (finished & ~solo & (stored != 2))
        | (~finished & (stored != 0))
    )
    theirs = (results.c.guild_id == standings.c.guild_id, results.c.user_id == standings.c.user_id)
    played = select(func.count()).where(*theirs).scalar_subquery()
    totals = (
        standings.c.wins
        + standings.c.losses
        + standings.c.computer_wins
        + standings.c.computer_losses
    )
    async with database.read() as connection:
        for match_id in await connection.scalars(select(matches.c.id).where(wrong)):
            yield f"Match {match_id} is not in its players' histories exactly once."
        off = Counter(
            await connection.scalars(select(standings.c.guild_id).where(played != totals))
        )
        for guild_id, players in off.items():
            yield f"In server {guild_id}, {players} players' totals differ from their history."
