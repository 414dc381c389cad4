"""Show a view in pictures and words, whether it is of a match or of an exercise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.art import table
from bot.art.raster import COMPACT, Drawing, Scene
from bot.art.table import Seating
from bot.engine.moves import Competition, Move
from bot.engine.pieces import Colour, Seat
from bot.engine.scoring import Scoring
from bot.engine.view import View
from bot.screens import narration
from bot.screens.narration import YOU, YOUR_OPPONENT, Names
from bot.screens.parts import ICON, Block, Picture, lines
from bot.screens.phrases import bold_term_and_meaning, card_list, sentences, with_icon
from bot.words import say, say_as


class PositionDisplay:
    __slots__ = ()
    view: View
    colours: tuple[Colour, Colour]

    @property
    def key(self) -> int | str:
        """Return the match id or exercise name that the move controls carry in their ids."""
        raise NotImplementedError

    @property
    def seating(self) -> Seating:
        return Seating(self.colours, self.view.seat)

    @property
    def names(self) -> Names:
        return Names(*(YOU if seat is self.view.seat else YOUR_OPPONENT for seat in Seat))

    @property
    def plain_names(self) -> Names:
        """Return names for alt text, where a mention would be read out as digits."""
        return self.names if self.view.seat is not None else Names(*(c.label for c in self.colours))

    def my_time(self) -> str | None:
        return None

    @property
    def forced(self) -> tuple[int, ...]:
        """Return the plies at which the only legal move was played automatically."""
        return ()

    def move_lines(self) -> list[str]:
        return self.with_forced(narration.move_lines(self.view, self.names), self.view.ply)

    def with_forced(self, told: Sequence[str], ply: int) -> list[str]:
        """Mark the forced moves in `told`, the lines of the moves that led up to `ply`."""
        return [
            sentences([line, say("(Forced, so it played itself.)")]) if n in self.forced else line
            for n, line in enumerate(told, ply - len(told))
        ]

    def news(self) -> list[str]:
        """Return the opponent's moves since the viewer's last, or else that last move itself."""
        view = self.view
        mine = [index for index, (seat, _) in enumerate(view.log) if seat is view.seat]
        return self.move_lines()[min(mine[-1] + 1, len(view.log) - 1) if mine else 0 :]

    def compared(self, moves: Sequence[tuple[str, Move]]) -> Picture:
        """Return a picture of the table with captioned moves below it, the best one last."""
        drawing = table.with_moves(self.view, self.seating, moves)
        return self.with_own_cards(
            self.picture("moves.png", drawing, partial(narration.table_lines, self.view))
        )

    def table_picture(self, draft: Competition | None = None) -> Picture:
        drawing = table.table(self.view, self.seating, draft)
        return self.with_own_cards(
            self.picture("table.png", drawing, partial(narration.table_lines, self.view))
        )

    def scoring_picture(self, end: Scoring) -> Picture:
        title = say("Round {round} scoring.", round=end.number)
        drawing = table.scoring(end, self.seating)
        return self.picture(
            "scoring.png", drawing, lambda names: [title, *narration.scoring_lines(end, names)]
        )

    def picture(self, name: str, drawing: Drawing, tell: Callable[[Names], list[str]]) -> Picture:
        """Return a picture with text from `tell`. Spectators' alt text uses colours as names."""
        told = tell(self.names)
        alt = told if self.view.seat is not None else tell(self.plain_names)
        if isinstance(drawing, Scene):
            drawing = drawing._replace(quality=COMPACT)
        return Picture(name, drawing, sentences(alt), lines(*told))

    def with_own_cards(self, picture: Picture) -> Picture:
        """Add the viewer's hand, Secret and Trade Off to the text of a picture that shows them."""
        own = self.own_cards()
        plain = ICON.sub("", own or "").replace("**", "")
        return replace(picture, alt=lines(picture.alt, plain), words=lines(picture.words, own))

    def scoring(self, end: Scoring) -> tuple[Block, ...]:
        return self._scored(end, narration.verdict(end, self.names))

    def own_cards(self) -> str | None:
        own, drawn = self.view.own, self.view.drawn
        if self.view.seat is None:
            return None
        hand = card_list(own.hand) or say_as("a hand is", "empty")
        if drawn is not None:
            hand = say("{hand} (you drew {card})", hand=hand, card=drawn.label)
        return lines(
            bold_term_and_meaning(say("Your hand"), hand),
            None
            if own.secret is None
            else bold_term_and_meaning(say("Your Secret"), with_icon(own.secret)),
            bold_term_and_meaning(say("Your Trade Off"), card_list(own.traded))
            if own.traded
            else None,
        )

    def last_turn(self, end: Scoring) -> list[str]:
        """Return the lines of a scored round's last turn."""
        ply = sum(len(scoring.log) for scoring in self.view.scorings[: end.number])
        return self.with_forced(narration.last_turn_lines(end, self.view.rules, self.names), ply)

    def _scored(self, end: Scoring, conclusion: str) -> tuple[Block, ...]:
        told = lines(*self.last_turn(end), narration.tie_words(end, self.names), conclusion)
        return self.scoring_picture(end), told


@dataclass(frozen=True, slots=True)
class Exercise(PositionDisplay):
    """A position that belongs to no running match, and so has no clock."""

    name: str
    view: View
    colours: tuple[Colour, Colour] = (Colour.RED, Colour.BLUE)

    @property
    def key(self) -> str:
        return self.name
