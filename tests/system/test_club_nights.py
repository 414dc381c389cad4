"""A series over many weeks, and a crowded arena, on the core alone."""

import json
import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from bot.app.caller import Caller
from bot.app.core import Core
from bot.engine.pieces import Rules
from bot.engine.record import read_record
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Pace, Status
from bot.tournaments import arena, course
from bot.tournaments.model import Format, Settlement, Stage
from bot.tournaments.use_cases import TournamentPlan
from tests.support.club_process import ORGANISER, JumpingClock
from tests.support.headless import HERE, make_a_move
from tests.support.samples import ROOT

pytestmark = pytest.mark.slow
BERLIN = ZoneInfo("Europe/Berlin")


class Process:
    def __init__(self, url, time):
        command = [sys.executable, "-m", "tests.support.club_process", url, str(time)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.child = subprocess.Popen(command, cwd=ROOT, text=True, **pipes)

    def send(self, *request):
        print(json.dumps(request), file=self.child.stdin, flush=True)

    def answer(self):
        for line in self.child.stdout:
            assert "error" not in line and "warning" not in line, line
            if line.startswith("answer "):
                return json.loads(line.removeprefix("answer "))
        raise AssertionError("the process has ended")

    def ask(self, *request):
        self.send(*request)
        return self.answer()

    def kill(self):
        self.child.kill()
        self.child.communicate()


def test_a_weekly_swiss_runs_eight_weeks_by_itself_on_two_processes(settings):
    """Both processes keep this server's timer, so they race for every event."""
    fridays = [
        (datetime(2027, 3, 5, 20, tzinfo=BERLIN) + timedelta(7 * n)).timestamp() for n in range(8)
    ]
    assert fridays[4] - fridays[3] == 7 * DAY - HOUR
    url, both = settings.database_url, []

    def restart(time):
        while both:
            both.pop().kill()
        for _ in range(2):
            both.append(Process(url, time))
            both[-1].ask("events")

    def until(time):
        for process in both:
            process.send("until", time)
        for process in both:
            process.answer()

    try:
        restart(fridays[0] - 2 * DAY)
        both[0].ask("create", "Friday 20:00", "Europe/Berlin")
        for week, start in enumerate(fridays):
            if week == 2:  # The sign-up is due in the middle of this outage.
                until(start - 3.5 * DAY)
                restart(start - 2.5 * DAY)
            until(start - DAY)
            both[week % 2].ask("join", [1, 2, 3, 4, 5])
            if week in (0, 4):
                restart(start - DAY)
            until(start - 10 * MINUTE)
            both[week % 2].ask("join", [1, 2, 3, 4])
            if week == 6:
                restart(start - 10 * MINUTE)
            until(start + 1)
            both[week % 2].ask("play")
        until(fridays[-1] + DAY)
        assert both[1].ask("events") == [[start, "finished", None] for start in fridays]
        table = both[0].ask("table")
    finally:
        while both:
            both.pop().kill()
    assert sorted((user_id, events) for _, user_id, _, events, _ in table) == [
        (n, 8) for n in range(1, 5)
    ]


async def test_an_arena_of_200_who_come_and_go_ends_as_its_records_say(settings):
    clock, rng, began = JumpingClock(1_800_000_000.0), Random(5), 1_800_000_000.0
    players = [Caller(user_id, HERE) for user_id in range(1, 201)]
    async with Core(settings, clock=clock, rng=Random(1)) as core:
        plan = TournamentPlan("Night", Format.ARENA, Rules.VEILED, Pace.QUICK, minutes=8)
        number = (await core.organising.create(ORGANISER, plan)).id
        for player in players[:150]:
            await core.organising.join(player, number)
        await core.organising.start(ORGANISER, number)
        await clock.run_until(core, clock.time)
        latecomers, asleep = players[150:], set(rng.sample(range(1, 201), 10))
        while running := await core.archive.latest(HERE.guild_id, Status.RUNNING, 200):
            for match in running:
                seen = await core.views.for_spectators(match.id)
                if seen.mover_id not in asleep and rng.random() < 0.01:
                    await core.referee.resign(match.id, seen.mover_id)
                elif seen.mover_id not in asleep:
                    await make_a_move(core, match.id)
            event = await core.director.state(number)
            if event.tournament.open:
                away = [Caller(e.user_id, HERE) for e in event.entrants if not e.playing]
                for player in [*latecomers[:2], *rng.sample(away, min(2, len(away)))]:
                    await core.organising.join(player, number)
                del latecomers[:2]
                one, other = (Caller(e.user_id, HERE) for e in rng.sample(event.playing, 2))
                await core.organising.pause(one, number)
                await core.organising.leave(other, number)
            await clock.run_until(core, clock.time + 7)
            event = await core.director.state(number)
            waits = [clock.time - e.free_since for e in arena.free(event) if event.tournament.open]
            assert len(waits) < 2 or min(waits) <= MINUTE
        records = [record async for record in core.archive.records()]
        cancelled = [m for m in await core.director.matches(number) if m.status is Status.CANCELLED]

    # Each result: when it was dealt, the winner if it scores, and the loser.
    results = [
        (match.id, None, match.player(match.quitter))
        for match in cancelled
        if match.moved_at < began + 8 * MINUTE
    ]
    for record in records:
        game, users = read_record(record), [int(user) for user in record["players"]]
        if datetime.fromisoformat(record["ended"]).timestamp() < began + 8 * MINUTE:
            winner = game.outcome.winner
            results.append(
                (record["match"], users[winner] if game.ply >= 8 else None, users[winner.other])
            )
    points, streaks = Counter(), Counter()
    for _, winner, loser in sorted(results):
        if winner:
            points[winner] += 4 if streaks[winner] >= 2 else 2
            streaks[winner] += 1
        streaks[loser] = 0
    assert event.tournament.stage is Stage.FINISHED and len(event.entrants) == 200
    assert (
        +Counter({event.seeded(line.seed).user_id: line.points for line in course.lines(event)})
        == points
    )
    kinds = Counter(pairing.how for pairing in event.pairings)
    assert min(kinds[how] for how in (Settlement.CUT_SHORT, Settlement.UNFINISHED)) > 10
    assert kinds[Settlement.PLAYED] > 150 and max(points.values()) >= 8
