"""Playing the computer, hints and reviews, through commands and clicks."""

import subprocess
from unittest.mock import patch

import psutil
import pytest

from bot.ai import worker
from bot.engine.pieces import Seat
from bot.learning import puzzles
from bot.model.match import Status
from tests.support.club import queued
from tests.support.exercises import solve
from tests.support.samples import DECK
from tests.support.servers import until, workers


def has_numba(child):
    return any("llvmlite" in part.path for part in child.memory_maps())


async def sit_down(club, **options):
    club.dealer.decks = [DECK]
    await club.first.slash("challenge", opponent=club.computer, **options)


@pytest.mark.parametrize(("rules", "level"), [("veiled", "hard"), ("classic", None)])
@pytest.mark.slow
async def test_a_match_against_the_computer_starts_at_once_and_is_unrated(club, rules, level):
    await sit_down(club, rules=rules, **{"level": level} if level else {})
    assert f"The computer ({level or 'normal'})" in club.board
    while (await club.table()).match.status is Status.RUNNING:
        await club.first.move(club.rng)
        await club.thought()
    assert "wins with" in club.board and "Unrated" in club.board
    assert f"The computer ({level or 'normal'}):" in await club.first.slash("stats")
    assert "Nobody has a rating" in await club.first.slash("leaderboard")
    assert "1 match" in await club.first.slash("history", opponent=club.computer)

    review = await club.first.click(club.board, "Review")
    await club.thought()
    assert "chances.png" in review.files and "estimates" in review and "Better:" in review
    assert "Replay of match #1" in await club.first.press(review, "hk:replay:1:3")
    assert "for the match's players" in await club.onlooker.click(club.board, "Review")

    await club.first.click(club.board, "Rematch")
    await club.thought()
    assert (await club.table(2)).game.moves[0][0] is Seat.FIRST
    assert (await club.table(2)).match.seat_of(club.first.id) is Seat.SECOND


async def test_a_hint_is_ready_to_confirm_and_only_against_the_computer(club):
    await sit_down(club, level="easy")
    await club.first.click(club.first.panel, "Hint")
    await club.thought()
    assert "**Hint:** I suggest a " in club.first.panel and len(club.first.panel.moves) == 1
    await club.start()
    assert "Hint" not in club.first.panel.buttons
    forged = club.first.send_click(club.first.panel, "hk:hint:2:0")
    await club.env.settle()
    assert "Hints are for matches against the computer" in club.reply(forged)


@pytest.mark.slow
async def test_the_computer_resumes_after_a_crash_and_after_its_worker_dies(club):
    async def its_moves():
        await club.thought()
        return sum(seat is Seat.SECOND for seat, _ in (await club.table()).game.moves)

    await sit_down(club)
    await club.first.type("secret f")
    assert "thinking" in club.first.panel
    await club.restart(crash=True)
    for child in workers():
        child.kill()
    assert await its_moves() == 0
    await club.wait(25)
    assert await its_moves() == 1


@pytest.mark.slow
async def test_a_full_queue_makes_the_computer_wait_and_says_so_to_a_hint(club, monkeypatch):
    await sit_down(club)
    with monkeypatch.context() as full:
        full.setattr(worker, "MAX_QUEUE", 0)
        assert "too much to think about" in await club.first.click(club.first.panel, "Hint")
        await club.first.type("secret f")
        await club.wait(61)
    assert not club.alerts and (await club.table()).game.ply == 1
    await club.wait(20)
    await club.thought()
    assert (await club.table()).game.ply == 2


@pytest.mark.parametrize(
    "control",
    ["hk:play:11:0:secret f", pytest.param("hk:hint:11:0", marks=pytest.mark.slow)],
    ids=["move", "hint"],
)
@pytest.mark.slow
async def test_one_members_many_matches_neither_delay_nor_hurry_nor_shut_out_anothers(
    club, monkeypatch, control
):
    monkeypatch.setattr(worker, "MAX_QUEUE", 4)
    panels, answered = [], []
    for member in [club.first] * 10 + [club.second]:
        club.dealer.decks.append(DECK)
        await member.slash("challenge", level="hard")
        panels.append(member.panel)
    others, thinker = workers(), club.services.core.computer.worker
    await club.first.press(panels[0], "hk:play:1:0:secret f")
    await club.thought()
    (child,) = workers() - others
    child.suspend()  # So that the queue builds up, however fast the machine is.
    for number, panel in enumerate(panels[1:10], 2):
        await club.first.press(panel, f"hk:play:{number}:0:secret f")
    assert thinker.effort == 1
    await club.second.press(panels[10], control)
    assert queued(thinker) == 2, "one request of each member's, so the other's is next"
    club.services.core.referee.publisher.changes.add(lambda table: answered.append(table.match.id))
    child.resume()
    await club.thought()
    if "hint" in control:
        assert "**Hint:**" in panels[10] and sorted(answered) == [*range(2, 11)]
    else:
        assert 11 in answered[:3] and sorted(answered) == [*range(2, 12)]


@pytest.mark.slow
async def test_a_move_that_could_not_be_asked_for_is_asked_for_again(club, logged_errors):
    await sit_down(club, level="easy")
    with patch.object(subprocess, "Popen", side_effect=OSError("Too many open files")):
        await club.first.type("secret f")
    assert "could not be asked" in logged_errors.pop()
    await club.wait(25)
    await club.thought()
    assert (await club.table()).game.ply == 2


async def test_closing_ends_the_worker_and_starts_none_for_the_matches_in_line(club):
    others = workers()
    for number in (1, 2):
        await sit_down(club, level="easy")
        await club.first.press(club.first.panel, f"hk:play:{number}:0:secret f")
    with club.env._bot_scope():
        await club.services.close()
    await until(lambda: workers() <= others)


async def test_it_spends_less_as_its_queue_grows():
    thinker, efforts = worker.Worker(), []
    for _ in range(64):
        efforts.append(thinker.effort)
        thinker.hint(puzzles.puzzle(0).view)
    thinker.close()
    assert [efforts[queued] for queued in (0, 2, 11, 63)] == [1, 1, 0.25, 0.05]


@pytest.mark.slow
async def test_only_the_coach_loads_numba_and_idle_workers_leave(club):
    others = workers()
    await sit_down(club, level="normal")
    await club.first.type("secret f")
    await solve(club.second, await club.second.slash("puzzle"))
    assert [has_numba(child) for child in workers() - others] == [False]
    await club.first.click(club.first.panel, "Hint")
    await club.thought()
    assert sorted(has_numba(child) for child in workers() - others) == [False, True]
    await club.wait(worker.IDLE + 1)
    await until(lambda: workers() <= others)
    await club.first.move(club.rng)
    await club.thought()
    assert "Your turn" in club.first.panel or "Answer" in club.first.panel


@pytest.mark.slow
async def test_a_match_goes_on_when_its_worker_is_killed_and_the_host_is_told(club, caplog):
    others = workers()
    await sit_down(club, level="master")
    await club.first.type("secret f")
    assert "can take a minute" in club.first.panel
    (child,) = workers() - others
    child.kill()
    await club.thought()
    assert "code -9" in caplog.text and "memory ran out" in caplog.text
    assert "short of memory" in await club.second.slash("challenge", level="hard")
    await club.wait(25)
    await club.thought()
    assert (await club.table()).game.ply == 2
    await club.wait(worker.REST_AFTER_LOSS)
    await club.second.slash("challenge", level="hard")
    assert club.second.panels


@pytest.mark.slow
@pytest.mark.parametrize("freezes", [1, 2])
async def test_a_frozen_worker_is_replaced_and_the_computer_moves(
    club, caplog, monkeypatch, freezes
):
    frozen, start = [], worker.Process._started

    def start_frozen(process):
        """It freezes at once, since any later it might have answered already."""
        child, thread = start(process)
        if len(frozen) < freezes:
            frozen.append(psutil.Process(child.pid))
            frozen[-1].suspend()
        return child, thread

    monkeypatch.setattr(worker.Process, "_started", start_frozen)
    await sit_down(club, level="easy", pace="relaxed")
    await club.first.type("secret f")
    for _ in range(freezes):
        await club.wait(worker.STEP_LIMIT + 1)
    await until(lambda: workers().isdisjoint(frozen))
    await club.wait(25)
    await club.thought()
    assert (await club.table()).game.ply == 2 and caplog.text.count("froze") == freezes


@pytest.mark.slow
async def test_a_player_who_waits_for_the_coach_to_start_is_told_so(club):
    others = workers()
    await sit_down(club)
    await club.first.click(club.first.panel, "Hint")
    (child,) = workers() - others
    child.suspend()
    await club.wait(9)
    assert "can take a minute" in club.first.messages[-1]
    child.resume()
    await club.thought()
    assert "**Hint:**" in club.first.panel


async def test_without_numba_the_top_levels_and_the_coach_say_why_not(club, monkeypatch):
    monkeypatch.setattr(worker, "has_compiler", lambda: False)
    await club.restart()
    assert "need a compiler" in await club.first.slash("challenge", level="master")
    await sit_down(club, level="easy")
    assert "need a compiler" in await club.first.click(club.first.panel, "Hint")
    await club.first.type("secret f")
    await club.thought()
    assert (await club.table()).game.ply == 2
