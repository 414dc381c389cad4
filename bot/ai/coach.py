"""Judges a player's moves by what they knew when they made them."""

from collections.abc import Sequence
from random import Random

from bot.ai import ranking
from bot.ai.advice import essence
from bot.ai.calibration import calibrated
from bot.ai.levels import Review
from bot.ai.luck import luck
from bot.ai.master import networks
from bot.ai.master.search import Search
from bot.engine.moves import Move
from bot.engine.pieces import Seat
from bot.engine.view import View, legal_moves

CHART_EFFORT = 0.08


def winning_chance(view: View) -> float:
    """Return the viewer's chance from here if both sides play well, whoever is to move."""
    if view.outcome:
        return float(view.outcome.winner is view.seat)
    return calibrated(playout_mean(view), view)


def playout_mean(view: View) -> float:
    search = Search(networks.load(), view, Random(view.ply), CHART_EFFORT)
    return search.chance(None, 0, search.budget)


def review(positions: Sequence[tuple[View, Move | None]]) -> Review:
    """Judge each view that a player had, and the move that they made from it, if any."""
    return Review.joined([_judged(view, move) for view, move in positions])


def choices(positions: Sequence[tuple[View, Move | None]]) -> Review:
    """Return only what each choice gave away, which takes far less than a whole review."""
    made = ((view, move) for view, move in positions if move and _has_choice(view))
    found = (ranking.advise(view, move, explain="none").choice(view) for view, move in made)
    return Review(choices=tuple(found))


def _has_choice(view: View) -> bool:
    return len({essence(move) for move in legal_moves(view)}) > 1


def review_of_luck(movers: Sequence[View], seat: Seat) -> Review:
    return Review(luck=luck(movers, seat))


def _judged(view: View, played: Move | None) -> Review:
    if played is None or not _has_choice(view):
        return Review(((view.round_number, winning_chance(view)),))
    advice = ranking.advise(view, played, explain="mistakes")
    slips, choice = tuple(filter(None, [advice.slip(view)])), advice.choice(view)
    return Review(((view.round_number, advice.best.chance),), slips, (choice,))
