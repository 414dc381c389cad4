"""Screens for `/learn`: one idea per step, with the controls of a real match."""

from bot.art import guide
from bot.engine.moves import Answer, Move
from bot.learning import lesson
from bot.learning.lesson import FIRST_MOVE, SCORING, STEPS, WELCOME
from bot.screens.draft import Draft
from bot.screens.guide import charms
from bot.screens.panel import table_and_controls
from bot.screens.parts import Block, Button, Picture, Screen, control, lines, screen
from bot.screens.position_display import Exercise
from bot.screens.resting import resting
from bot.words import lazy_text, say, say_as, translate

_MOVES = (
    (
        lazy_text(
            "Each turn you draw a card and use one of your four actions. "
            "The buttons below are your hand. **The number of cards that you tap chooses the "
            "action.**\n"
            "One card is a **Secret**: it stays hidden, and counts for you. "
            "Tap your **Blossom**, which has 5 charm, then confirm."
        ),
        lazy_text("Blossom has the most charm, so it is the best card to keep."),
    ),
    (
        lazy_text(
            "Each action works once a round. Two cards are a **Trade Off**: they leave the round, "
            "and count for nobody.\nGive up what is worth least: tap **both Flutes**. "
            "A second tap lowers a card again."
        ),
        lazy_text("A Flute is worth only 2 charm, so you will miss those two least."),
    ),
    (
        lazy_text(
            "They offer a **Gift**: you take one card, and they get the other two. "
            "Cards on your side of the geishas count for you.\nTake the card with the most charm."
        ),
        lazy_text("Shamisen is worth 3 charm, and Blossom 5. A second Blossom helps you more."),
    ),
    (
        lazy_text(
            "After an answer comes your own turn. Three cards are your **Gift**: they take one, "
            "and you get two.\nOffer **three Teas**, and you lead there whichever they take."
        ),
        lazy_text(
            "They would take the best of those. With three Teas, their choice cannot hurt you."
        ),
    ),
    (
        lazy_text(
            "A **Competition** is two piles of two cards. You take one pile, and they get the "
            "other. Here you see only the top cards.\n"
            "You have two of the five Blossoms. Take the pile that is sure to give you a third."
        ),
        lazy_text("That pile may hold no Blossom. With three of her five cards, she is yours."),
    ),
    (
        lazy_text(
            "Four cards are your **Competition**. They choose first, so make the piles equal.\n"
            "Your first two taps make one pile, and the next two the other. "
            "Put **a Fan and a Parasol in each**."
        ),
        lazy_text(
            "They would take both Parasols, and win her. With one in each pile, she is tied."
        ),
    ),
)
"""For each of the learner's moves: what to do, and why another move is worse."""


def step(number: int, seen: Exercise, draft: Draft, wrong: Move | None = None) -> Screen:
    heading = say("Lesson, step {step} of {steps}", step=number, steps=STEPS)
    if FIRST_MOVE <= number < SCORING:
        task, why = _MOVES[number - FIRST_MOVE]
        news = (f"-# {line}" for line in seen.news())
        told = lines(*news, task, f"\n{_correction(seen, wrong, why)}" if wrong else None)
        return screen(f"### {heading}", *table_and_controls(seen, draft, told, guided=True))
    blocks = _welcome() if number == WELCOME else _scoring(seen) if number == SCORING else _onward()
    on = Button(say_as("button: of a step", "Next"), control("lesson", number + 1), "primary")
    return screen(f"### {heading}", *blocks, (on,) if number < STEPS else None)


def at_rest() -> Screen:
    return resting(f"-# {say('The lesson')}", control("lesson-resume"))


def _correction(seen: Exercise, wrong: Move, why: str) -> str:
    wanted = lesson.wanted(seen.view)
    if (
        not isinstance(wrong, Answer)
        and not isinstance(wanted, Answer)
        and wrong.action != wanted.action
    ):
        why = say(
            "That number of cards chooses {action}. This step needs {number}, for {wanted}.",
            action=wrong.action.label,
            number=wanted.action.value,
            wanted=wanted.action.label,
        )
    return f"**{say('Not quite.')}** {translate(why)}"


def _welcome() -> list[Block]:
    return [
        Picture("geishas.png", guide.geishas(), charms(), charms()),
        say(
            "Each geisha wants one kind of card. Her number is her **charm**, and how many of her "
            "cards exist. Whoever has more of her cards at the end of a round gets her token.\n"
            "**Hold 4 geishas, or 11 charm, and you win.** Let us play one round, with no clock."
        ),
    ]


def _scoring(seen: Exercise) -> list[Block]:
    return [
        say(
            "All actions are used, so both Secrets turn up. For each geisha, **the side with more "
            "cards takes her token**. On a tie, it stays where it is."
        ),
        *seen.scoring(seen.view.scorings[-1]),
    ]


def _onward() -> list[Block]:
    return [
        say(
            "**You are ready.** In a match:\n"
            "- **My hand**, on the board in the channel, shows your cards to you alone.\n"
            "- If a round has no winner, the tokens stay and the cards are dealt again.\n"
            "- Each move has a clock.\n"
            "- Against the computer, **Hint** suggests a move.\n"
            "- Afterwards, **Review** shows which moves lowered your chance to win, and why."
        ),
        (Button(say_as("button", "Play the computer"), control("computer", "easy"), "primary"),),
    ]
