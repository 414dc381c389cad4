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
from bot.screens.sight import Sight
from bot.screens.words import counted, sentence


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
        dealt = f"Round {view.round_number} is dealt, and {names.does(view.starter, 'start')}."
        return narration.move_lines(view, names)[-1] if view.log else dealt

    def hidden_cards(self, names: Names) -> list[str]:
        told = []
        for seat, view in zip(Seat, self.views, strict=True):
            secret = "" if view.own.secret is None else f" Secret: {view.own.secret.label}."
            traded = f" Trade Off: {named(view.own.traded)}." if view.own.traded else ""
            told.append(
                sentence(f"{names.whose(seat)} hand: {named(view.own.hand)}.{secret}{traded}")
            )
        return [*told, f"Removed: {self.removed.label}."]


def replay(sight: Sight, frames: Sequence[Frame], step: int) -> Screen:
    """`sight` is the onlookers' view of the finished match."""
    match, last = sight.match, len(frames) - 1
    step = min(max(step, 0), last)
    frame = frames[step]
    view = frame.fullest
    versus = " against ".join(map(sight.badge, Seat))
    blocks: Sequence[Block] = (
        sight.scoring(view.scorings[-1]) if frame.scored else [_open(sight, frame)]
    )
    forfeit = step == last and not frame.scored
    starts = [index for index, other in enumerate(frames) if not other.views[0].log]
    earlier = max((start for start in starts if start < step), default=0)
    later = min((start for start in starts if start > step), default=last)

    def to(label: str, target: int, tag: str) -> Button:
        return Button(label, control("step", match.id, target, tag), disabled=target == step)

    return screen(
        f"### Replay of match #{match.id}\n{versus}\n"
        f"-# {match.rules} rules · round {view.round_number} · step {step + 1} of {last + 1}",
        *blocks,
        None if frame.scored else frame.happening(sight.names),
        narration.outcome_words(sight.view, sight.names) if forfeit else None,
        (to("Back", max(step - 1, 0), "b"), to("Next move", min(step + 1, last), "n")),
        (
            to("Round back", earlier, "rb"),
            to("Next round" if later in starts else "To the end", later, "rn"),
            Button("Record file", control("record", match.id)),
            Button("Review", control("review", match.id)),
        ),
    )


def review(match_id: int, rules: Rules, found: Review) -> Screen:
    percents = [round(100 * chance) for _, chance in found.chances]
    told = "Your chance to win, move by move: " + ", ".join(f"{p}%" for p in percents[:150]) + "."
    chart = chances_chart(found.chances, [slip.ply for slip in found.slips])
    slips = [_slip_line(n, slip, rules) for n, slip in enumerate(found.slips, 1)]
    return screen(
        f"### Your review of match #{match_id}",
        Picture("chances.png", chart, told, told),
        lines("**Your costliest moves**, in points of that chance", *slips)
        if slips
        else "No move of yours cost as much as a point. Well played!",
        "-# These figures are estimates, made only from what you knew at the time. "
        "The chart also moves with the luck of the draw and your opponent’s play.",
        tuple(
            # A replay has one more step for each deal after the first.
            Button(f"See {n}", control("replay", match_id, slip.ply + slip.round_number - 1))
            for n, slip in enumerate(found.slips, 1)
        ),
    )


def _open(sight: Sight, frame: Frame) -> Picture:
    def words(names: Names) -> list[str]:
        public = frame.fullest._replace(seat=None, own=sight.view.own)
        return [*narration.table_lines(public, names), *frame.hidden_cards(names)]

    drawing = table.open_table(frame.views, frame.removed, sight.seating)
    return Picture(
        "replay.png", drawing, " ".join(words(sight.plain_names)), lines(*words(sight.names))
    )


def _slip_line(number: int, slip: Slip, rules: Rules) -> str:
    played, better = (narration.move_words(move, rules) for move in (slip.played, slip.better))
    you = f"Offered {narration.move_words(slip.offer, rules)}, you" if slip.offer else "You"
    cost = counted(round(100 * slip.cost), "point")
    return (
        f"**{number}. Round {slip.round_number}, move {slip.ply + 1}: cost about {cost}.** "
        f"{you} chose {played}. Better: {better}."
    )
