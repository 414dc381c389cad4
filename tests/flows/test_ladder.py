"""Ratings, history, statistics and replays."""

import json
import re

import pytest

from benchmarks.seeding import seed_finished
from bot.engine.record import read_record
from bot.ladder import store as ladder_store
from tests.support.samples import DECK, conformance


async def standings(club, *members):
    async with club.services.core.database.read() as connection:
        found = [
            await ladder_store.standing(connection, club.guild.id, member.id) for member in members
        ]
    return [
        (s.mu, s.sigma, s.wins, s.losses, s.streak, s.best_streak, s.by_resignation) for s in found
    ]


async def test_the_final_board_shows_the_rating_change_and_it_counts_once(club):
    await club.start(deck=DECK)
    await club.play_out(moves=3)
    question = await club.second.slash("resign")
    for _ in range(2):
        club.second.send_click(question, "hk:resign-yes:1:1")
    await club.env.settle()
    await club.restart(crash=True)
    assert f"{club.first.mention} 1579 (+79) · {club.second.mention} 1421 (-79)" in club.board
    assert "1 won, 0 lost" in await club.first.slash("stats")


async def test_stats_and_the_leaderboard(club):
    first, second, third = club.first, club.second, club.onlooker
    for winner, loser in [(first, second), (first, second), (first, third), (second, first)]:
        await club.quick_win(winner, loser)
    stats = await third.slash("stats", player=first)
    assert "3 won, 1 lost (75%)" in stats and "1 loss · best 3 wins" in stats
    assert "3 by resignation" in stats and f"Against {second.mention}: 2 won, 1 lost" in stats
    assert stats.files["rating.png"].startswith(b"\x89PNG")
    board = await third.slash("leaderboard")
    ratings = [int(rating) for rating in re.findall(r"\*\*(\d{4})\?\*\*", board.text)]
    assert len(ratings) == 3 and ratings == sorted(ratings, reverse=True)
    assert "provisional" in board and "you are number 3" in board
    assert "1 match ·" in await first.slash("history", opponent=third)


@pytest.mark.slow
async def test_voiding_leaves_ratings_as_if_the_match_had_not_been_played(club):
    def members(place):
        return [place.first, place.second, place.onlooker, place.admin]

    control = club.elsewhere()
    pairs = [(0, 1), (1, 0), (1, 2), (2, 3), (0, 3)]
    for place, played in ((club, pairs), (control, pairs[:1] + pairs[2:])):
        for winner, loser in played:
            await place.quick_win(members(place)[winner], members(place)[loser])
    assert await standings(club, *members(club)) != await standings(control, *members(control))
    await club.admin.click(await club.admin.slash("settings", match="#2"), "Yes, void it")
    assert await standings(club, *members(club)) == await standings(control, *members(control))
    histories = [await place.first.slash("history") for place in (club, control)]
    assert len({tuple(re.findall(r"rating [+-]\d+", seen.text)) for seen in histories}) == 1
    assert "An admin voided this match" in club.public[1]
    assert "was voided" in await club.first.slash("replay", match="2")
    assert "1 match ·" in await club.first.slash("history", opponent=club.second)


@pytest.mark.slow
async def test_every_list_fits_with_10000_matches_1000_players_and_strange_names(club):
    odd = club.join("@everyone **`||‮𒐫𒐫𒐫𒐫 <@1> =SUM(A1)", nick="# _" * 10)
    players = [odd.id, *range(2**63 - 999, 2**63)]
    await seed_finished(
        club.services.core.database, club.guild.id, players, 10_000, with_moves=10_000
    )
    history = await odd.slash("history")
    first_page, numbers = history.text, re.findall(r"-# #(\d+)", history.text)
    for _ in range(3):
        await odd.click(history, "Older")
        numbers += re.findall(r"-# #(\d+)", history.text)
    assert len(set(numbers)) == 40 and numbers == sorted(numbers, key=int, reverse=True)
    for _ in range(3):
        await odd.click(history, "Newer")
    assert history.text == first_page
    assert "Replay of match" in await odd.select(history, [numbers[0]])
    leaders = await odd.slash("leaderboard")
    await odd.click(leaders, "Next")
    assert "1,000 players · page 2 of 100" in leaders and "**11.**" in leaders
    assert "Head to head" in await odd.slash("stats")
    assert len(await odd.suggest("replay", "match")) == 25
    assert "Your preferences" in await odd.click(await odd.slash("privacy"), "Export my data")
    assert not any("everyone" in seen for seen in club.messages)


@pytest.mark.slow
async def test_a_replay_steps_through_moves_and_rounds_with_every_card_shown(club):
    record = conformance()[0][0]
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start(rules="classic")
    for move in (move for round_ in record["rounds"] for move in round_["moves"]):
        await (await club.mover()).type(move)
    await club.onlooker.select(await club.onlooker.slash("preferences"), ["text"])
    replay = await club.onlooker.slash("replay", match=" match #1 ")
    assert "round 1 · the deal" in replay and "Removed: Shamisen." in replay
    assert f"{club.second.mention}’s hand: Flute, Fan, Parasol, Shamisen, Tea and Blossom" in replay
    for _ in range(3):
        await club.onlooker.click(replay, "Next move")
    assert f"{club.second.mention} played a Secret of Fan" in replay
    await club.onlooker.click(replay, "Next round")
    assert "Round 2 is dealt" in replay
    await club.onlooker.click(replay, "Back")
    assert "Round 1 scoring" in replay
    for label in ("Next round", "Next round", "To the end"):
        await club.onlooker.click(replay, label)
    assert "wins with" in replay and replay.buttons["Next move"]["disabled"]
    file = (await club.onlooker.click(replay, "Record file")).files["hanamikoji-1.json"]
    assert read_record(json.loads(file)) == read_record(record)


async def test_replay_explains_what_it_cannot_show(club):
    for typed, reply in [
        ("7", "no match #7"),
        ("<@1>", "is not a match number"),
        ("9" * 30, "not a match"),
    ]:
        assert reply in await club.first.slash("replay", match=typed)
