"""A database that release fd80330 wrote, through commands and clicks, opens whole and plays on.

The two dumps never change. Each holds:

    Matches 1 to 5     Finished. Match 3 is voided, and match 5 is on the shared ladder.
    Match 13           Running between `first` and `second`, with two moves made.
    Match 14           A waiting challenge from `onlooker` to `first`.
    Tournament 1       Winter Cup, a finished best-of-three knockout.
    Tournament 2       A Swiss for three in round 2 of 3, with byes, a result and match 12 running.
    Tournament 3       A round robin in sign-up, which `first` and `second` have joined.

There are also an ended season, a search in another server, a block, preferences, a lesson under
way and two solved puzzles. The control ids below are written as that release posted them.
"""

import re
from collections import Counter

import pytest

from bot.app.caller import Caller
from bot.model.match import Place, Status
from bot.tournaments.model import Settlement, Stage
from tests.compat.conftest import Release, press

SERVER = 1456074443980801000
THREAD = {"sqlite": 1456074888577024011, "postgres": 1456074884382720011}
"""Where the Swiss has its boards."""


@pytest.fixture
def release():
    return Release("0006", SERVER, THREAD)


async def move_and_resign(club, number):
    """Both move, so that the resignation counts. Returns the winner's id."""
    for _ in range(2):
        mover = await club.mover(number)
        await press(mover, f"hk:hand:{number}")
        await mover.move(club.rng)
    await mover.use(await press(mover, f"hk:resign:{number}"), "resign-yes")
    match = (await club.table(number)).match
    assert match.status is Status.FINISHED
    return match.player(match.winner)


@pytest.mark.sweep
async def test_the_match_the_challenge_and_the_search_go_on(upgraded):
    club = upgraded
    await club.first.press(await press(club.first, "hk:hand:13"), "hk:play:13:2:trade-off ab")
    assert (await club.table(13)).game.ply == 3
    await press(club.second, "hk:hand:13")
    await club.play_out(13)
    assert await club.status(13) is Status.FINISHED

    await press(club.first, "hk:accept:14")
    assert await club.status(14) is Status.RUNNING

    await club.admin.slash("find", rules="classic", pace="relaxed")
    match = (await club.table(15)).match
    assert {match.challenger_id, match.opponent_id} == {club.admin.id, club.far.second.id}


@pytest.mark.slow
async def test_the_swiss_goes_on_to_its_end_and_the_sign_up_starts(upgraded):
    club, event = upgraded, upgraded.services.core.director.state
    settled = {(p.round, p.seeds, p.how, p.winner) for p in (await event(2)).pairings if p.how}
    assert "#12" in await press(club.second, "hk:seat:2")
    wins = Counter([club.admin.id])
    for _ in range(2):
        (pairing,) = (p for p in (await event(2)).current if p.playing)
        wins[await move_and_resign(club, pairing.match_id)] += 1
    swiss = await event(2)
    assert swiss.tournament.stage is Stage.FINISHED
    assert settled < {(p.round, p.seeds, p.how, p.winner) for p in swiss.pairings}
    assert sorted(p.first for p in swiss.pairings if p.how is Settlement.BYE) == [1, 2, 3]
    played = sorted(sorted(p.seeds) for p in swiss.pairings if p.how is Settlement.PLAYED)
    assert played == [[1, 2], [1, 3], [2, 3]]
    assert {wins[e.user_id] for e in swiss.entrants if e.place == 1} == {max(wins.values())}

    await press(club.onlooker, "hk:enter:3")
    await club.admin.slash("tournament start", name="Spring League")
    league = await event(3)
    assert league.tournament.stage is Stage.RUNNING
    assert {e.user_id for e in league.playing} == {club.first.id, club.second.id, club.onlooker.id}


@pytest.mark.slow
async def test_titles_the_season_and_each_players_own_progress_are_kept(upgraded):
    club = upgraded
    for member, titles in [
        (club.first, {(1, "Winter Cup", None), (1, None, 1)}),
        (club.second, {(3, "Winter Cup", None), (2, None, 1)}),
        (club.onlooker, {(2, "Winter Cup", None)}),
    ]:
        stats = await club.services.core.results.stats(
            Caller(member.id, Place(SERVER, None)), member.id
        )
        assert {(title.place, title.tournament, title.season) for title in stats.titles} == titles
        assert "Winter Cup" in await member.slash("stats")
    final_ladder = await press(club.admin, "hk:leaders:1:1")
    assert re.findall(r"<@\d+>", final_ladder.text) == [club.first.mention, club.second.mention]

    assert "2 days" in await club.first.slash("puzzle")

    player, lesson = club.services.core.directory.player, await club.onlooker.slash("learn")
    assert "hk:play:lesson:4:take g" in str(lesson.parts)
    await club.onlooker.press(lesson, "hk:play:lesson:4:take c")
    assert (await player(club.onlooker.id)).lesson_step == 5

    first, second = await player(club.first.id), await player(club.second.id)
    assert (first.colour, first.blocked) == ("blue", (club.admin.id,))
    assert second.text_mode and second.pings_by_dm
    assert (await player(club.far.first.id)).language == "ja"
