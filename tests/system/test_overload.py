"""With more redraws than it can make, the bot sheds work and keeps moving."""

import asyncio
from types import SimpleNamespace

from bot.delivery import redraws
from bot.delivery.redraws import Priority, RedrawQueue
from bot.runtime.tasks import Background, SystemClock
from tests.support.samples import DECK


async def test_movers_come_first_and_within_a_rank_the_newest():
    door, order = RedrawQueue(), []

    async def redraw(name, rank):
        async with door.turn(rank):
            order.append(name)

    ranks = [
        Priority.BOARD,
        Priority.MOVER,
        Priority.PANEL,
        Priority.BOARD,
        Priority.MOVER,
        Priority.MOVER,
    ]
    tasks = [asyncio.create_task(redraw(*entry)) for entry in enumerate(ranks)]
    await asyncio.sleep(0)
    tasks[5].cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert order == [4, 1, 2, 3, 0]


async def test_a_board_that_has_waited_too_long_goes_before_all(monkeypatch):
    door, order, now = RedrawQueue(), [], [0]
    monkeypatch.setattr(redraws, "time", SimpleNamespace(perf_counter=lambda: now[0]))

    async def redraw(name, rank, since):
        now[0] = since
        async with door.turn(rank):
            order.append(name)

    await asyncio.gather(
        redraw("old panel", Priority.PANEL, 0),
        redraw("old board", Priority.BOARD, 0),
        redraw("board", Priority.BOARD, 30),
        redraw("mover", Priority.MOVER, 35),
    )
    assert order == ["old board", "mover", "old panel", "board"]


async def test_a_long_queue_that_stands_still_is_overload(monkeypatch):
    monkeypatch.setattr(redraws, "_AT_ONCE", 1)
    monkeypatch.setattr(redraws, "_LONG_WAIT", 0)
    door, release = RedrawQueue(), asyncio.Event()

    async def redraw():
        async with door.turn(Priority.BOARD):
            await release.wait()

    redrawing = asyncio.gather(*(redraw() for _ in range(60)))
    await asyncio.sleep(0.01)
    assert door.overloaded
    release.set()
    await redrawing
    assert not door.overloaded


async def test_a_long_queue_that_waits_only_for_the_loop_keeps_its_pictures(monkeypatch):
    monkeypatch.setattr(redraws, "_LONG_WAIT", 0)
    door = RedrawQueue()

    async def redraw():
        async with door.turn(Priority.BOARD):
            return door.overloaded

    assert not any(await asyncio.gather(*(redraw() for _ in range(500))))


async def test_what_was_simplified_is_redone_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(redraws, "_REDO_SIMPLIFIED_AFTER", 0)
    queue, crowds, done = set(), {}, asyncio.Event()

    async def draw(key):
        queue.add(key)
        await asyncio.sleep(0)
        crowds[key] = len(queue)
        queue.remove(key)
        if len(crowds) == 200:
            done.set()

    boards = redraws.Redraws("board", draw, SystemClock(), Background())
    for key in range(200):
        boards.again_later(key)
    await asyncio.wait_for(done.wait(), 30)
    assert max(crowds.values()) < 50


async def test_under_overload_words_come_first_and_pictures_follow(club, monkeypatch):
    await club.start(deck=DECK)
    with monkeypatch.context() as patch:
        patch.setattr(RedrawQueue, "overloaded", True)
        await club.first.press(club.first.panel, "hk:play:1:0:secret f")
    shown = club.board, club.first.panel, club.second.panel
    assert all("Blossom, 5 charm" in seen and not seen.files for seen in shown)
    await club.wait(31)
    assert all(seen.files for seen in shown)
