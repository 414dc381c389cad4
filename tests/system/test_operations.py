"""Settings, and the commands that look after the database."""

import asyncio
import json
import tomllib
from pathlib import Path

import discord
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.client import create_bot
from bot.engine.record import read_record
from bot.runtime.settings import Settings, load_settings
from bot.store.database import Database
from bot.store.schema import metadata
from tests.support.program import DEFAULT, run, sql
from tests.support.samples import ROOT

ENV = "DISCORD_TOKEN=abc.def\nSHARD_COUNT=4\nSHARD_IDS=1-2\nLOG_FORMAT=json\n"


@pytest.mark.parametrize(
    "content",
    [
        ENV.encode("utf-8-sig"),
        ENV.encode("utf-16"),
        ENV.replace("\n", "\r\n\r\n  ").encode(),
        ENV.lower().replace("json", "JSON").encode(),
        ENV.replace("=", ' = "').replace("\n", '" # why\n').encode(),
        ENV.replace("=", "=“").replace("\n", "”\n").encode(),
        ("# caf\xe9\nOTHER=1\nMETRICS_PORT=\nexport " + ENV.replace("abc", "Bot abc")).encode(
            "cp1252"
        ),
    ],
)
def test_an_env_file_reads_the_same_however_it_was_saved(content):
    Path(".env").write_bytes(content)
    settings = load_settings()
    assert settings.discord_token.get_secret_value() == "abc.def" and settings.log_format == "json"
    assert settings.shards == [(1, 4), (2, 4)]


def test_the_environment_wins_and_the_example_file_is_the_defaults(monkeypatch):
    assert load_settings(ROOT / ".env.example") == Settings()
    assert create_bot().settings.database_url == "sqlite+aiosqlite:///data/hanamikoji.db"
    Path(".env").write_text(ENV)
    monkeypatch.setenv("SHARD_COUNT", '"8"\r')
    assert load_settings().shard_count == 8


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("DISCORD_TOKEN=", 2, "DISCORD_TOKEN is not set"),
        ("DISCORD_TOKEN=hunter2 hunter2", 2, "DISCORD_TOKEN: a token has no spaces"),
        ("hunter2", 2, ".env, line 1: expected NAME=value"),
        ('DISCORD_TOKEN="hunter2', 2, ".env, line 1"),
        ("DATABASE_URL=mysql://me:hunter2@host/db", 2, "DATABASE_URL: expected sqlite"),
        ("DATABASE_URL=sqlite://", 2, "SQLite needs a file"),
        ("SHARD_COUNT=many", 2, "SHARD_COUNT: Input should be a valid integer"),
        ("DISCORD_RATE_LIMIT=0", 2, "DISCORD_RATE_LIMIT: Input should be greater"),
        ("SHARD_IDS=3", 2, "below SHARD_COUNT"),
        ("SHARD_IDS=first", 2, "SHARD_IDS: expected numbers"),
        ("DISCORD_TOKEN=hunter2\nDATABASE_URL=sqlite:///.env/x.db", 1, ".env/x.db cannot be used"),
        ("DISCORD_TOKEN=hunter2\nDATABASE_URL=sqlite:///.env", 1, "file is not a database"),
    ],
)
def test_a_bad_setting_gives_one_line_without_the_secret(line, code, message, monkeypatch):
    monkeypatch.setattr(
        "bot.host.logs.configure", lambda _: None
    )  # It would displace pytest's handlers.
    Path(".env").write_text(line)
    result = run("run")
    assert result.exit_code == code and message in result.stderr
    assert len(result.output.splitlines()) == 1 and "hunter2" not in result.output


def test_only_the_tested_minor_version_of_discord_py_is_allowed():
    """The bot reads private attributes of it, which any minor version may rename."""
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    major, minor, *_ = discord.version_info
    (need,) = (need for need in needs if need.startswith("discord.py"))
    assert f">={major}.{minor}." in need and need.endswith(f",<{major}.{minor + 1}")


async def test_the_migrations_build_exactly_the_schema(settings):
    database = Database(settings.database_url)
    await database.open()
    async with database.read() as connection:
        differences = await connection.run_sync(
            lambda plain: compare_metadata(MigrationContext.configure(plain), metadata)
        )
        if database.path:
            modes = [
                await connection.exec_driver_sql(f"PRAGMA {p}")
                for p in ("journal_mode", "synchronous")
            ]
            assert [mode.scalar() for mode in modes] == ["wal", 2]
    await database.close()
    assert differences == []


def test_the_first_format_opens_whole(first_format):
    assert run("export").stdout == first_format
    assert all(read_record(json.loads(line)).outcome for line in first_format.splitlines())
    assert "Every match replays" in run("doctor").stdout


def test_a_database_from_a_newer_release_is_refused_untouched(first_format):
    sql("UPDATE alembic_version SET version_num = '9999'")
    before = DEFAULT.read_bytes()
    for command in ("export", "doctor"):
        result = run(command)
        assert result.exit_code == 1 and "from a newer release" in result.stderr
    assert DEFAULT.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (
            "UPDATE moves SET move = 'take a' WHERE match_id = 1 AND ply = 0",
            "Match 1 does not replay, at move 1",
        ),
        ("DELETE FROM moves WHERE match_id = 1 AND ply = 5", "Match 1 does not replay"),
        ("UPDATE matches SET winner = 1 - winner WHERE id = 1", "another result"),
        ("DELETE FROM results WHERE id = 1", "exactly once"),
        ("UPDATE standings SET wins = wins + 1", "totals differ"),
    ],
)
@pytest.mark.sweep
def test_the_doctor_finds_damage(first_format, damage, finding):
    sql(damage)
    result = run("doctor")
    assert result.exit_code == 1 and finding in result.stdout


def test_a_read_only_database_can_be_exported_but_not_played_on(first_format):
    with DEFAULT.open("r+b") as file:
        file.seek(18)
        file.write(b"\3")  # An unknown write version: read-only even for root.
    assert run("export").stdout == first_format
    result = run("doctor")
    assert result.exit_code == 1 and "readonly database" in result.stderr


def test_export_and_doctor_create_no_database():
    assert run("export").stdout == "" and "none at data" in run("doctor").stdout
    assert "There is no database" in run("backup").stderr
    assert not DEFAULT.exists()


def test_only_a_sound_backup_is_restored():
    Path("notes.txt").write_text("not a database, and long enough to be read as one" * 20)
    sql("CREATE TABLE other (x)", Path("other.db"))
    assert "file is not a database" in run("restore", "notes.txt").stderr
    assert "not a Hanamikoji database" in run("restore", "other.db").stderr
    assert not DEFAULT.exists()


def test_sqlite_is_copied_into_postgres_and_play_goes_on_there(
    first_format, postgres_url, open_club
):
    assert "Copied and verified" in run("copy-to-postgres", postgres_url).stdout
    assert run("export", DATABASE_URL=postgres_url).stdout == first_format
    assert run("doctor", DATABASE_URL=postgres_url).exit_code == 0
    assert "is not empty" in run("copy-to-postgres", postgres_url).stderr

    async def play():
        async with open_club(Settings(database_url=postgres_url)) as club:
            return await club.quick_win(club.onlooker, club.admin)

    assert asyncio.run(play()) == 7


def test_a_postgres_error_never_shows_the_password(postgres_url):
    result = run("doctor", DATABASE_URL=postgres_url.replace("@", ":hunter2@") + "_absent")
    assert result.exit_code == 1 and "does not exist" in result.stderr
    assert "hunter2" not in result.output


@pytest.mark.slow
async def test_the_first_releases_database_and_buttons_play_on(first_format, open_club):
    server = int(json.loads(first_format.splitlines()[0])["server"])
    async with open_club(Settings(), first_id=server) as club:
        anywhere = await club.first.slash("rules")
        for control, reply in [
            ("hand:5", "Match #5"),
            ("scoring:5:1", "play goes on"),
            ("replay:1", "Replay of match #1"),
            ("step:1:3:n", "Replay of match #1"),
            ("record:1", "The record of match #1"),
            (f"history:{club.first.id}:any:1:before:99", "2 matches"),
            ("leaders:1", "2 players"),
            ("withdraw-listed:6", "You withdrew"),
        ]:
            assert reply in await club.first.press(anywhere, f"hk:{control}")
        assert not club.results, "what ended before the upgrade is no news"
        await club.second.slash("hand")
        await club.play_out(5, moves=2)
        assert "It counts as a loss" in await club.first.press(club.first.panel, "hk:resign:5")
        assert "you resigned" in await club.first.press(club.first.panel, "hk:resign-yes:5:1")
        assert "is voided" in await club.admin.press(anywhere, "hk:strike:1:finished")
    assert (await asyncio.to_thread(run, "doctor")).exit_code == 0
