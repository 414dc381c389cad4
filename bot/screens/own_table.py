"""The one picture that a player decides by, with its alt text and its words for text mode."""

from collections.abc import Sequence

from bot.art import table
from bot.art.raster import COMPACT
from bot.engine.scoring import Scoring
from bot.screens import narration
from bot.screens.move_controls import answer_lines, outlook
from bot.screens.parts import Picture, lines
from bot.screens.phrases import sentences
from bot.screens.position_display import PositionDisplay
from bot.words import say


def own_table(
    display: PositionDisplay, scored: Scoring | None = None, moves: Sequence[str] = ()
) -> Picture:
    """Return the viewer's table, or a round's scoring in its place. Only its words tell `moves`.

    Raised cards are not in it, so a tap on a card can keep the picture that was sent before.
    """
    view, names = display.view, display.names
    drawing = table.for_player(view, display.seating, scored)._replace(quality=COMPACT)
    if scored:
        title = say("Round {round} scoring.", round=scored.number)
        told = [title, *narration.scoring_lines(scored, names)]
        more = [narration.verdict(scored, names)]
    else:
        told, more = narration.table_lines(view, names), [*outlook(view)]
    words = lines(*moves, *told, *more, *answer_lines(view))
    name = "scoring.png" if scored else "table.png"
    return display.with_own_cards(Picture(name, drawing, sentences(told), words))
