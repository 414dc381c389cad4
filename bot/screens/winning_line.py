"""Steps through a sure win: each of the player's moves, the replies, and the scoring."""

from collections.abc import Sequence
from dataclasses import replace

from bot.ai.advice import Branch, Line
from bot.engine.moves import Answer, Offer, SeenMove, divide
from bot.engine.pieces import named
from bot.engine.view import View
from bot.learning import puzzles
from bot.screens.contrast import kind
from bot.screens.move_controls import choice_words
from bot.screens.narration import holdings
from bot.screens.parts import Block, Button, Screen, control, lines, screen
from bot.screens.position_display import Exercise
from bot.words import say, say_as


def answer_button(*source: object) -> Button:
    """Return the button that opens the line. `source` is how its handler finds the position."""
    return Button(say_as("button", "Show the answer"), control("line", *source, 0))


def step(seen: Exercise, line: Line, number: int, leave: str, entered: bool = False) -> Screen:
    """Return one step, counted from 0. `seen.name` is its source, and `leave` the way back.

    An `entered` position has no history to show.
    """
    steps = puzzles.steps(seen.view, line)
    number = min(max(number, 0), len(steps) - 1)
    view, move = steps[number]
    now, before = replace(seen, view=view), steps[max(number - 1, 0)][0]
    blocks: list[Block | None] = [since(before, now, line.branches)]
    if entered and number == 0:
        now = without_history(now)
    if move is None:
        blocks += scoring(now)
    else:
        blocks.append(now.compared([(kind(move), move)]))
        blocks.append(
            say("**Your move:** {move}.", move=choice_words(move, view.rules, view.offer))
        )
    title = say("A sure win, step {step} of {steps}", step=number + 1, steps=len(steps))
    stubborn = say("Your draws and their replies are the most awkward that I can find.")
    back, on = (control("line", seen.name, number + way) for way in (-1, 1))
    return screen(
        f"### {title}\n-# {stubborn}",
        *blocks,
        (
            Button(say_as("button", "Back"), back, disabled=number == 0),
            Button(say_as("button: of a step", "Next"), on, "primary", disabled=move is None),
            Button(say_as("button", "Done"), leave),
        ),
    )


def without_history(seen: Exercise) -> Exercise:
    """Drop the move log and the order of draws, which were made up to fit an entered position."""
    view = seen.view
    return replace(seen, view=view._replace(log=(), own=view.own._replace(received=())))


def since(before: View, now: Exercise, branches: Sequence[Branch] = ()) -> str:
    """Return the moves and the viewer's draws between two positions of a round, in their order."""
    view, told = now.view, list[str]()
    draws = list(view.own.received[len(before.own.received) :])

    def draw() -> None:
        told.append(say("You drew {card}.", card=draws.pop(0).label))

    for index, line in list(enumerate(now.move_lines()))[len(before.log) :]:
        (seat, move), is_first = view.log[index], index == len(before.log)
        if seat is view.seat and not isinstance(move, Answer) and not is_first:
            draw()
        told.append(line)
        if seat is not view.seat and isinstance(move, Answer):
            told += _other_answers(view, view.log[index - 1][1], branches)
    if draws:
        draw()
    return lines(*(f"-# {line}" for line in told))


def _other_answers(view: View, offer: SeenMove, branches: Sequence[Branch]) -> list[str]:
    assert view.seat is not None and isinstance(offer, Offer)
    return [
        say(
            "Had they taken {cards}, you would still win, with {holdings}.",
            cards=named(divide(offer, branch.answer)[0]),
            holdings=holdings(branch.favor, view.seat),
        )
        for branch in branches
        if branch.action is offer.action
    ]


def scoring(end: Exercise) -> tuple[Block, ...]:
    """Return an exercise's scoring, without the last turn, which `since` tells."""
    return end.scoring(replace(end.view.scorings[-1], log=()))
