"""A player's search for an opponent."""

from typing import NamedTuple

from bot.engine.pieces import Rules
from bot.model.match import Pace, Place


class Search(NamedTuple):
    """A player's entry in the `/find` queue."""

    user_id: int
    place: Place
    rules: Rules
    pace: Pace
    anywhere: bool
    since: float
    expires_at: float
    shared_rating: int
    server_rating: int
