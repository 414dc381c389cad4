"""Steps through a sure win: each of the player's moves, the replies, and the scoring."""

from dataclasses import replace

from bot.ai.advice import Line
from bot.engine.pieces import named
from bot.engine.view import View
from bot.learning import puzzles
from bot.screens.contrast import kind
from bot.screens.move_controls import choice_words
from bot.screens.parts import Block, Button, Screen, control, lines, screen
from bot.screens.position_display import Exercise
from bot.words import say, say_as


def answer_button(*source: object) -> Button:
    """Return the button that opens the line. `source` is how its handler finds the position."""
    return Button(say_as("button", "Show the answer"), control("line", *source, 0))


def step(seen: Exercise, line: Line, number: int, leave: str) -> Screen:
    """Return one step, counted from 0. `seen.name` is its source, and `leave` the way back."""
    steps = puzzles.steps(seen.view, line)
    number = min(max(number, 0), len(steps) - 1)
    view, move = steps[number]
    now, before = replace(seen, view=view), steps[max(number - 1, 0)][0]
    blocks: list[Block | None] = [since(before, now)]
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


def since(before: View, now: Exercise) -> str:
    """Return the moves and the viewer's draws between two positions of a round."""
    draws = now.view.own.received[len(before.own.received) :]
    drew = say("You drew {card}.", card=named(draws)) if draws else None
    return lines(*(f"-# {line}" for line in [*now.move_lines()[len(before.log) :], drew] if line))


def scoring(end: Exercise) -> tuple[Block, ...]:
    """Return an exercise's scoring, without the last turn, which `since` tells."""
    return end.scoring(replace(end.view.scorings[-1], log=()))
