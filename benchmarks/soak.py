"""`make soak`: whether memory stays flat over many matches, or a long run of mixed mishaps."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.faults import lost_moves
from benchmarks.rig.players import Ledger, Pair
from benchmarks.rig.process import BotProcess
from benchmarks.rig.standin import StandIn
from benchmarks.time_limits import within

PAIRS = 20


async def soak(folder: Path, matches: int) -> dict[str, float]:
    ledger, readings = Ledger(), []
    async with StandIn(PAIRS, latency=0).serving() as discord, BotProcess(discord, folder) as bot:
        discord.limits.enabled = False
        pairs = [Pair(discord, number, ledger) for number in range(PAIRS)]
        playing = asyncio.gather(*(pair.play() for pair in pairs))
        for tenth in range(1, 11):
            await ledger.reaches(playing, finished=matches * tenth / 10)
            readings.append(bot.resident_kb / 1024)
            click.echo(f"{ledger.finished:6} matches  {readings[-1]:6.1f} MB resident")
        for pair in pairs:
            pair.starting = False
        await within(120, "finishing the last matches", playing)
    database = bot.database()
    lost = await lost_moves(database, ledger)
    await database.close()
    return {
        "matches": ledger.finished,
        "resident_mb": round(readings[-1], 1),
        "second_half_growth_mb": round(readings[-1] - readings[4], 1),
        "lost_moves": lost,
    }


@click.command()
@click.option("--matches", default=1000, show_default=True, type=click.IntRange(10))
@click.option("--mixed", "minutes", type=click.FloatRange(0), help="Run the stateful test so long.")
def main(matches: int, minutes: float | None = None) -> None:
    """Play whole matches by clicking, and print the bot's memory after each tenth."""
    if minutes is not None:
        test = "tests/system/test_stateful.py::test_they_hold_for_as_long_as_the_soak_lasts"
        command = [sys.executable, "-m", "pytest", "-qs", "--timeout=0", test]
        sys.exit(subprocess.call(command, env=os.environ | {"SOAK_MINUTES": str(minutes)}))
    with TemporaryDirectory(prefix="hanamikoji-soak-") as folder:
        click.echo(json.dumps(asyncio.run(soak(Path(folder), matches))))


if __name__ == "__main__":
    main()
