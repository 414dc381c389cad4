"""Turns the mean of a search's playouts into a chance that comes true as often as it says.

Playouts take the opponent's hidden moves to be sloppier than a strong player's, so they run
hopeful, more so late in a round and under a veil. `training.calibrate --fit` learns how much.
"""

import json
import math
from functools import cache
from pathlib import Path

from bot.engine.pieces import MOVES_A_ROUND
from bot.engine.view import View

WEIGHTS = Path(__file__).with_name("calibration.json")
_NEVER_SURER = 0.001


def terms(playouts: float, view: View) -> list[float]:
    """Return the terms whose weighted sum is the calibrated log-odds."""
    chance = min(max(playouts, _NEVER_SURER), 1 - _NEVER_SURER)
    log_odds, progress = math.log(chance / (1 - chance)), len(view.log) / MOVES_A_ROUND
    return [log_odds, log_odds * progress, 1, progress]


def calibrated(playouts: float, view: View) -> float:
    pairs = zip(_weights()[view.rules.value], terms(playouts, view), strict=True)
    return 1 / (1 + math.exp(-sum(weight * term for weight, term in pairs)))


@cache
def _weights() -> dict[str, list[float]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
