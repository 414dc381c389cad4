"""Shows one viewer's position or match in pictures and words, for a board or a panel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.art import table
from bot.art.raster import COMPACT, Drawing, Scene
from bot.engine.moves import Move
from bot.engine.pieces import Colour, Seat
from bot.engine.scoring import Scoring
from bot.engine.view import View
from bot.ladder.ratings import rating_of
from bot.model.limits import MAX_EARLY_WINS, TIMINGS
from bot.model.match import COMPUTER, Ending, Status
from bot.model.match_view import MatchView, VisibleMatch
from bot.model.results import Result, ResultWeight
from bot.screens import narration, phrases
from bot.screens.narration import YOU, YOUR_OPPONENT, Names
from bot.screens.parts import DOTS, ICON, Block, Button, Buttons, Picture, buttons, control, lines
from bot.tournaments.model import Format
from bot.words import lazy_text, say, say_as, timestamp

_CANCELLED = {
    Ending.RESIGNATION: lazy_text("Cancelled: a player resigned before both had moved."),
    Ending.TIMEOUT: lazy_text("Cancelled: time ran out before both players had moved."),
    Ending.ADMIN: lazy_text("Cancelled: an admin ended it."),
    Ending.NO_CHANNEL: lazy_text("Cancelled: its channel is gone and time ran out."),
    Ending.OUT_OF_REACH: lazy_text(
        "Cancelled: the player to move could not be reached for too long."
    ),
    Ending.DAMAGED: lazy_text("Cancelled: its record is damaged."),
    Ending.IDLE: lazy_text("Cancelled: nobody moved for too long."),
    Ending.ORGANISER: lazy_text("Cancelled: the tournament’s organiser called it off."),
}
_IN_A_TOURNAMENT = {
    Ending.RESIGNATION: lazy_text("{winner} wins: {loser} resigned."),
    Ending.TIMEOUT: lazy_text("Not played: {loser} made no move in time."),
    Ending.AWARDED: lazy_text("The organiser awarded it to {winner}."),
    Ending.REMOVED: lazy_text("Walkover for {winner}: the organiser removed {loser}."),
}


class PositionDisplay:
    view: View
    colours: tuple[Colour, Colour]
    key: int | str
    """The match id or exercise name that the move controls carry in their ids."""
    behind: Seat | None = None
    forced: tuple[int, ...] = ()
    """The plies at which the only legal move was played automatically."""

    @property
    def seating(self) -> table.Seating:
        return table.Seating(self.colours, self.view.seat, self.behind)

    @property
    def names(self) -> Names:
        return Names(*(YOU if seat is self.view.seat else YOUR_OPPONENT for seat in Seat))

    @property
    def plain_names(self) -> Names:
        """Return names for alt text, where a mention would be read out as digits."""
        return self.names if self.view.seat is not None else Names(*(c.label for c in self.colours))

    def move_lines(self) -> list[str]:
        return self.with_forced(narration.move_lines(self.view, self.names), self.view.ply)

    def with_forced(self, told: Sequence[str], ply: int) -> list[str]:
        """Mark the forced moves in `told`, the lines of the moves that led up to `ply`."""
        return [
            phrases.sentences([line, say("(Forced, so it played itself.)")])
            if n in self.forced
            else line
            for n, line in enumerate(told, ply - len(told))
        ]

    def news(self) -> list[str]:
        """Return the opponent's moves since the viewer's last, or else that last move itself."""
        view = self.view
        mine = [index for index, (seat, _) in enumerate(view.log) if seat is view.seat]
        return self.move_lines()[min(mine[-1] + 1, len(view.log) - 1) if mine else 0 :]

    def compared(self, moves: Sequence[tuple[str, Move]]) -> Picture:
        """Return a picture of the table with captioned moves below it, the best one last."""
        return self._of_table("moves.png", table.with_moves(self.view, self.seating, moves))

    def table_picture(self) -> Picture:
        return self._of_table("table.png", table.table(self.view, self.seating))

    def _of_table(self, name: str, drawing: Scene) -> Picture:
        tell = partial(narration.table_lines, self.view)
        return self.with_own_cards(self.picture(name, drawing, tell))

    def scoring_picture(self, end: Scoring) -> Picture:
        title = say("Round {round} scoring.", round=end.number)
        drawing = table.scoring(end, self.seating)
        return self.picture(
            "scoring.png", drawing, lambda names: [title, *narration.scoring_lines(end, names)]
        )

    def picture(self, name: str, drawing: Drawing, tell: Callable[[Names], list[str]]) -> Picture:
        """Return a picture with text from `tell`. Spectators' alt text uses colours as names."""
        if isinstance(drawing, Scene):
            drawing = drawing._replace(quality=COMPACT)
        alt = phrases.sentences(tell(self.plain_names))
        return Picture(name, drawing, alt, lambda: lines(*tell(self.names)))

    def with_own_cards(self, picture: Picture) -> Picture:
        """Add the viewer's hand, Secret and Trade Off to the text of a picture that shows them."""
        if (own := self.own_cards()) is None:
            return picture
        alt = lines(picture.alt, ICON.sub("", own).replace("**", ""))
        return replace(picture, alt=alt, words=lambda: lines(picture.text, own))

    def scoring(self, end: Scoring, conclusion: str | None = None) -> tuple[Block, ...]:
        conclusion = conclusion or narration.verdict(end, self.names)
        told = lines(*self.last_turn(end), narration.tie_words(end, self.names), conclusion)
        return self.scoring_picture(end), told

    def own_cards(self) -> str | None:
        own, drawn = self.view.own, self.view.drawn
        if self.view.seat is None:
            return None
        hand = phrases.card_list(own.hand) or say_as("a hand is", "empty")
        if drawn is not None:
            hand = say("{hand} (you drew {card})", hand=hand, card=drawn.label)
        return lines(
            phrases.bold_term_and_meaning(say("Your hand"), hand),
            None
            if own.secret is None
            else phrases.bold_term_and_meaning(say("Your Secret"), phrases.with_icon(own.secret)),
            phrases.bold_term_and_meaning(say("Your Trade Off"), phrases.card_list(own.traded))
            if own.traded
            else None,
        )

    def last_turn(self, end: Scoring) -> list[str]:
        """Return the lines of a scored round's last turn."""
        ply = sum(len(scoring.log) for scoring in self.view.scorings[: end.number])
        return self.with_forced(narration.last_turn_lines(end, self.view.rules, self.names), ply)


@dataclass
class Exercise(PositionDisplay):
    """A position that belongs to no running match, and so has no clock."""

    key: str
    view: View
    colours: tuple[Colour, Colour] = (Colour.RED, Colour.BLUE)


def why_it_does_not_count(match: VisibleMatch) -> str | None:
    """Return why a cancelled or voided match does not count, or None for any other match."""
    if match.status is Status.VOIDED:
        return say("An admin voided this match. Ratings are as if it had not been played.")
    if match.status is Status.CANCELLED and match.ending:
        if not match.tournament_id:
            return phrases.sentences([_CANCELLED[match.ending], say("It counts for nothing.")])
        effect = say("It changes no rating. `/tournament show` has what follows from it.")
        return phrases.sentences([_in_a_tournament(match, match.ending), effect])
    return None


def in_an_arena(match: VisibleMatch) -> bool:
    return match.round_facts is not None and match.round_facts.format == Format.ARENA


def _in_a_tournament(match: VisibleMatch, ending: Ending) -> str:
    unnamed = in_an_arena(match) and ending is not Ending.TIMEOUT  # An arena has no walkovers.
    if unnamed or match.quitter is None or ending not in _IN_A_TOURNAMENT:
        return _CANCELLED.get(ending, _CANCELLED[Ending.ORGANISER])
    loser, winner = (
        phrases.person(match.player(seat)) for seat in (match.quitter, match.quitter.other)
    )
    return phrases.sentence(say(_IN_A_TOURNAMENT[ending].message, winner=winner, loser=loser))


class MatchDisplay(PositionDisplay):
    """A match whose cards have been dealt."""

    def __init__(
        self,
        seen: MatchView,
        behind: Seat | None = None,
        table_link: str | None = None,
        activity: bool = False,
    ) -> None:
        """A spectator sees the table from `behind` a seat, by default the first.

        `table_link` is the viewer's own. Pass `activity` if the table opens inside Discord too.
        """
        self.seen, self.match, self.view, self.colours = seen, seen.match, seen.view, seen.colours
        self.behind, self.table_link, self.activity = behind, table_link, activity
        self.key, self.forced = seen.match.id, seen.match.forced

    @property
    def names(self) -> Names:
        """Return the seats' names. A player reads "you" and "opponent", which are short aloud."""
        if self.view.seat is None:
            return Names(*(self._onlookers_name(seat) for seat in Seat))
        other = phrases.THE_COMPUTER if self.match.against_computer else YOUR_OPPONENT
        return Names(*(YOU if seat is self.view.seat else other for seat in Seat))

    def my_time(self) -> str:
        if self.view.forced:
            wait = phrases.duration(TIMINGS[self.match.pace].ping)
            return say("It is your only move, so it plays itself after {time}.", time=wait)
        when = timestamp(self.match.deadline)
        return phrases.time_left(self.match, say("Your time ends {when}.", when=when))

    def mention(self, seat: Seat) -> str:
        return phrases.person(self.match.player(seat), self.match.level)

    def badge(self, seat: Seat) -> str:
        return f"{DOTS[self.colours[seat]]} {phrases.sentence(self.mention(seat))}"

    def players(self, dots: bool = True) -> str:
        """Return both names, each with its colour and side, since the picture shows no names."""

        def placed(seat: Seat) -> str:
            name = self.badge(seat) if dots else phrases.sentence(self.mention(seat))
            who = {"player": name, "colour": self.colours[seat].label}
            if seat is self.seating.near:
                return say("{player} · {colour}, below", **who)
            return say("{player} · {colour}, above", **who)

        return lines(placed(self.seating.near.other), placed(self.seating.near))

    def watch_button(self) -> Button | None:
        link = self.table_link
        return Button.saying("Watch", link, "link") if link else None

    def study_button(self, ply: int = 0) -> Button | None:
        """Return the link to the study board. Only a spectator's display has the key for it."""
        is_finished = self.match.status is Status.FINISHED
        if not self.table_link or self.view.seat is not None or not is_finished:
            return None
        return Button.saying("Study", f"{self.table_link}&ply={ply}", "link")

    def table_buttons(self) -> Buttons:
        """The link stays beside the Activity, which few can open until Discord has verified it."""
        link, here = self.table_link, control("activity", self.match.id)
        return buttons(
            Button.saying("Open the table", link, "link") if link else None,
            Button.saying("In Discord", here) if self.activity else None,
        )

    def scoring_button(self) -> Button | None:
        number = len(self.view.scorings)
        label = say_as("button", "Round {round} scoring", round=number)
        return Button(label, control("scoring", self.match.id, number)) if number else None

    def ending(self) -> tuple[Block, ...]:
        """Return the blocks that show how a match ended, and why."""
        view, outcome = self.view, self.result_words()
        if why_it_does_not_count(self.match):
            return (outcome,)
        if view.outcome and view.outcome.by_play:
            return self.scoring(view.scorings[-1], outcome)
        return self.table_picture(), outcome

    def result_words(self) -> str:
        """Return who won and what that did to the ratings, or why the match does not count."""
        outcome = narration.outcome_words(self.view, self.names)
        return why_it_does_not_count(self.match) or lines(f"**{outcome}**", self._ratings())

    def buttons_after_the_end(self) -> Buttons:
        match = self.match
        finished = match.status is Status.FINISHED
        return buttons(
            Button.saying("Next match", control("seat", match.tournament_id))
            if in_an_arena(match)
            else None,
            None if match.tournament_id else self.rematch_button(),
            review_button(match.id) if finished else None,
            replay_button(match.id) if finished else None,
            self.study_button(),
        )

    def _onlookers_name(self, seat: Seat) -> str:
        """Return a seat's name for spectators, without the computer's level: the heading has it."""
        return phrases.THE_COMPUTER if self.match.player(seat) == COMPUTER else self.mention(seat)

    def rematch_button(self) -> Button | None:
        """Return Rematch, or Accept rematch, which names the offer since it may outlive it."""
        match, offer, seat = self.match, self.seen.rematch, self.view.seat
        if offer is None:
            ask = Button.saying("Rematch", control("rematch", match.id), "primary")
            return ask if self.seen.may_ask_rematch else None
        mine = seat is not None and match.player(seat) == offer.challenger_id
        if mine or offer.status is not Status.WAITING:
            return None
        target = control("rematch", match.id, offer.id)
        return Button.saying("Accept rematch", target, "success")

    def _ratings(self) -> str:
        changes = " · ".join(
            f"{phrases.sentence(phrases.person(result.user_id))} {rating_and_change(result)}"
            for result in self.seen.results
            if result.counts is not ResultWeight.UNRATED
        )
        capped = any(result.counts is ResultWeight.LOSS_ONLY for result in self.seen.results)
        cap = say(
            "The winner gains nothing: they have had {limit} such first-round forfeits.",
            limit=MAX_EARLY_WINS,
        )
        return lines(
            say("Ratings: {changes}", changes=changes) if changes else f"-# {say('Unrated.')}",
            f"-# {cap}" if capped else None,
        )


def rating_and_change(result: Result) -> str:
    return f"{rating_of(result.mu)} ({rating_of(result.mu) - rating_of(result.mu_before):+})"


def hand_button(match_id: int) -> Button:
    return Button.saying("My hand", control("hand", match_id), "primary")


def watch_buttons(links: Mapping[int, str | None]) -> Buttons:
    known = ((number, link) for number, link in links.items() if link)
    return tuple(Button.saying("Watch #{match}", link, "link", match=n) for n, link in known)


def share_button(what: str, number: int) -> Button:
    return Button.saying("Share", control("share", what, number))


def review_button(match_id: int) -> Button:
    return Button.saying("Review", control("review", match_id))


def replay_button(match_id: int) -> Button:
    return Button.saying("Replay", control("replay", match_id))


def guide_button() -> Button:
    return Button.saying("How to play", control("guide"))
