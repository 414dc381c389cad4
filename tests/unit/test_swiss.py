"""FIDE's rules for a Swiss (C.04, C.07), held against random fields and worked examples."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.tournaments import course, schedules, standings
from bot.tournaments.model import (
    NOBODY,
    Format,
    Pairing,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)


def rounds_of(players, rounds, rng, mishaps):
    """Yields the event as each round is paired, and then as it ends."""
    cup = Tournament(1, 1, 1, 1, "t", Format.SWISS, Rules.VEILED, Pace.LIVE, 0, rounds=rounds)
    event = TournamentState(cup)
    for user in range(1, players + 1):
        event = course.joined(event, user)
    event = course.advanced(course.started(event, {user: -user for user in range(1, players + 1)}))
    while event.tournament.stage is Stage.RUNNING:
        yield event
        for pairing in (pairing for pairing in event.current if not pairing.how):
            absent = rng.random() < mishaps
            winner = rng.choice([*pairing.seeds, *[NOBODY] * absent])
            how = Settlement.NO_SHOW if absent else Settlement.PLAYED
            event = event.with_pairing(pairing._replace(how=how, winner=winner))
        for entrant in event.playing:
            event = course.left(event, entrant.user_id) if rng.random() < mishaps / 2 else event
        while course.may_join(event) and rng.random() < 2 * mishaps:
            event = course.joined(event, rng.randint(1, len(event.entrants) + 3))
        event = course.advanced(event)
    yield event


def games(pairings):
    return [p for p in pairings if len(p.seeds) == 2 and p.how in (None, Settlement.PLAYED)]


def seats(pairings, seed):
    return "".join("FS"[p.second == seed] for p in games(pairings) if seed in p.seeds)


def balanced(history):
    return abs(history.count("F") - history.count("S")) <= 2 and history[-3:] not in ("FFF", "SSS")


def legal_rounds(seeds, earlier):
    """Every way to pair the seeds with no repeat and no second free point, by brute force."""
    met = {frozenset(p.seeds) for p in games(earlier)}
    met |= {frozenset((p.winner, NOBODY)) for p in earlier if p not in games(earlier)}

    def ways(rest):
        if not rest:
            yield []
        for other in (other for other in rest[1:] if frozenset((rest[0], other)) not in met):
            for way in ways([seed for seed in rest[1:] if seed != other]):
                yield [(rest[0], other), *way]

    return ways([*seeds, *[NOBODY] * (len(seeds) % 2)])


def can_be_balanced(way, earlier):
    def fits(first, second):
        return balanced(seats(earlier, first) + "F") and balanced(seats(earlier, second) + "S")

    return all(other == NOBODY or fits(one, other) or fits(other, one) for one, other in way)


def check_round(event):
    tournament, now = event.tournament, event.current
    earlier = [p for p in event.pairings if p.round < tournament.round]
    seeds = sorted(entrant.seed for entrant in event.playing)
    assert sorted(seed for pairing in now for seed in pairing.seeds) == seeds
    assert max(Counter(frozenset(p.seeds) for p in games(event.pairings)).values()) == 1
    byes = [pairing.first for pairing in now if pairing.how is Settlement.BYE]
    assert len(byes) == len(seeds) % 2
    assert not {p.winner for p in earlier if p not in games(earlier)} & set(byes)
    # In a field this roomy, no round is chosen for the sake of a later one.
    if len(seeds) < 2 * tournament.rounds or not all(balanced(seats(earlier, s)) for s in seeds):
        return
    scores = Counter(pairing.winner for pairing in earlier)
    leaders = sum(scores[seed] == tournament.round - 1 for seed in seeds)
    if earlier and (leaders - 1).bit_length() == tournament.rounds - tournament.round + 1:
        return  # Bringing the unbeaten together comes before seats.
    fair = (way for way in legal_rounds(seeds, earlier) if can_be_balanced(way, earlier))
    if not all(balanced(seats(event.pairings, seed)) for seed in seeds):
        assert not any(fair), "the seats could have been balanced"
    elif byes and len(seeds) < 10:
        points = Counter(pairing.winner for pairing in earlier)
        resting = (one for way in fair for one, other in way if other == NOBODY)
        assert points[byes[0]] == min(points[seed] for seed in resting)


@pytest.mark.parametrize("fields", [300, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_random_fields_with_latecomers_and_withdrawals_keep_the_rules(fields):
    early = 0
    for seed in range(fields):
        rng = Random(seed)
        players, rounds = rng.randint(2, 24), rng.choice([None, rng.randint(1, 9)])
        *paired, final = rounds_of(players, rounds, rng, mishaps=0.1)
        for event in paired:
            check_round(event)
        if final.tournament.round < final.tournament.rounds:
            early += 1
            left = [entrant.seed for entrant in final.playing]
            assert len(left) < 2 or not any(legal_rounds(left, final.pairings)), seed
    assert 0 < early < fields / 10


@pytest.mark.parametrize("players", range(3, 11))
def test_a_field_that_stays_plays_every_round_that_it_was_promised(players):
    for seed in range(8):
        *_, final = rounds_of(players, 15, Random(seed), mishaps=0)
        assert final.tournament.round == players - 1 + players % 2


def endings(event):
    """Yields the event's end for every way that its matches can go."""
    if not event.tournament.open:
        yield event
        return
    matches = [pairing for pairing in event.current if not pairing.how]
    for winners in product(*(pairing.seeds for pairing in matches)):
        played = event
        for pairing, winner in zip(matches, winners, strict=True):
            played = played.with_pairing(pairing._replace(how=Settlement.PLAYED, winner=winner))
        yield from endings(course.advanced(played))


def unbeaten(event):
    return sum(line.points == event.tournament.round for line in course.lines(event))


@pytest.mark.parametrize("players", range(2, 8))
def test_by_default_no_results_leave_two_players_unbeaten(players):
    assert max(map(unbeaten, endings(next(rounds_of(players, None, Random(0), 0))))) == 1


@pytest.mark.slow
def test_nor_do_random_results_in_larger_fields():
    for seed in range(400):
        *_, final = rounds_of(8 + seed % 33, None, Random(seed), mishaps=0)
        assert unbeaten(final) <= 1, seed


def test_a_forfeit_is_no_meeting_and_no_start_and_rules_out_a_bye():
    forfeit = Pairing(1, 0, 1, 2, Settlement.NO_SHOW, 1)
    assert schedules.swiss([1, 2], [forfeit]) == [(1, 2)]
    played = [Pairing(1, 1, 4, 5, Settlement.PLAYED, 4), Pairing(2, 0, 4, 1, Settlement.PLAYED, 4)]
    played += [Pairing(2, 1, 5, 3, Settlement.PLAYED, 5), Pairing(3, 0, 5, 6, Settlement.PLAYED, 5)]
    assert schedules.swiss([1, 4, 5], [forfeit, *played]) == [(1, 5), (4, NOBODY)]


def test_a_latecomer_does_not_get_the_bye_from_someone_who_has_played():
    first_round = [
        Pairing(1, 0, 1, 3, Settlement.PLAYED, 1),
        Pairing(1, 1, 4, 2, Settlement.PLAYED, 2),
    ]
    assert schedules.swiss([1, 2, 3, 4, 5], first_round)[-1] == (4, NOBODY)


def test_unplayed_rounds_count_in_buchholz_as_article_16_says():
    """4 withdraws after round 1, 5 joins for round 3, and 2 misses round 2."""
    pairings = [
        *(Pairing(1, 0, 1, 4, Settlement.PLAYED, 1), Pairing(1, 1, 2, 3, Settlement.PLAYED, 2)),
        *(Pairing(2, 0, 2, 1, Settlement.NO_SHOW, 1), Pairing(2, 1, 3, NOBODY, Settlement.BYE, 3)),
        *(Pairing(3, 0, 3, 1, Settlement.PLAYED, 1), Pairing(3, 1, 5, 2, Settlement.PLAYED, 5)),
    ]
    table = standings.table(Format.SWISS, range(1, 6), pairings)
    assert {line.seed: (line.points, *line.tie_breaks) for line in table} == {
        1: (3, 1 + 1 + 1),  # 4's two draws; the forfeit, up to 2's score; 3.
        2: (1, 1 + 1 + 1),  # 3; the forfeit, as their own score; 5, whose missed rounds are 0.
        3: (1, 1 + 1 + 3),  # 2; the bye, as their own score; 1.
        4: (0, 3 + 0 + 0),
        5: (1, 1 + 1 + 1),
    }
    winning = [
        Pairing(
            n, 0, 1, NOBODY if n == 1 else n, Settlement.BYE if n == 1 else Settlement.PLAYED, 1
        )
        for n in (1, 2)
    ]
    (leader, _) = standings.table(Format.SWISS, (1, 2), winning)
    assert leader.tie_breaks == (1,), "a bye is worth at most half the rounds"
