"""Screens for stepping through a finished match with every card shown."""

from collections.abc import Sequence

from bot.art import table
from bot.engine.pieces import Seat, named
from bot.learning.study import OpenPosition
from bot.model.match import NO_SERVER
from bot.screens import narration
from bot.screens.match_display import MatchDisplay, review_button, share_button
from bot.screens.parts import Block, Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.phrases import RULE_SETS, position, sentence, sentences
from bot.words import say, say_as, translate


def place(frame: OpenPosition) -> str:
    """Return the round, and the number of the move that has just been made."""
    view = frame.fullest
    if view.log:
        return position(view.round_number, view.ply)
    return say("round {round} · the deal", round=view.round_number)


def happening(frame: OpenPosition, names: narration.Names) -> str:
    view = frame.fullest
    if view.log:
        return narration.move_lines(view, names)[-1]
    facts = {"round": view.round_number, "player": names[view.starter]}
    if names.is_reader(view.starter):
        return say("Round {round} is dealt, and you start.", **facts)
    return say("Round {round} is dealt, and {player} starts.", **facts)


def hidden_cards(frame: OpenPosition, names: narration.Names) -> list[str]:
    told = []
    for seat, (*_, own) in zip(Seat, frame.views, strict=True):
        hand = say("{player}’s hand: {cards}.", player=names[seat], cards=named(own.hand))
        if names.is_reader(seat):
            hand = say("Your hand: {cards}.", cards=named(own.hand))
        secret = None if own.secret is None else say("Secret: {card}.", card=own.secret.label)
        traded = say("Trade Off: {cards}.", cards=named(own.traded)) if own.traded else None
        told.append(sentences([sentence(hand), secret, traded]))
    return [*told, say("Removed: {card}.", card=frame.removed.label)]


def replay(display: MatchDisplay, frames: Sequence[OpenPosition], step: int) -> Screen:
    """Return one step of a replay. `display` shows the finished match as spectators see it."""
    match, last = display.match, len(frames) - 1
    step = min(max(step, 0), last)
    frame = frames[step]
    view = frame.fullest
    blocks: Sequence[Block] = (
        display.scoring(view.scorings[-1])
        if frame.scored
        else [_open(display, frame), happening(frame, display.names)]
    )
    forfeit = step == last and not frame.scored
    starts = [index for index, other in enumerate(frames) if not other.views[0].log]
    earlier = max((start for start in starts if start < step), default=0)
    later = min((start for start in starts if start > step), default=last)
    onward = say_as("button", "Next round") if later in starts else say_as("button", "To the end")

    def to(label: str, target: int, tag: str) -> Button:
        return Button(label, control("step", match.id, target, tag), disabled=target == step)

    return screen(
        lines(
            f"### {say('Replay of match #{match}', match=match.id)}",
            display.players(),
            f"-# {translate(RULE_SETS[match.rules])} · {place(frame)}",
        ),
        *blocks,
        narration.outcome_words(display.view, display.names) if forfeit else None,
        buttons(
            to(say_as("button", "Back"), max(step - 1, 0), "b"),
            to(say_as("button", "Next move"), min(step + 1, last), "n"),
            display.study_button(view.ply),
        ),
        (
            to(say_as("button", "Round back"), earlier, "rb"),
            to(onward, later, "rn"),
            Button.saying("Record file", control("record", match.id)),
            review_button(match.id),
            *([share_button("match", match.id)] if match.place.guild_id != NO_SERVER else []),
        ),
    )


def _open(display: MatchDisplay, frame: OpenPosition) -> Picture:
    def words(names: narration.Names) -> list[str]:
        public = frame.fullest._replace(seat=None, own=display.view.own)
        return [*narration.table_lines(public, names), *hidden_cards(frame, names)]

    drawing = table.open_table(frame.views, frame.removed, display.seating)
    return display.picture("replay.png", drawing, words)
