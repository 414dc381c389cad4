"""Puts a backup in the database's place, so that going back in time does no harm."""

import shutil
import time
from pathlib import Path

from sqlalchemy import URL, func, select, text

from bot.app.core import Core
from bot.model.limits import HOUR, MINUTE
from bot.model.match import COMPUTER, Status
from bot.players import erasure
from bot.players import use_cases as player_use_cases
from bot.runtime.settings import Settings
from bot.store import copies, match_log, shard_claims
from bot.store.backups import opened_read_only
from bot.store.database import Connection
from bot.store.formats import StoreError
from bot.store.schema import matches, table_secrets

_SKIPPED_NUMBERS = 1000


async def restore(backup: Path, target: Path) -> list[str]:
    """Restore an SQLite backup, and return a report. Nothing changes unless all of it is done."""
    if shard_claims.is_claimed(target):
        raise StoreError(f"A running bot still has {target}, wherever it was moved. Stop it first.")
    with copies.checked_copy(backup, target) as copy:
        core = Core(Settings.model_construct(database_url=_url(copy)), serves=False)
        core.database.name = str(backup)
        try:
            await core.database.open(for_play=False, back_up=False)
            report = [await make_harmless(core), await _carry_erasures(core, target)]
        finally:
            await core.close()
        return [*report, *_set_aside(target)]


async def make_harmless(core: Core) -> str:
    """End what a restored database would revive: revoked links, and stakes on cards since seen."""
    running = matches.c.status == Status.RUNNING.value
    async with core.database.write() as connection:
        await connection.execute(table_secrets.delete().where(table_secrets.c.user_id > 0))
        await _skip_lost_numbers(connection)
        friendly = matches.update().where(running, matches.c.rated)
        unrated = await connection.execute(
            friendly.values(rated=False, version=matches.c.version + 1)
        )
        in_events = select(matches.c.id, matches.c.guild_id).where(
            running, matches.c.tournament_id > 0
        )
        stopped = (await connection.execute(in_events)).all()
    for match_id, guild_id in stopped:
        try:
            await core.referee.cancel_or_void(match_id)
        except match_log.DamagedMatch:
            await core.referee.cancel_or_void_damaged(match_id, guild_id)
    return (
        f"Players' table links have ended. {unrated.rowcount} running match(es) no longer count "
        f"for ratings, and {len(stopped)} of tournaments will be dealt afresh."
    )


async def _carry_erasures(core: Core, newer_file: Path) -> str:
    before = await core.database.fetch(erasure.traces)
    try:
        async with opened_read_only(_url(newer_file)) as newer:
            now = await newer.fetch(erasure.traces)
    except StoreError:
        return "No newer database can be read, so erase again whoever asked since the backup."
    if before.games and before.games.keys().isdisjoint(now.games):
        return (
            "The database that is set aside shares no match with the backup: no erasure is known."
        )
    erased = {
        (user_id, key[0])
        for key, people in before.games.items()
        if min(later := now.games.get(key, {COMPUTER})) < COMPUTER
        for user_id in people - later
        if user_id > COMPUTER
    }
    for user_id, guild_id in erased:
        await player_use_cases.erase_from(core.referee, user_id, [guild_id])
    people = {user_id for user_id, _ in erased} | (before.people - now.people)
    for user_id in people:
        await core.directory.forget_player(user_id)
    for guild_id in (servers := before.servers - now.servers):
        await erasure.erase_server(core.database, guild_id)
    return f"Erased again: {len(people)} player(s) and {len(servers)} server(s)."


def _set_aside(database: Path) -> list[str]:
    """Copy the database's files into the backups, and remove its logs, which fit no other."""
    parts = [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]
    aside = copies.new_name(database, "replaced-").with_suffix("")
    for part in (found := list(filter(Path.exists, parts))):
        aside.mkdir(parents=True, exist_ok=True)
        shutil.copy2(part, aside)
    for log in parts[1:]:
        log.unlink(missing_ok=True)
    return [f"The database as it was is in {aside}."] if found else []


async def _skip_lost_numbers(connection: Connection) -> None:
    """Skip the ids that were used since the backup, because posted buttons still carry them.

    The estimate is six times the rate of the backup's last hour, plus one match a minute.
    """
    last = await connection.scalar(select(func.max(matches.c.created_at))) or time.time()
    hourly = await connection.scalar(select(func.count()).where(matches.c.created_at > last - HOUR))
    skipped = _SKIPPED_NUMBERS + int(max(0, time.time() - last) / MINUTE * (1 + (hourly or 0) / 10))
    for table, count in (("matches", skipped), ("tournaments", skipped // 10)):
        moved = f"UPDATE sqlite_sequence SET seq = seq + {count} WHERE name = '{table}'"
        if connection.dialect.name != "sqlite":
            sequence = f"{table}_id_seq"
            await connection.execute(
                text(f"SELECT setval('{sequence}', last_value + {count}) FROM {sequence}")
            )
        elif not (await connection.execute(text(moved))).rowcount:
            await connection.execute(
                text(f"INSERT INTO sqlite_sequence VALUES ('{table}', {count})")
            )


def _url(path: Path) -> str:
    return str(URL.create("sqlite+aiosqlite", database=str(path)))
