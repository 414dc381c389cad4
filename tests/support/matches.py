"""Matches as plain values, for testing the rules without a bot or a database."""

from dataclasses import replace
from random import Random

from bot.engine.pieces import Rules, Seat
from bot.engine.view import legal_moves
from bot.matches import lifecycle
from bot.model.match import Pace, Place
from bot.model.match_state import MatchState

SERVER, CHANNEL = 100, 200
CHALLENGER, OPPONENT, ONLOOKER = 11, 22, 33
START = 1_000_000
"""Everything here happens at this one moment."""


def challenge(opponent=OPPONENT, pace=Pace.LIVE, server=SERVER, rated=True):
    """The challenger will move first."""
    terms = lifecycle.Terms(opponent, Rules.VEILED, pace, seat=Seat.FIRST)
    return MatchState(
        lifecycle.proposed(
            server, [Place(server, CHANNEL)], CHALLENGER, terms, rated, START, Random(1)
        )
    )


def running(moves=0, pace=Pace.LIVE, **changes):
    """The first two moves are Secrets, so after them it is the challenger's turn again."""
    state = lifecycle.accepted(challenge(pace=pace), OPPONENT, START, Random(1))
    for _ in range(moves):
        state = after_a_move(state)
    return changed(state, **changes)


def first_move(state):
    return legal_moves(state.game.view(state.game.mover))[0]


def after_a_move(state, now=START):
    mover = lifecycle.mover_of(state)
    return lifecycle.played(state, mover, first_move(state), state.game.ply, now, Random(1))


def changed(state, **changes):
    return state._replace(match=replace(state.match, **changes))
