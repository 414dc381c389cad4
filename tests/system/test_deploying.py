"""What a host types: the service, the Compose file, the version, a report and an upgrade."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from bot import __version__
from tests.support.program import run
from tests.support.samples import ROOT
from tests.support.servers import free_port, installed, is_listening, until
from tests.support.table import Tab


async def test_one_version_heads_the_changelog_and_is_shown(club):
    first = re.search(r"\d+\.\d+\.\d+", (ROOT / "CHANGELOG.md").read_text())[0]
    assert run("--version").stdout.split()[-1] == first == __version__
    assert first in await club.first.slash("help")


def test_systemd_accepts_the_unit(tmp_path, monkeypatch):
    (folder := tmp_path / "100% a club").mkdir()
    monkeypatch.chdir(folder)
    assert "systemctl enable --now '" in run("service").stdout
    verify = [installed("systemd-analyze"), "verify", shutil.copy("hanamikoji.service", tmp_path)]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0 and "hanamikoji" not in done.stderr, done.stderr


def test_a_report_has_the_checks_and_nothing_that_names_the_host(first_format, tmp_path):
    secrets = {"DISCORD_TOKEN": "t0ken", "DISCORD_CLIENT_SECRET": "s3cret", "WEB_HOST": "10.1.2.3"}
    secrets["PUBLIC_URL"] = f"http://localhost:{free_port()}"
    secrets["DATABASE_URL"] = f"sqlite:///{tmp_path}/data/hanamikoji.db"
    report = run("doctor", "--report", **secrets).stdout
    for fact in (__version__, "SHARD_COUNT=1", "Every match replays", "none yet", "Web table"):
        assert fact in report
    assert not [value for value in (*secrets.values(), str(tmp_path)) if value in report]


@pytest.mark.slow
async def test_the_table_works_behind_caddy_as_compose_starts_it(open_club, settings, http):
    outside, inside = free_port(), free_port()
    address = f"http://127.0.0.1:{outside}"
    shutil.copy(ROOT / "compose.yaml", "compose.yaml")
    Path(".env").write_text(f"PUBLIC_URL={address}/\nWEB_HOST=127.0.0.1\nWEB_PORT=9\n")
    resolve = [installed("docker-compose"), "-f", "compose.yaml", "--profile", "table", "config"]
    services = yaml.safe_load(await asyncio.to_thread(subprocess.check_output, resolve))["services"]
    bot, caddy = services["bot"]["environment"], services["caddy"]
    assert (bot["WEB_HOST"], f"bot:{bot['WEB_PORT']}") == ("0.0.0.0", caddy["environment"]["TABLE"])

    installed("caddy")
    env = (
        os.environ
        | caddy["environment"]
        | {"TABLE": f"127.0.0.1:{inside}", "HOME": str(Path.cwd())}
    )
    command = (word.replace("$$", "$") for word in caddy["command"])
    proxy = await asyncio.create_subprocess_exec(*command, env=env)
    try:
        await until(lambda: is_listening(outside) or proxy.returncode)
        behind = settings.model_copy(update={"public_url": address, "web_port": inside})
        async with open_club(behind) as club:
            await club.under_way()
            assert (await Tab.open(club, http, club.first.panel.link)).state["moves"]
    finally:
        proxy.terminate()
        await proxy.wait()


@pytest.mark.skipif(not os.environ.get("TEST_INSTALLS"), reason="downloads packages")
@pytest.mark.timeout(900)
async def test_an_installed_release_is_upgraded_in_the_middle_of_a_match(tmp_path):
    async def typed(line, folder=tmp_path / "club"):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "PYTHONPATH"))}
        shell = await asyncio.create_subprocess_shell(line, cwd=folder, env=env, stdout=-1)
        output, _ = await shell.communicate()
        assert shell.returncode == 0, line
        return output.decode()

    await typed(f"git clone -q '{ROOT}' origin && git clone -q origin club", tmp_path)
    await typed("git checkout -q -B main 97d687d", tmp_path / "origin")
    await typed("git fetch -q && git checkout -q -B main 97d687d && git branch -q -u origin/main")
    await typed(f"make -s .venv/running PYTHON='{sys.executable}'")
    await typed("git archive --prefix=old/ HEAD bot | tar x -C ..")
    ledger, folder = Ledger(), tmp_path / "club"
    async with StandIn(1, 0).serving() as discord:
        discord.limits.enabled = False
        bot = BotProcess(
            discord, folder, DATABASE_URL="sqlite:///data/hanamikoji.db", PYTHONPATH=""
        )
        bot.python = str(folder / ".venv/bin/python")
        pair = Pair(discord, 0, ledger, patience=5)
        async with bot:
            playing = asyncio.create_task(pair.play(period=0.3))
            await ledger.reaches(playing, moves=4)
            playing.cancel()
        assert not ledger.finished
        await typed(f"git pull -q '{ROOT}' HEAD", tmp_path / "origin")
        await typed("git pull -q && make -s install")
        async with bot:
            pair.starting = False
            await asyncio.wait_for(pair.play(period=0.05), 300)
    (record,) = (await typed(".venv/bin/hanamikoji export")).splitlines()
    assert ledger.finished == 1 and json.loads(record)["rounds"]
    (backup,) = folder.glob("data/backups/*format-0010*.db")
    old = f"DATABASE_URL='sqlite:///{backup}' '{bot.python}' -m bot.cli doctor"
    assert "is up to date" in await typed(old, tmp_path / "old")
