"""After a match: stepping through it with every card shown, and the coach's review."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.ai.levels import Review, Slip
from bot.art import table
from bot.art.charts import chances_chart
from bot.engine.pieces import Item, Rules, Seat, named
from bot.engine.view import View
from bot.screens import narration
from bot.screens.narration import Names
from bot.screens.parts import Block, Button, Picture, Screen, control, lines, screen
from bot.screens.sight import Sight, review_button, share_button
from bot.screens.words import RULE_SETS, in_a_row, position, sentence, sentences
from bot.store.rows import NO_SERVER
from bot.words import percent, said, say, say_as, say_n


class Frame(NamedTuple):
    """One position of a finished match, through both seats' eyes."""

    views: tuple[View, View]
    removed: Item

    @property
    def scored(self) -> bool:
        return len(self.views[0].scorings) == self.views[0].round_number

    @property
    def fullest(self) -> View:
        """The view that knows all about the last move."""
        log = self.views[0].log
        return self.views[log[-1][0]] if log else self.views[0]

    def happening(self, names: Names) -> str:
        view = self.fullest
        if view.log:
            return narration.move_lines(view, names)[-1]
        facts = {"round": view.round_number, "player": names[view.starter]}
        if names.is_reader(view.starter):
            return say("Round {round} is dealt, and you start.", **facts)
        return say("Round {round} is dealt, and {player} starts.", **facts)

    def hidden_cards(self, names: Names) -> list[str]:
        told = []
        for seat, (*_, own) in zip(Seat, self.views, strict=True):
            hand = say("{player}’s hand: {cards}.", player=names[seat], cards=named(own.hand))
            if names.is_reader(seat):
                hand = say("Your hand: {cards}.", cards=named(own.hand))
            secret = None if own.secret is None else say("Secret: {card}.", card=own.secret.label)
            traded = say("Trade Off: {cards}.", cards=named(own.traded)) if own.traded else None
            told.append(sentences([sentence(hand), secret, traded]))
        return [*told, say("Removed: {card}.", card=self.removed.label)]


def replay(sight: Sight, frames: Sequence[Frame], step: int) -> Screen:
    """`sight` is the onlookers' view of the finished match."""
    match, last = sight.match, len(frames) - 1
    step = min(max(step, 0), last)
    frame = frames[step]
    view = frame.fullest
    blocks: Sequence[Block] = (
        sight.scoring(view.scorings[-1])
        if frame.scored
        else [_open(sight, frame), frame.happening(sight.names)]
    )
    forfeit = step == last and not frame.scored
    starts = [index for index, other in enumerate(frames) if not other.views[0].log]
    earlier = max((start for start in starts if start < step), default=0)
    later = min((start for start in starts if start > step), default=last)
    onward = say_as("button", "Next round") if later in starts else say_as("button", "To the end")
    place = position(view.round_number, view.ply)
    if not view.log:
        place = say("round {round} · the deal", round=view.round_number)

    def to(label: str, target: int, tag: str) -> Button:
        return Button(label, control("step", match.id, target, tag), disabled=target == step)

    return screen(
        lines(
            f"### {say('Replay of match #{match}', match=match.id)}",
            sight.players(),
            f"-# {said(RULE_SETS[match.rules])} · {place}",
        ),
        *blocks,
        narration.outcome_words(sight.view, sight.names) if forfeit else None,
        (
            to(say_as("button", "Back"), max(step - 1, 0), "b"),
            to(say_as("button", "Next move"), min(step + 1, last), "n"),
        ),
        (
            to(say_as("button", "Round back"), earlier, "rb"),
            to(onward, later, "rn"),
            Button(say_as("button", "Record file"), control("record", match.id)),
            review_button(match.id),
            *([share_button("match", match.id)] if match.place.guild_id != NO_SERVER else []),
        ),
    )


def review(match_id: int, rules: Rules, found: Review) -> Screen:
    chances = in_a_row(percent(chance) for _, chance in found.chances[:150])
    told = say("Your chance to win, move by move: {chances}.", chances=chances)
    chart = chances_chart(found.chances, [slip.ply for slip in found.slips])
    slips = [_slip_line(n, slip, rules) for n, slip in enumerate(found.slips, 1)]
    caution = say(
        "These figures are estimates, made only from what you knew at the time. "
        "The chart also moves with the luck of the draw and your opponent’s play."
    )
    return screen(
        f"### {say('Your review of match #{match}', match=match_id)}",
        Picture("chances.png", chart, told, told),
        lines(say("**Your costliest moves**, in points of that chance"), *slips)
        if slips
        else say("No move of yours cost as much as a point. Well played!"),
        f"-# {caution}",
        tuple(
            Button(
                say_as("button", "See {number}", number=n),
                # A replay has a step for each deal, and one for each move once it is made.
                control("replay", match_id, slip.ply + slip.round_number),
            )
            for n, slip in enumerate(found.slips, 1)
        ),
    )


def _open(sight: Sight, frame: Frame) -> Picture:
    def words(names: Names) -> list[str]:
        public = frame.fullest._replace(seat=None, own=sight.view.own)
        return [*narration.table_lines(public, names), *frame.hidden_cards(names)]

    drawing = table.open_table(frame.views, frame.removed, sight.seating)
    return sight.picture("replay.png", drawing, words)


def _slip_line(number: int, slip: Slip, rules: Rules) -> str:
    played, better = (narration.move_words(move, rules) for move in (slip.played, slip.better))
    cost = say_n(
        "{position}: cost about {n} point.",
        "{position}: cost about {n} points.",
        round(100 * slip.cost),
        position=sentence(position(slip.round_number, slip.ply + 1)),
    )
    told = [
        say("On offer: {move}.", move=narration.move_words(slip.offer, rules))
        if slip.offer
        else None,
        say("You chose {move}.", move=played),
        say("Better: {move}.", move=better),
    ]
    return f"**{number}. {cost}** {sentences(told)}"
