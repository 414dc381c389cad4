"""Pairing and standings, which are pure."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.pieces import Rules
from bot.model.limits import DAY, HOUR
from bot.model.match import Pace
from bot.model.refusals import Refusal
from bot.tournaments import course, limits, schedules, standings
from bot.tournaments.model import (
    NOBODY,
    Format,
    Pairing,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)

WITH_ROUNDS = [format_ for format_ in Format if format_ is not Format.ARENA]


def played_out(format_, players, rng, leaving=0.0, rounds=None):
    event = TournamentState(
        Tournament(1, 1, 1, 1, "t", format_, Rules.VEILED, Pace.LIVE, 0, rounds=rounds)
    )
    for user in range(1, players + 1):
        event = course.joined(event, user)
    event = course.advanced(course.started(event, {u: -u for u in range(1, players + 1)}))
    while event.tournament.stage is Stage.RUNNING:
        for pairing in event.current:
            if not pairing.how:
                event = course.awarded(event, rng.choice(pairing.seeds))
        for entrant in event.playing:
            event = course.left(event, entrant.user_id) if rng.random() < leaving else event
        event = course.advanced(event)
    return event


def assert_sound(event):
    met = Counter(frozenset(p.seeds) for p in event.pairings if len(p.seeds) == 2)
    assert max(met.values()) == 1
    assert max(Counter((p.round, s) for p in event.pairings for s in p.seeds).values()) == 1
    assert all(p.how for p in event.pairings)
    if event.tournament.format is not Format.KNOCKOUT:
        assert max(Counter(p.seeds for p in event.pairings).values()) == 1, "a second bye"


def lopsidedness(event):
    games = [p for p in event.pairings if len(p.seeds) == 2]
    starts = Counter(p.first for p in games)
    starts.subtract(p.second for p in games)
    if event.tournament.format is Format.SWISS:  # The last two unbeaten meet, whatever their seats.
        starts[event.current[0].first] -= 1
        starts[event.current[0].second] += 1
    return max(map(abs, starts.values()))


@pytest.mark.slow
@pytest.mark.parametrize("format_", WITH_ROUNDS)
def test_every_size_is_played_to_its_end(format_):
    for players in range(2, limits.MAX_PLAYERS[format_] + 1):
        event = played_out(format_, players, Random(players))
        assert_sound(event)
        assert event.tournament.round == event.tournament.rounds
        games = sum(len(p.seeds) == 2 for p in event.pairings)
        if format_ is Format.KNOCKOUT:
            byes = sorted(p.first for p in event.pairings if p.how is Settlement.BYE)
            assert games == players - 1 and byes == list(range(1, len(byes) + 1))
            assert [entrant.place for entrant in event.entrants].count(1) == 1
        else:
            assert lopsidedness(event) <= (2 if format_ is Format.SWISS else 1), players
            assert format_ is Format.SWISS or games == players * (players - 1) // 2


@given(st.sampled_from(WITH_ROUNDS), st.integers(2, 20), st.integers(0, 999), st.integers(1, 9))
def test_random_withdrawals_never_break_a_tournament(format_, players, seed, rounds):
    assert_sound(played_out(format_, players, Random(seed), leaving=0.15, rounds=rounds))


@given(st.integers(2, 8), st.randoms(use_true_random=False))
def test_the_swiss_pairs_every_round_that_can_be_paired(players, rng):
    nodes = [*range(1, players + 1), *[NOBODY] * (players % 2)]
    met = [pair for pair in combinations(nodes, 2) if rng.random() < 0.5]

    def possible(rest):
        free = (b for b in rest[1:] if (rest[0], b) not in met)
        return not rest or any(possible([s for s in rest[1:] if s != b]) for b in free)

    found = schedules.swiss(
        nodes[:players], [Pairing(1, 0, *pair, Settlement.PLAYED, pair[0]) for pair in met]
    )
    assert (found is not None) == possible(nodes)
    assert not {frozenset(pair) for pair in found or ()} & set(map(frozenset, met))


@pytest.mark.parametrize("players", [8, 13, 24])
def test_the_swiss_pairs_as_closely_by_score_as_fides_dutch_system(players, tmp_path):
    dutch = pytest.importorskip("py4swiss.engines").DutchEngine
    parser = pytest.importorskip("py4swiss.trf").TrfParser
    event, seeds = played_out(Format.SWISS, players, Random(players)), range(1, players + 1)
    for number in range(1, event.tournament.round + 1):
        earlier = [p for p in event.pairings if p.round < number]
        games, rows = standings.games_of(seeds, earlier), ["XXR 9", "XXC white1"]
        points = {seed: standings.points(games, seed) for seed in seeds}
        for seed in seeds:
            results = "".join(
                f"  {p.other(seed):4} {'wb'[p.second == seed]} {int(p.winner == seed)}"
                if p.second
                else "  0000 - U"
                for p in earlier
                if seed in p.seeds
            )
            rows.append(
                f"001 {seed:4}      {'p':33} {3000 - seed:4}{'':28}"
                f"{points[seed]:4.1f} {seed:4}{results}"
            )
        (tmp_path / "t.trf").write_text("\n".join(rows))
        theirs = [
            (p.white, p.black) for p in dutch.generate_pairings(parser.parse(tmp_path / "t.trf"))
        ]
        ours = [(p.first, p.second) for p in event.pairings if p.round == number]
        gaps = [
            sum((points[a] - points[b]) ** 2 for a, b in pairs if b) for pairs in (ours, theirs)
        ]
        assert gaps[0] <= gaps[1]
        assert number > 1 or set(ours) == set(theirs)


def test_tie_breaks_agree_with_fides_exercises():
    """FIDE's "Exercises in tie-breaking" (2024): three players, and their opponents' totals."""
    games = {
        seed: [(NOBODY, total)]
        for seed, total in {
            4: 3.5,
            6: 3,
            7: 1.5,
            8: 2.5,
            9: 1.5,
            10: 1,
            11: 2.5,
            13: 1.5,
            15: 2,
            16: 3.5,
        }.items()
    }
    games[1] = [(9, 1), (13, 0.5), (2, 0.5), (15, 1), (4, 0.5)]
    games[2] = [(10, 1), (7, 1), (1, 0.5), (16, 1), (3, 0.5)]
    games[3] = [(11, 0.5), (6, 1), (8, 1), (4, 0.5), (2, 0.5)]
    assert [standings.buchholz(games, seed) for seed in (1, 2, 3)] == [12.5, 13, 15.5]
    assert [standings.sonneborn_berger(games, seed) for seed in (1, 2, 3)] == [8, 9.5, 10.5]


def test_in_a_league_the_tied_players_own_result_comes_first():
    wins = [(2, 1), (1, 3), (1, 4), (2, 4), (3, 2), (4, 3)]
    table = standings.table(
        Format.ROUND_ROBIN, range(1, 5), [Pairing(1, 0, *w, Settlement.PLAYED, w[0]) for w in wins]
    )
    assert [line.seed for line in table] == [2, 1, 4, 3]


@pytest.mark.parametrize(
    ("typed", "delay"),
    [
        ("2h", 2 * HOUR),
        ("In 3 Days", 3 * DAY),
        ("1h 30m", 5400),
        ("1,5 h", 5400),
        ("<t:1600:F>", 600),
    ],
)
def test_a_start_is_a_delay_or_a_timestamp(typed, delay):
    assert limits.start_and_zone(typed, 1000)[0] == 1000 + delay


@pytest.mark.parametrize(
    "typed", ["20:00", "tomorrow", "2", "-2h", "99 weeks", "<t:5>", "2 months"]
)
def test_any_other_start_is_refused(typed):
    with pytest.raises(Refusal):
        limits.start_and_zone(typed, 1000)[0]
