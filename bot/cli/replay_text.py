"""Describe a whole match in plain text, for `hanamikoji replay`."""

from collections.abc import Iterator
from itertools import starmap

from bot.engine.game import Game
from bot.learning.study import open_position
from bot.screens import narration
from bot.screens.replay import Frame

_SEATS = narration.Names("seat 0", "seat 1")


def replay_lines(game: Game) -> Iterator[str]:
    yield f"{game.rules.title()} rules."
    for frame in starmap(Frame, map(open_position, game.positions())):
        view = frame.fullest
        if not view.log:
            yield from ("", frame.happening(_SEATS))
            yield from (f"  {line}" for line in frame.hidden_cards(_SEATS))
            continue
        yield f"  {frame.happening(_SEATS)}"
        if frame.scored:
            yield "Scoring:"
            yield from (f"  {line}" for line in narration.scoring_lines(view.scorings[-1], _SEATS))
            yield narration.verdict(view.scorings[-1], _SEATS)
    if not game.outcome or not game.outcome.by_play:
        yield narration.outcome_words(game.view(None), _SEATS)
