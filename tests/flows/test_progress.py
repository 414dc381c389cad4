"""Accuracy, the record against each level, practice, and a newcomer's first puzzles."""

import json
import re
from random import Random

import pytest

from bot.ai import player
from bot.ai.levels import Choice, Decision, Level, accuracy
from bot.engine.moves import Gift
from bot.engine.notation import write_move
from bot.engine.view import legal_moves
from bot.learning.progress import Form
from bot.model.match import Status


def test_accuracy_falls_with_the_chance_given_away():
    def after(*costs):
        return accuracy([Choice(0, Decision.GIFT, 0.6, 0.6 - cost) for cost in costs])

    assert [after(0), after(-0.01), after(0.02), after(0, 0.04)] == pytest.approx(
        [100, 100, 50, 62.5]
    )


def test_noise_is_no_weakness_and_few_matches_tell_none():
    def form(seed, matches, gift=0.0):
        rng = Random(seed)

        def choice(kind):
            return Choice(0, kind, 1, 1 - rng.expovariate(30) - gift * (kind is Decision.GIFT))

        return Form({n: [choice(kind) for kind in [*Decision] * 2] for n in range(matches)}, [])

    assert {form(seed, 20).weakness for seed in range(50)} == {None}
    assert form(1, 3, gift=0.1).weakness is None
    assert form(1, 10, gift=0.1).weakness is Decision.GIFT


async def play(club, choose):
    number = await club.start()
    while (state := await club.table(number)).match.status is Status.RUNNING:
        mover = await club.mover(number)
        await mover.type(write_move(choose(mover, state.game.view(state.game.mover))))


async def judged_stats(club, member):
    page = await member.slash("stats")
    while "Working out" in page:
        await club.thought()
    return page


@pytest.mark.slow
async def test_stats_names_a_planted_weakness_to_its_player_alone(club):
    def choose(member, view):
        move = player.choose(view, Level.HARD, view.ply, effort=0.1)
        if member is club.first and isinstance(move, Gift):
            return club.rng.choice([m for m in legal_moves(view) if isinstance(m, Gift)])
        return move

    for _ in range(14):
        await play(club, choose)
    mine, theirs = [await judged_stats(club, member) for member in (club.first, club.second)]
    assert "costs you most:** offering a Gift" in mine and "accuracy.png" in mine.files
    assert "over your last 14 matches" in theirs and "costs you most" not in theirs
    await club.wait(6)
    assert not club.services.core.computer.worker._strong._process.is_up

    await club.first.click(mine, "Share")
    for shown in (club.public[-1], await club.second.slash("stats", player=club.first)):
        assert "Record of" in shown and "ccuracy" not in shown.text + str(shown.alt)

    exercise = await club.first.click(mine, "Practise that")
    heading = exercise.text.split("as you saw it")[0]
    assert "Find a better move" in exercise
    for card in list(exercise.cards):
        if not exercise.moves:
            await club.first.tap(exercise, card)
    await club.first.click(exercise, exercise.moves[0])
    await club.thought()
    await club.first.click(exercise, "Another like it")
    assert "Find a better move" in exercise and heading not in exercise

    privacy = await club.first.slash("privacy")
    export = await club.first.use(privacy, "export:everywhere")
    assert len(json.loads(export.files["hanamikoji-preferences.json"])["accuracy"]) == 14
    await club.first.use(await club.first.use(privacy, "erase"), "erase-yes:everywhere")
    async with club.services.core.database.read() as connection:
        kept = await connection.exec_driver_sql("SELECT DISTINCT user_id FROM choices")
        assert kept.scalars().all() == [club.second.id]


async def lose(club, level):
    """Returns the result's panel."""
    await club.first.slash("challenge", opponent=club.computer, level=level)
    for _ in range(2):
        await club.thought()
        await club.first.move(club.rng)
    await club.thought()
    await club.first.click(await club.first.slash("resign"), "Yes, resign")
    return club.first.panel


async def test_a_run_of_losses_offers_an_easier_level_and_each_has_its_record(club):
    offered = ["Try level: easy" in (await lose(club, "normal")).buttons for _ in range(3)]
    assert offered == [False, False, True]
    await club.first.click(club.first.panel, "Try level: easy")
    assert (await club.table(4)).match.level == "easy"
    await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, void it")
    stats = await club.second.slash("stats", player=club.first)
    assert re.search(r"normal\S* 0 won, 2 lost", stats.text) and "easy" not in stats


async def test_a_learners_first_puzzles_are_easy_and_veiled_and_can_be_skipped(club):
    await club.first.click(await club.first.slash("learn"), "Next")
    page = await club.first.slash("puzzle")
    assert re.search("ifficulty 1 of 7", page.text) and "eiled" in page
    await club.first.click(page, "Skip to today’s")
    assert page.text == (await club.second.slash("puzzle")).text
