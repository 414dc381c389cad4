"""Describe a whole match in plain text, for `hanamikoji replay`."""

from collections.abc import Iterator

from bot.engine.game import Game
from bot.learning.study import OpenPosition
from bot.screens import narration
from bot.screens.replay import happening, hidden_cards

_SEATS = narration.Names("seat 0", "seat 1")


def replay_lines(game: Game) -> Iterator[str]:
    yield f"{game.rules.title()} rules."
    for frame in map(OpenPosition.of, game.positions()):
        view = frame.fullest
        if not view.log:
            yield from ("", happening(frame, _SEATS))
            yield from (f"  {line}" for line in hidden_cards(frame, _SEATS))
            continue
        yield f"  {happening(frame, _SEATS)}"
        if frame.scored:
            yield "Scoring:"
            yield from (f"  {line}" for line in narration.scoring_lines(view.scorings[-1], _SEATS))
            yield narration.verdict(view.scorings[-1], _SEATS)
    if not game.outcome or not game.outcome.by_play:
        yield narration.outcome_words(game.view(None), _SEATS)
