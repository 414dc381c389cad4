"""A match as one viewer is shown it: the pieces that the board and the panel share."""

from dataclasses import dataclass

from bot.art import table
from bot.art.table import Seating
from bot.engine.pieces import Colour, Seat
from bot.engine.scoring import Scoring
from bot.engine.view import View
from bot.matches.ratings import points
from bot.screens import narration
from bot.screens.narration import Names
from bot.screens.parts import Block, Button, Buttons, Picture, buttons, control, lines
from bot.screens.words import person, sentence
from bot.store.rows import COMPUTER, Ending, Match, Result, Status

_CANCELLED = {
    Ending.RESIGNATION: "a player resigned before both had moved",
    Ending.TIMEOUT: "time ran out before both players had moved",
    Ending.ADMIN: "an admin ended it",
    Ending.NO_CHANNEL: "its channel is gone and time ran out",
}


@dataclass(frozen=True, slots=True)
class Sight:
    match: Match
    view: View
    colours: tuple[Colour, Colour]
    results: tuple[Result, ...] = ()

    @property
    def seating(self) -> Seating:
        return Seating(self.colours, self.view.seat)

    @property
    def names(self) -> Names:
        """To a player, "you" and "opponent": short, and kind to a screen reader."""
        if self.view.seat is None:
            return Names(*(self.mention(seat) for seat in Seat))
        other = "the computer" if self.match.opponent_id == COMPUTER else "your opponent"
        return Names(*("you" if seat is self.view.seat else other for seat in Seat))

    @property
    def plain_names(self) -> Names:
        """For alt text, where a mention would be read out as digits."""
        return self.names if self.view.seat is not None else Names(*map(str.title, self.colours))

    def mention(self, seat: Seat) -> str:
        return person(self.match.player(seat), self.match.level)

    def table_picture(self) -> Picture:
        return Picture(
            "table.png",
            table.table(self.view, self.seating),
            " ".join(narration.table_lines(self.view, self.plain_names)),
            lines(*narration.table_lines(self.view, self.names)),
        )

    def scoring_picture(self, end: Scoring) -> Picture:
        title = f"Round {end.number} scoring."
        return Picture(
            "scoring.png",
            table.scoring(end, self.seating),
            " ".join((title, *narration.scoring_lines(end, self.plain_names))),
            lines(title, *narration.scoring_lines(end, self.names)),
        )

    def scoring(self, end: Scoring) -> tuple[Block, ...]:
        return self.scoring_picture(end), narration.verdict(end, self.names)

    def scoring_button(self) -> Button | None:
        number = len(self.view.scorings)
        target = control("scoring", self.match.id, number)
        return Button(f"Round {number} scoring", target) if number else None

    def ending(self) -> tuple[Block, ...]:
        """How a match that is over looks, and why it ended."""
        match, view = self.match, self.view
        if match.status is Status.CANCELLED and match.ending:
            return (f"Cancelled: {_CANCELLED[match.ending]}. It counts for nothing.",)
        if match.status is Status.VOIDED:
            return ("An admin voided this match. Ratings are as if it had not been played.",)
        by_play = view.outcome and view.outcome.by_play
        picture = self.scoring_picture(view.scorings[-1]) if by_play else self.table_picture()
        return picture, lines(f"**{narration.outcome_words(view, self.names)}**", self._ratings())

    def afterwards(self) -> Buttons:
        match = self.match
        finished = match.status is Status.FINISHED
        return buttons(
            Button("Rematch", control("rematch", match.id), "primary"),
            Button("Review", control("review", match.id)) if finished else None,
            Button("Replay", control("replay", match.id)) if finished else None,
        )

    def _ratings(self) -> str:
        changes = [
            f"{sentence(person(result.user_id))} {points(result.mu)} "
            f"({points(result.mu) - points(result.mu_before):+})"
            for result in self.results
            if result.mu is not None
        ]
        return f"Ratings: {' · '.join(changes)}" if changes else "-# Unrated."


def hand_button(match_id: int) -> Button:
    return Button("My hand", control("hand", match_id), "primary")


GUIDE_BUTTON = Button("How to play", control("guide"))
