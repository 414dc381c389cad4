"""The host's data is left alone, checked whole, and never silently swapped for none."""

import asyncio
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest

from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from bot.client import create_bot
from bot.model.limits import MINUTE
from bot.model.match import Shard, Status
from bot.runtime.database_url import async_url
from bot.runtime.settings import Settings, SettingsError, load_settings
from bot.store import backups, formats
from bot.store.database import Database
from bot.store.formats import StoreError
from bot.store.shard_claims import claimed
from tests.support.program import DEFAULT, run, sql
from tests.support.samples import DATA, ROOT
from tests.support.servers import until


def files():
    return {path: path.read_bytes() for path in Path("data").rglob("*") if path.is_file()}


def traces_of(member):
    return b"".join(files().values()).count(member.id.to_bytes(8, "big"))


def program(*words, **options):
    env = os.environ | {"PYTHONPATH": str(ROOT)} | options.pop("env", {})
    command = [sys.executable, "-m", "bot.cli", *words]
    return subprocess.run(command, env=env, stderr=subprocess.PIPE, text=True, **options)


async def in_thread(*arguments, **env):
    return await asyncio.to_thread(run, *arguments, **env)


@pytest.fixture
async def played(open_club):
    """A database of this release, with three results."""
    async with open_club(Settings()) as club:
        for _ in range(3):
            await club.quick_win(club.first, club.second)


@pytest.mark.parametrize("command", [["export"], ["doctor"], ["backup", "copy.db"]])
@pytest.mark.parametrize("database", ["first_format", "played", "another program's", "cut"])
@pytest.mark.sweep
def test_commands_that_only_read_never_write(request, command, database):
    if database == "another program's":
        sql("CREATE TABLE notes (text)")
    elif database == "cut":
        sql("")
    else:
        request.getfixturevalue(database)
    before = files()
    result = run(*command)
    assert files() == before
    assert result.exit_code == (database in ("another program's", "cut")), result.output


def test_erasing_makes_no_database_of_a_file_that_was_cut():
    sql("")
    assert "is empty" in run("erase", "5").stderr and files() == {DEFAULT: b""}


def test_the_bot_leaves_another_programs_database_alone(monkeypatch):
    monkeypatch.setattr("bot.host.logs.configure", lambda _: None)
    sql("CREATE TABLE notes (text)")
    assert "is not a Hanamikoji database" in run("run", DISCORD_TOKEN="x").stderr


@pytest.mark.parametrize(
    "script",
    ["", "CREATE TABLE gone (x); DROP TABLE gone", "PRAGMA journal_mode=WAL"],
    ids=["no bytes", "no tables", "no tables, with a log"],
)
def test_an_emptied_file_is_not_taken_for_a_first_start(script, monkeypatch):
    monkeypatch.setattr("bot.host.logs.configure", lambda _: None)
    sql(script)
    before = DEFAULT.read_bytes()
    result = run("run", DISCORD_TOKEN="x")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and f"{DEFAULT} is empty" in line and "restore a backup" in line
    assert DEFAULT.read_bytes() == before and list(DEFAULT.parent.glob("h*")) == [DEFAULT]


@pytest.mark.parametrize("command", [["run"], ["doctor"], ["export"], ["backup", "copy.db"]])
@pytest.mark.parametrize("cut", [True, False], ids=["cut", "deleted"])
def test_the_log_of_a_lost_database_is_kept(command, cut, monkeypatch):
    monkeypatch.setattr("bot.host.logs.configure", lambda _: None)
    sql("")
    log = Path(f"{DEFAULT}-wal")
    log.write_bytes(b"the latest moves")
    if not cut:
        DEFAULT.unlink()
    result = run(*command, DISCORD_TOKEN="x")
    assert log.read_bytes() == b"the latest moves" and DEFAULT.exists() == cut
    if command == ["run"]:
        assert ("is empty" if cut else "its log hanamikoji.db-wal is still there") in result.stderr


FIRST_START = """
import asyncio, os, sys
from sqlalchemy import Engine, event
from bot.store.database import Database

@event.listens_for(Engine, "after_cursor_execute")
def die(_connection, _cursor, statement, *_):
    if sys.argv[1] in statement:
        os._exit(9)

async def start():
    database = Database("sqlite+aiosqlite:///data/hanamikoji.db")
    print(flush=True)
    sys.stdin.read()
    await database.open()
    await database.close()

asyncio.run(start())
"""


def first_starts(*dying_at):
    """Opens the database in several processes at once. Each dies at its own statement."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    starts = [
        subprocess.Popen([sys.executable, "-c", FIRST_START, statement], env=env, **pipes)
        for statement in dying_at
    ]
    for start in starts:
        start.stdout.readline()
        start.stdout.close()
    for start in starts:
        start.stdin.close()
    return [start.wait() for start in starts]


@pytest.mark.slow
@pytest.mark.parametrize("killed_at", [None, "BEGIN", "CREATE TABLE moves", "journal_mode"])
def test_processes_make_one_database_at_once_even_after_a_kill_in_the_first_start(killed_at):
    if killed_at:
        assert first_starts(killed_at) == [9]
    assert first_starts("never", "never") == [0, 0]
    assert "is up to date" in run("doctor").stdout
    assert list(files()) == [DEFAULT] and DEFAULT.stat().st_mode & 0o077 == 0


async def test_a_bot_that_closes_before_it_starts_leaves_no_empty_file():
    await create_bot(Settings()).close()
    assert not DEFAULT.exists()


def test_a_read_only_folder_is_backed_up(played, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Root may always write.
    DEFAULT.parent.chmod(0o555)
    assert "Name a FILE" in run("backup").stderr
    assert run("backup", "copy.db").exit_code == 0 and list(files()) == [DEFAULT]
    assert run("export", DATABASE_URL="sqlite:///copy.db").stdout == run("export").stdout != ""
    DEFAULT.parent.chmod(0o755)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE standings SET mu = 99",
        "UPDATE standings SET best_streak = 7",
        "UPDATE standings SET rated_at = 1",
        "DELETE FROM standings",
        "UPDATE results SET sigma_before = 1 WHERE match_id = 2",
        "UPDATE results SET charm = 9 WHERE id = 1",
        "UPDATE results SET won = 1 - won WHERE match_id = 3",
        "UPDATE results SET counts = 'loss-only' WHERE match_id = 3",
        "UPDATE results SET counts = 'odd', reason = 'odd' WHERE id = 1",
        "UPDATE rivalries SET wins = 1",
        "DELETE FROM rivalries",
        "INSERT INTO reratings SELECT 1, guild_id, 0 FROM servers",
        "UPDATE matches SET ending = 'charm' WHERE id = 1",
        "UPDATE matches SET rules = 'odd' WHERE id = 1",
        "DELETE FROM matches WHERE id = 3",
    ],
)
@pytest.mark.sweep
def test_the_doctor_works_out_again_all_that_is_derived(played, damage):
    sql(damage)
    result = run("doctor")
    assert result.exit_code == 1 and "problem(s) found" in result.stderr


def test_a_newer_releases_backup_is_not_restored(played):
    DEFAULT.rename("newer.db")
    sql("UPDATE alembic_version SET version_num = '9999'", Path("newer.db"))
    assert "from a newer release" in run("restore", "newer.db").stderr and not files()


@pytest.mark.slow
async def test_a_running_bot_keeps_a_restore_and_its_own_shards_to_itself(tmp_path):
    async with StandIn(1, 0).serving() as stand_in, BotProcess(stand_in, tmp_path) as bot:
        url = bot.database().url
        await in_thread("backup", "copy.db", DATABASE_URL=url)
        second = BotProcess(stand_in, tmp_path)
        await second.start()
        assert await second.stop() == 1 and "already running" in bot.log.read_text()
        for part in tmp_path.glob("rig.db*"):
            part.rename(part.with_name(f"old-{part.name}"))
        assert "A running bot" in (await in_thread("restore", "copy.db", DATABASE_URL=url)).stderr
    assert (await in_thread("restore", "copy.db", DATABASE_URL=url)).exit_code == 0


async def test_shards_are_claimed_one_by_one_and_in_one_layout(settings):
    database = Database(settings.database_url)
    async with claimed(database, [Shard(0, 2)]):
        for shard, cause in [(Shard(0, 2), "shard 0"), (Shard(1, 3), "another SHARD_COUNT")]:
            with pytest.raises(StoreError, match=cause):
                async with claimed(database, [shard]):
                    pass
        async with claimed(database, [Shard(1, 2)]):
            pass


async def test_a_claim_whose_lock_files_are_deleted_is_made_again(caplog):
    caplog.set_level("INFO")
    database = Database(Settings().database_url)
    async with claimed(database, [Shard(0, 1)]):
        shutil.rmtree("data/.hanamikoji-shards")
        await until(lambda: "claimed the shards again" in caplog.text)
        with pytest.raises(StoreError, match="shard 0"):
            async with claimed(database, [Shard(0, 1)]):
                pass


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM moves WHERE match_id = 1 AND ply = 1",
        "UPDATE matches SET decks = '' WHERE id = 1",
        "UPDATE matches SET rules = 'odd' WHERE id = 1",
    ],
)
@pytest.mark.slow
async def test_a_damaged_match_is_named_skipped_and_voided(open_club, damage):
    async with open_club(Settings()) as club:
        for _ in range(3):
            await club.quick_win(club.first, club.second)
        sql(damage)
        result = await in_thread("export")
        assert len(result.stdout.splitlines()) == 2 and "Match 1 is damaged" in result.stderr
        mine = await club.first.click(await club.first.slash("privacy"), "Export my data")
        assert "2 matches" in mine and "damaged record: #1" in mine
        await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, void it")
        for command in ("export", "doctor"):
            assert (await in_thread(command)).exit_code == 0


@pytest.mark.parametrize("damage", ["decks = 'abc'", "rules = 'odd'"])
@pytest.mark.sweep
async def test_a_damaged_match_does_not_keep_others_in_a_deleted_channel(club, damage):
    for _ in range(2):
        await club.start()
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql(f"UPDATE matches SET {damage} WHERE id = 2")
    await club.restart()
    club.env.backend.delete_channel(club.channel.id)
    await club.env.settle()
    assert (await club.table(1)).match.channel_id is None


@pytest.mark.parametrize("reader", [False, True])
@pytest.mark.sweep
async def test_an_erased_id_is_in_no_file(open_club, reader):
    async with open_club(Settings()) as club:
        await club.quick_win(club.first, club.second)
        await club.first.select(await club.first.slash("preferences"), [club.second.actor], 3)
        question = await club.first.click(await club.first.slash("privacy"), "Erase me")
        with closing(sqlite3.connect(DEFAULT)) as outside:
            if reader:
                outside.executescript("BEGIN; SELECT * FROM matches;")
            await club.first.click(question, "Yes, in every server")
            assert bool(traces_of(club.first)) == reader
        await club.wait(MINUTE + 1)
        assert not traces_of(club.first) and traces_of(club.second)


async def test_the_host_erases_a_player_while_the_bot_runs(open_club):
    async with open_club(Settings()) as club:
        await club.under_way()
        result = await in_thread("erase", str(club.first.id))
        assert "That ended 1 match(es)" in result.stdout and not traces_of(club.first)
        await club.wait(31)
        assert "You won!" in club.second.panel
        assert "a former player resigned" in club.board and await club.status() is Status.FINISHED
        assert (await in_thread("erase", "crane")).exit_code == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("DATABASE_URL=sqlite://data/h.db", "three slashes"),
        ("DATABASE_URL=sqlite:///h.db?timeout=5x", "option 'timeout' cannot be used"),
        ("DATABASE_URL=sqlite:///h.db?mode=memory", "option 'mode' cannot be used"),
        ("DATABASE_URL=sqlite:////~/h.db", "~ means the home folder only"),
        ("DATABASE_URL=postgresql://u:p@x@h/d?application_name=a@b", "write each other @ as %40"),
        ("DATABSE_URL=sqlite:///h.db", "Did you mean DATABASE_URL?"),
        ("DB_PATH=data/mine.db", "Did you mean DATABASE_URL?"),
        ("SHARD_CONT=2", "Did you mean SHARD_COUNT?"),
        (r"DATABASE_URL=sqlite:///C:\bots\h.db", "Windows path"),
        ("DATABASE_URL=sqlite:///C:/bots/h.db", "Windows path"),
        (r'DATABASE_URL="sqlite:///data\new.db"', "backslash is an escape"),
        ("DATABASE_URL=sqlite:///$HOME/h.db", "not expanded"),
        ("DATABASE_URL=postgresql://bot@h/h?schema=public", "'schema' is not one of"),
        ("DATABASE_URL=postgresql://bot@h/h?connect_timeout=soon", "whole number"),
        ("DATABASE_URL=postgresql://bot@h:99999/h", "the port"),
    ],
)
def test_a_setting_that_would_pick_another_database_is_refused(line, message):
    Path(".env").write_text(line)
    result = run("doctor")
    assert result.exit_code == 2 and message in result.stderr


def test_settings_of_other_programs_pass_and_a_near_miss_in_the_environment_does_not(monkeypatch):
    Path(".env").write_text("POSTGRES_PASSWORD=x\nDATABASE_USER=me\nLOG_FILE=x\nTZ=UTC")
    monkeypatch.setenv("OTHER_DB", "postgresql://other")
    assert load_settings() == Settings()
    monkeypatch.setenv("DATABASE_URI", "sqlite:///h.db")
    with pytest.raises(SettingsError, match="DATABASE_URI is not a setting"):
        load_settings()


def test_a_tilde_is_the_home_folder_unless_the_matches_are_already_under_that_name(monkeypatch):
    monkeypatch.setenv("HOME", "/home/crane")
    assert Database(async_url("sqlite:///~/h.db")).name == "/home/crane/h.db"
    sql("", Path("~/h.db"))
    assert Database(async_url("sqlite:///~/h.db")).name == "~/h.db"


@pytest.mark.parametrize("password", ["top@secret", "a@secret@b", "top@se/cret?x", "s:secret@#"])
def test_a_password_is_taken_whole_and_never_shown(password):
    database = Database(
        async_url(f"postgresql://bot:{quote(password, safe='')}@127.0.0.1/h?application_name=x")
    )
    assert database.name == "postgresql+asyncpg://bot:***@127.0.0.1/h"
    assert database._engine.url.password == password


HOSTED = "sslmode=prefer&channel_binding=prefer&connect_timeout=5&application_name=h&keepalives=1"
HOSTED += (
    "&options=-c%20statement_timeout%3D9999&target_session_attrs=read-write&gssencmode=disable"
)


@pytest.mark.parametrize("more", ["", "&sslrootcert=absent.pem", "&ssl=odd"])
def test_libpq_options_give_no_traceback(more):
    result = run("doctor", DATABASE_URL=f"postgresql://bot@127.0.0.1:1/h?{HOSTED}{more}")
    assert result.exit_code == 1 and "cannot be used" in result.stderr


async def test_libpq_options_reach_postgres(postgres_url):
    database = Database(async_url(f"{postgres_url}?{HOSTED}"))
    async with database.read() as connection:
        assert (await connection.exec_driver_sql("SHOW statement_timeout")).scalar() == "9999ms"
    await database.close()


async def test_the_first_format_on_postgres_is_read_without_being_upgraded(postgres_url):
    sql((DATA / "format-0001.sql").read_text())
    source, target = Database(Settings().database_url), Database(async_url(postgres_url))
    async with target.write() as connection:
        await connection.run_sync(formats.migrate, "", "0001")
    await backups._copy_rows(source, target)
    for upgraded in (False, True):
        exported = await in_thread("export", DATABASE_URL=postgres_url)
        assert exported.stdout == (DATA / "format-0001.jsonl").read_text()
        checked = await in_thread("doctor", DATABASE_URL=postgres_url)
        assert checked.exit_code == 0 and ("will be upgraded" in checked.stdout) != upgraded
        await target.open()
    for database in (source, target):
        await database.close()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.slow
def test_a_full_disk_gives_one_line(first_format):
    with Path("/dev/full").open("w") as full:
        result = program("export", stdout=full)
    assert (result.returncode, result.stderr) == (1, "Error: No space left on device.\n")


@pytest.mark.slow
def test_a_console_that_is_not_utf8_gets_what_it_can_show():
    record = (DATA / "format-0001.jsonl").read_text().splitlines()[0]
    options = {"env": {"PYTHONIOENCODING": "latin-1"}, "stdout": subprocess.PIPE, "input": record}
    result = program("replay", "-", **options)
    assert result.returncode == 0 and "wins with" in result.stdout


@pytest.mark.parametrize("log", ["1. gift abc\n2. take a", json.dumps({"moves": [1, 2]})])
def test_another_programs_match_log_is_told_which_format_is_wanted(log):
    Path("log").write_text(log)
    assert "in the format hanamikoji/1" in run("replay", "log").stderr
