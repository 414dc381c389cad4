"""Judges a player's moves by what they knew when they made them."""

from collections.abc import Sequence
from random import Random

from bot.ai import network
from bot.ai.calibration import calibrated
from bot.ai.levels import Review, Slip
from bot.ai.packing import pack_move, unpack_move
from bot.ai.player import best_move
from bot.ai.search import Search
from bot.engine.moves import Competition, Move
from bot.engine.pieces import Rules
from bot.engine.view import View, legal_moves

CHART_EFFORT = 0.08
SLIP_EFFORT = 0.6
NOTICEABLE = 0.01


def winning_chance(view: View) -> float:
    """The viewer's chance from here if both sides play well, whoever is to move."""
    if view.outcome:
        return float(view.outcome.winner is view.seat)
    return calibrated(playout_mean(view), view)


def playout_mean(view: View) -> float:
    search = Search(network.load(), view, Random(view.ply), CHART_EFFORT)
    return search.chance(None, 0, search.budget)


def review(positions: Sequence[tuple[View, Move | None]], effort: float = 1) -> Review:
    """Takes each view that a player had, with the move that they made from it, if any."""
    return Review.joined([_judged(view, move, effort) for view, move in positions])


def _judged(view: View, played: Move | None, effort: float) -> Review:
    slip = _slip(view, played, effort) if played else None
    return Review(((view.round_number, winning_chance(view)),), (slip,) if slip else ())


def _slip(view: View, played: Move, effort: float) -> Slip | None:
    if len(legal_moves(view)) == 1:
        return None
    search = Search(network.load(), view, Random(view.ply), SLIP_EFFORT * effort)
    best = best_move(search, view)
    best_chance, played_chance = search.compare([best, pack_move(played)], 0.6)
    cost = calibrated(best_chance, view) - calibrated(played_chance, view)
    better = unpack_move(best)
    if cost < NOTICEABLE or _outcomes(better, view) == _outcomes(played, view):
        return None
    return Slip(view.ply, view.round_number, view.offer, played, better, cost)


def _outcomes(move: Move, view: View) -> object:
    """What tells two moves apart: not the order of piles, nor unveiled what is on top."""
    if not isinstance(move, Competition):
        return move
    return sorted(
        pile if view.rules is Rules.VEILED else tuple(sorted(pile)) for pile in move.piles
    )
