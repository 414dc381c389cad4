"""A ruling and its Undo leave an event, and all that follows, as if neither had happened.

Each random event forks: one copy gets a ruling and its Undo, and the other neither. Both then
meet the same fate, and are compared at every step.
"""

from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import replace
from random import Random

import pytest

from bot.engine.game import Game
from bot.engine.pieces import Rules, Seat, shuffled
from bot.engine.view import legal_moves
from bot.model.match import Ending, Match, Pace, Status
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.tournaments import course, rulings, timetable
from bot.tournaments.model import Format, Tournament, TournamentState
from bot.tournaments.rulings import Action, Ruling


def games_by_length():
    game = Game.start(Rules.VEILED, shuffled(Random(1)))
    for _ in range(9):
        yield game
        game = game.play(game.mover, legal_moves(game.view(game.mover))[0])


GAMES = list(games_by_length())
USERS = range(1, 11)


class World:
    """An event and its running matches, kept in step as the director keeps them."""

    def __init__(self, format_, rng):
        options = {
            Format.SWISS: {"rounds": rng.choice([None, 4, 5])},
            Format.KNOCKOUT: {"best_of": rng.choice([1, 3])},
            Format.ARENA: {"minutes": 30},
        }.get(format_, {})
        cup = Tournament(1, 1, 1, 1, "Cup", format_, Rules.VEILED, Pace.QUICK, 0, **options)
        self.event, self.now = TournamentState(cup), 1.0
        self.dealt, self.running, self.table, self.finished = 0, {}, {}, []
        for user in rng.sample(USERS, rng.randint(2, 8)):
            self.event = course.joined(self.event, user)

    def copy(self):
        other = copy(self)
        other.running, other.table = dict(self.running), dict(self.table)
        other.finished = list(self.finished)
        return other

    def settle(self):
        wanted = {
            p.match_id for p in self.event.current if not p.how and self.event.tournament.open
        }
        for number in self.running.keys() - wanted:
            self.end(number, Status.CANCELLED, Ending.ORGANISER)
        self.event = timetable.caught_up(self.event, {}, self.now)
        for pairing in self.event.current if self.event.tournament.open else ():
            if not pairing.how and not pairing.playing:
                self.dealt += 1
                self.running[self.dealt] = 0
                self.event = course.dealt(self.event, pairing, self.dealt)
                self.table[self.dealt] = self.match_of(pairing)

    def match_of(self, pairing):
        first, second = (self.event.seeded(seed).user_id for seed in pairing.seeds)
        match = Match(self.dealt, 1, 1, first, second, Seat.FIRST, Rules.VEILED, Pace.QUICK, 0, 0)
        return replace(match, tournament_id=1, tournament_round=pairing.round)

    def end(self, number, status, ending, moves=0, **facts):
        match = replace(self.table[number], status=status, ending=ending, **facts)
        del self.running[number]
        self.event = course.match_ended(self.event, MatchState(match, GAMES[moves]))
        self.finished += [match] * (status is Status.FINISHED)

    def match_for(self, user):
        pairing = self.event.pairing_of(user)
        return pairing.match_id if pairing and pairing.match_id in self.running else None

    def happen(self, kind, user, chance):
        """Have a player do something, or an admin void their last match."""
        number = self.match_for(user)
        with suppress(Refusal):
            if kind in ("joined", "left", "paused"):
                self.event = getattr(course, kind)(self.event, user)
            elif kind == "wins" and number:
                seat = self.table[number].seat_of(user)
                self.end(number, Status.FINISHED, Ending.RESIGNATION, 8, winner=seat)
            elif kind == "misses" and number:
                moves = int(self.table[number].seat_of(user) is Seat.SECOND)
                self.end(number, Status.CANCELLED, Ending.TIMEOUT, moves, quitter=Seat(moves))
            elif kind == "opens" and number:
                came = {"seen_in": self.table[number].tournament_round, "opened": number}
                self.event = self.event.with_entrant(self.event.entrant(user)._replace(**came))
            elif kind == "void" and (theirs := [m for m in self.finished if user in m.people]):
                self.finished.remove(theirs[-1])
                voided = MatchState(replace(theirs[-1], status=Status.VOIDED), GAMES[8])
                self.event = course.match_ended(self.event, voided)
            elif kind == "time":
                self.now += 300 * chance
            elif kind in (Action.AWARD, Action.REMOVE):
                self.rule(self.ruling(kind, user, chance))
        self.settle()

    def ruling(self, action, user, chance):
        round_ = max(1, self.event.tournament.round - int(3 * chance**2))
        return Ruling(action, user, round_ if action is Action.AWARD else 0)

    def rule(self, ruling):
        """Apply a ruling, and return its Undo."""
        before, undo = self.event, None
        if ruling == "start":
            undo = Ruling(Action.UNDO_START, round=before.tournament.rounds or 0)
            self.event = timetable.started(before, {user: user % 3 for user in USERS}, self.now)
        elif ruling == "cancel":
            undo, self.event = Ruling(Action.RESUME), course.cancelled(before)
        else:
            undo = ruling.undoing
            self.event = rulings.ruled(before, ruling, self.running, self.now).after
        record = rulings.undo_record(before, self.event)
        self.settle()
        return undo, record

    def undo(self, undo, record):
        self.event = rulings.ruled(self.event, undo, self.running, self.now, record).after
        self.settle()

    def deal_afresh(self, numbers):
        """Stop some matches, as the one thing that an Undo cannot take back."""
        for pairing in (p for p in self.event.pairings if p.match_id in numbers):
            self.event = self.event.with_pairing(pairing._replace(playing=False))
            del self.running[pairing.match_id]
        self.settle()

    def facts(self):
        """Return the whole state, less the numbers of matches."""
        event = self.event
        latest = {p.match_id for p in event.current if p.playing}
        return (
            event.tournament,
            [e._replace(opened=e.opened in latest) for e in event.entrants],
            [pairing._replace(match_id=None) for pairing in event.pairings],
        )


FATE = {"wins": 10, "misses": 7, "opens": 4, "joined": 2, "left": 1, "paused": 1, "void": 1}
FATE |= {"time": 2, Action.AWARD: 2, Action.REMOVE: 0.3}


def fate(rng, steps, kinds=FATE):
    drawn = rng.choices(list(kinds), [FATE[kind] for kind in kinds], k=steps)
    return [(kind, rng.choice(USERS), rng.random()) for kind in drawn]


def forked(format_, seed):
    """Return an event before and after a random ruling, the Undo, and the source of chance."""
    rng = Random(seed)
    world = World(format_, rng)
    if rng.random() < 0.9:
        world.rule("start")
    for step in fate(rng, rng.randint(0, 70)):
        world.happen(*step)
    for _ in range(30):
        action = rng.choice([*[Action.AWARD] * 6, Action.REMOVE, Action.REMOVE, "start", "cancel"])
        ruling = (
            world.ruling(action, rng.choice(USERS), rng.random())
            if action in tuple(Action)
            else action
        )
        with suppress(Refusal):
            ruled = world.copy()
            return world, ruled, ruled.rule(ruling), rng
    return None


def assert_same_from_now_on(plain, ruled, rng, seed):
    plain.deal_afresh(plain.running.keys() - ruled.running.keys())
    for step in [*fate(rng, 25), ("time", 0, 10)]:
        assert ruled.facts() == plain.facts(), seed
        for world in (plain, ruled):
            world.happen(*step)
    assert ruled.facts() == plain.facts(), seed


@pytest.mark.parametrize("events", [120, pytest.param(1500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("format_", Format)
def test_a_ruling_and_its_undo_change_nothing_that_follows(format_, events):
    undone = Counter()
    for seed in range(events):
        if fork := forked(format_, seed):
            plain, ruled, undo, rng = fork
            ruled.undo(*undo)
            undone[undo[0].action] += 1
            assert_same_from_now_on(plain, ruled, rng, seed)
    assert len(undone) == (3 if format_ is Format.ARENA else 4)


@pytest.mark.parametrize("events", [120, pytest.param(1500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("format_", [format_ for format_ in Format if format_ is not Format.ARENA])
def test_an_undo_keeps_what_happened_meanwhile_and_drops_what_the_ruling_led_to(format_, events):
    """Matches that the ruling left alone go on. Those that it dealt are opened, or missed."""
    compared = 0
    for seed in range(events):
        if not (fork := forked(format_, seed)):
            continue
        plain, ruled, undo, rng = fork
        shared, touched = plain.running.keys() & ruled.running.keys(), set()
        plain.deal_afresh(plain.running.keys() - shared)
        for kind, user, chance in fate(rng, 8, ["wins", "misses", "opens"]):
            number = ruled.match_for(user)
            if kind == "misses" and number in shared and number == plain.match_for(undo[0].user_id):
                continue  # An Undo does not withdraw someone for a miss that was their first.
            if number in shared:
                plain.happen(kind, user, chance)
                ruled.happen(kind, user, chance)
            elif number and kind != "wins":
                touched.add(ruled.event.pairing_of(user).meeting)
                ruled.happen(kind, user, chance)
        # A pairing that is made either way goes on undisturbed, with its seats and its no-shows.
        firsts = {pairing.meeting: pairing.first for pairing in plain.event.pairings}
        reseated = any(firsts.get(p.meeting, p.first) != p.first for p in ruled.event.pairings)
        too_late = undo[0].action is Action.UNDO_START and not ruled.event.tournament.open
        if not (reseated or too_late or touched & firsts.keys()):
            ruled.undo(*undo)
            compared += 1
            assert_same_from_now_on(plain, ruled, rng, seed)
    assert compared > events / 2
