"""A match as one viewer is shown it: the pieces that the board and the panel share."""

from dataclasses import dataclass

from bot.art import table
from bot.art.table import Seating
from bot.engine.pieces import Colour, Seat
from bot.engine.scoring import Scoring
from bot.engine.view import View
from bot.matches.limits import MAX_EARLY_WINS
from bot.matches.ratings import points
from bot.screens import narration
from bot.screens.narration import Names
from bot.screens.parts import DOTS, Block, Button, Buttons, Picture, buttons, control, lines
from bot.screens.words import person, sentence, tallied, with_icon
from bot.store.rows import Counts, Ending, Match, Result, Status

_CANCELLED = {
    Ending.RESIGNATION: "a player resigned before both had moved",
    Ending.TIMEOUT: "time ran out before both players had moved",
    Ending.ADMIN: "an admin ended it",
    Ending.NO_CHANNEL: "its channel is gone and time ran out",
    Ending.OUT_OF_REACH: "the player to move could not be reached here for too long",
    Ending.DAMAGED: "its record is damaged",
}


def struck_out(match: Match) -> str | None:
    """Why a match that is over counts for nothing."""
    if match.status is Status.VOIDED:
        return "An admin voided this match. Ratings are as if it had not been played."
    if match.status is Status.CANCELLED and match.ending:
        return f"Cancelled: {_CANCELLED[match.ending]}. It counts for nothing."
    return None


@dataclass(frozen=True, slots=True)
class Sight:
    match: Match
    view: View
    colours: tuple[Colour, Colour]
    results: tuple[Result, ...] = ()
    rematch: Match | None = None

    @property
    def seating(self) -> Seating:
        return Seating(self.colours, self.view.seat)

    @property
    def names(self) -> Names:
        """To a player, "you" and "opponent": short, and kind to a screen reader."""
        if self.view.seat is None:
            return Names(*(self.mention(seat) for seat in Seat))
        other = "the computer" if self.match.against_computer else "your opponent"
        return Names(*("you" if seat is self.view.seat else other for seat in Seat))

    @property
    def plain_names(self) -> Names:
        """For alt text, where a mention would be read out as digits."""
        return self.names if self.view.seat is not None else Names(*map(str.title, self.colours))

    def mention(self, seat: Seat) -> str:
        return person(self.match.player(seat), self.match.level)

    def badge(self, seat: Seat, spelled_out: bool = False) -> str:
        """A player's name, with the colour that marks their side in a picture."""
        colour = self.colours[seat]
        name = self.mention(seat)
        return f"{name} ({colour})" if spelled_out else f"{DOTS[colour]} {name}"

    def move_lines(self) -> list[str]:
        told = narration.move_lines(self.view, self.names)
        return [
            f"{line} (Forced, so it played itself.)" if ply in self.match.forced else line
            for ply, line in enumerate(told, self.view.ply - len(told))
        ]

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
        return self._scored(end, narration.verdict(end, self.names))

    def scoring_button(self) -> Button | None:
        number = len(self.view.scorings)
        target = control("scoring", self.match.id, number)
        return Button(f"Round {number} scoring", target) if number else None

    def ending(self) -> tuple[Block, ...]:
        """How a match that is over looks, and why it ended."""
        view = self.view
        if cause := struck_out(self.match):
            return (cause,)
        outcome = lines(f"**{narration.outcome_words(view, self.names)}**", self._ratings())
        if view.outcome and view.outcome.by_play:
            return self._scored(view.scorings[-1], outcome)
        return self.table_picture(), lines(self.own_cards(), outcome)

    def own_cards(self) -> str | None:
        own, drawn = self.view.own, self.view.drawn
        if self.view.seat is None:
            return None
        drew = "" if drawn is None else f" (you drew {drawn.label})"
        return lines(
            f"**Your hand:** {tallied(own.hand) or 'empty'}{drew}",
            None if own.secret is None else f"**Your Secret:** {with_icon(own.secret)}",
            f"**Your Trade Off:** {tallied(own.traded)}" if own.traded else None,
        )

    def afterwards(self) -> Buttons:
        match = self.match
        finished = match.status is Status.FINISHED
        return buttons(
            self._rematch_button(),
            Button("Review", control("review", match.id)) if finished else None,
            Button("Replay", control("replay", match.id)) if finished else None,
        )

    def _scored(self, end: Scoring, conclusion: str) -> tuple[Block, ...]:
        last_turn = narration.last_turn_lines(end, self.view.rules, self.names)
        told = lines(*last_turn, narration.tie_words(end, self.names), conclusion)
        return self.scoring_picture(end), told

    def _rematch_button(self) -> Button | None:
        target, seat = control("rematch", self.match.id), self.view.seat
        if self.rematch is None:
            return Button("Rematch", target, "primary")
        mine = seat is not None and self.match.player(seat) == self.rematch.challenger_id
        on_offer = self.rematch.status is Status.WAITING and not mine
        return Button("Accept rematch", target, "success") if on_offer else None

    def _ratings(self) -> str:
        changes = [
            f"{sentence(person(result.user_id))} {points(result.mu)} "
            f"({points(result.mu) - points(result.mu_before):+})"
            for result in self.results
            if result.counts is not Counts.UNRATED
        ]
        capped = any(result.counts is Counts.LOSS_ONLY for result in self.results)
        return lines(
            f"Ratings: {' · '.join(changes)}" if changes else "-# Unrated.",
            f"-# Only {MAX_EARLY_WINS} first-round forfeits by one opponent raise a rating."
            if capped
            else None,
        )


def hand_button(match_id: int) -> Button:
    return Button("My hand", control("hand", match_id), "primary")


GUIDE_BUTTON = Button("How to play", control("guide"))
