"""Playing the computer, hints and reviews, through commands and clicks."""

import pytest

from bot.ai import worker
from bot.engine.pieces import Seat
from bot.store.rows import Status
from tests.support.samples import DECK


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
    assert "Against the computer:" in await club.first.slash("stats")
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


async def test_the_computer_resumes_after_a_crash_and_after_its_worker_dies(club):
    async def its_moves():
        await club.thought()
        return sum(seat is Seat.SECOND for seat, _ in (await club.table()).game.moves)

    await sit_down(club)
    await club.first.type("secret f")
    assert "thinking" in club.first.panel
    await club.restart(crash=True)
    for process in club.services.computer.worker._pool._processes.values():
        process.kill()
    assert await its_moves() == 0
    await club.wait(25)
    assert await its_moves() == 1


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


def test_it_spends_less_as_its_queue_grows():
    thinker, efforts = worker.Worker(), []
    for thinker.queued in (0, 2, 11, 63):
        efforts.append(thinker.effort)
    assert efforts == [1, 1, 0.25, 0.05]
