"""A core whose clock jumps from timer to timer, and a process that runs one on a test's word."""

import asyncio
import json
import sys
from random import Random

from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.pieces import Rules
from bot.model.match import Pace, Status
from bot.runtime.settings import Settings
from bot.tournaments.model import Format, Repeat
from bot.tournaments.use_cases import TournamentPlan
from tests.support.headless import HERE, make_a_move

ORGANISER = Caller(9000, HERE, is_admin=True)


class JumpingClock:
    def __init__(self, time):
        self.time, self._sleepers = time, {}

    def now(self):
        return self.time

    async def sleep(self, seconds):
        woken, task = asyncio.get_running_loop().create_future(), asyncio.current_task()
        self._sleepers[task] = self.time + seconds, woken
        try:
            await woken
        finally:
            del self._sleepers[task]

    async def run_until(self, core, time):
        """Wakes each sleeper at its own time, once all other work is done."""
        while True:
            await asyncio.sleep(0)
            asleep = {task: one for task, one in self._sleepers.items() if not one[1].done()}
            if core.background._tasks - asleep.keys():
                await asyncio.sleep(0.001)
                continue
            when, woken = min(asleep.values(), key=lambda one: one[0], default=(time + 1, None))
            self.time = max(self.time, min(when, time))
            if when > time:
                return
            woken.set_result(None)


async def _create(core, starts, zone):
    await core.scheduling.set_zone(ORGANISER, zone)
    plan = TournamentPlan("Club", Format.SWISS, Rules.VEILED, Pace.QUICK, starts=starts)
    await core.organising.create(ORGANISER, plan._replace(repeat=Repeat.WEEKLY))


async def _join(core, players):
    for tournament in await core.director.in_server(HERE.guild_id):
        for user_id in players if tournament.open else ():
            await core.organising.join(Caller(user_id, HERE), tournament.id)


async def _play(core):
    while running := await core.archive.latest(HERE.guild_id, Status.RUNNING, 10):
        while await make_a_move(core, running[0].id):
            pass
        await core.clock.run_until(core, core.clock.time)


async def _events(core):
    found = reversed(await core.director.in_server(HERE.guild_id))
    return sorted((one.starts_at, one.stage, one.cancelled_for) for one in found)


async def _table(core):
    return await core.scheduling.table(ORGANISER, 1)


async def _until(core, time):
    await core.clock.run_until(core, time)


async def _serve(url, time):
    """Each line of input names a function above and its arguments, and gets a line in reply."""
    async with Core(Settings(database_url=url), clock=JumpingClock(time), rng=Random(1)) as core:
        while line := await asyncio.to_thread(sys.stdin.readline):
            name, *arguments = json.loads(line)
            answer = await globals()[f"_{name}"](core, *arguments)
            await core.clock.run_until(core, core.clock.time)
            print("answer", json.dumps(answer), flush=True)


if __name__ == "__main__":
    asyncio.run(_serve(sys.argv[1], float(sys.argv[2])))
