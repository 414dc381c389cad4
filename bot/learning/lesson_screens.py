"""Screens for `/learn`: one idea per step, with the controls of a real match."""

from collections.abc import Sequence

from bot.art import guide
from bot.engine.moves import Answer, Move
from bot.learning import lesson
from bot.learning.lesson import FIRST_MOVE, SCORING, STEPS, WELCOME
from bot.screens.guide import charms
from bot.screens.hand import Draft, choice_words, own_table, turn_controls
from bot.screens.match_display import Exercise
from bot.screens.narration import verdict
from bot.screens.parts import Block, Button, Picture, Screen, control, lines, resting, screen
from bot.words import lazy_text, say, say_as, translate

MOVES = (
    (
        lazy_text(
            "Each turn you draw a card and use one of your four actions. The buttons below are "
            "your hand. **The number of cards that you tap chooses the action.**"
        ),
        lazy_text(
            "One card is a **Secret**: it stays hidden, and counts for you. You hold both Fans, "
            "so one is enough to win her. Tap **one Fan**, then confirm."
        ),
        lazy_text("Only two Fans exist, and you hold both. One as your Secret makes her yours."),
    ),
    (
        lazy_text(
            "Each action works once a round. Two cards are a **Trade Off**: they leave the round, "
            "and count for nobody."
        ),
        lazy_text(
            "Tap **your other Fan and your Flute**: then nobody can match your Secret. A second "
            "tap lowers a card again."
        ),
        lazy_text("With the other Fan gone, she is sure to be yours. A Flute is only 2 charm."),
    ),
    (
        lazy_text(
            "They offer a **Gift**: you take one card, and they get the other two. Cards on your "
            "side of the geishas count for you."
        ),
        lazy_text("Only two Scrolls exist, so with one you cannot lose her. Take **the Scroll**."),
        lazy_text("One Scroll is half of all there are. One Parasol or Blossom decides less."),
    ),
    (
        lazy_text(
            "After an answer comes your own turn. Three cards are your **Gift**: they take one, "
            "and you get two."
        ),
        lazy_text("Offer **all three Shamisens**, and you win her 2 to 1."),
        lazy_text("With three Shamisens on offer, their choice cannot hurt you."),
    ),
    (
        lazy_text(
            "A **Competition** is two piles of two cards. You take one pile, and they get the "
            "other. Under **veiled** rules, as here, you see only the top cards; under "
            "**classic** rules, all four."
        ),
        lazy_text("Take the pile with **the second Scroll**."),
        lazy_text("That gives them the second Scroll, and a tie wins her for nobody."),
    ),
    (
        lazy_text(
            "Four cards are your **Competition**: your first two taps make one pile, and the next "
            "two the other."
        ),
        lazy_text(
            "Fan, Scroll and Shamisen are yours, so you need one geisha more. Make piles that "
            "each bring one: **Flute and Parasol**, and **both Teas**."
        ),
        lazy_text(
            "With the Teas apart, they can leave you a pile that wins nobody. With the Teas "
            "together, you get either the last Flute or a third Tea."
        ),
    ),
)
"""For each of the learner's moves: the idea, what to do, and why another move is worse."""


def step(
    number: int, seen: Exercise, draft: Draft, wrong: Move | None = None, went_own_way: bool = False
) -> Screen:
    """Return a step. `went_own_way` says that the last move was as good as the one taught."""
    heading, praise = f"### {say('Lesson, step {step} of {steps}', step=number, steps=STEPS)}", None
    if went_own_way:
        before = lesson.view_at(number - 1)
        taught = choice_words(lesson.wanted(before), before.rules, before.offer)
        praise = say("**That is just as good!** The lesson goes on from {move}.", move=taught)
    if FIRST_MOVE <= number < SCORING:
        return screen(heading, *_move(seen, draft, MOVES[number - FIRST_MOVE], praise, wrong))
    blocks = _welcome() if number == WELCOME else _scoring(seen) if number == SCORING else _onward()
    on = Button(say_as("button: of a step", "Next"), control("lesson", number + 1), "primary")
    return screen(heading, praise, *blocks, (on,) if number < STEPS else None)


def at_rest() -> Screen:
    return resting(f"-# {say('The lesson')}", control("lesson-resume"))


def _move(
    seen: Exercise, draft: Draft, words: Sequence[str], praise: str | None, wrong: Move | None
) -> list[Block | None]:
    """Return a step in which the learner moves. Its task is always next to the controls.

    So is its idea, until a correction or the raised cards' caption needs that room.
    """
    idea, task, why = words
    news, table = lines(*(f"-# {line}" for line in seen.news())), own_table(seen)
    if draft.raised:
        return [lines(news, idea), table, task, *turn_controls(seen, draft)]
    told = lines(_correction(seen, wrong, why), task) if wrong else lines(praise, idea, task)
    return [lines(news, idea if wrong else None), table, *turn_controls(seen, draft, instead=told)]


def _correction(seen: Exercise, wrong: Move, why: str) -> str:
    wanted = lesson.wanted(seen.view)
    if (
        not isinstance(wrong, Answer)
        and not isinstance(wanted, Answer)
        and all(type(good) is not type(wrong) for good in lesson.good_moves(seen.view))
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
        say("Tap **Next** for your cards."),
    ]


def _scoring(seen: Exercise) -> list[Block]:
    end = seen.view.scorings[-1]
    forced = say(
        "Their last action had to take the cards that they had left. Such a move is "
        "**forced**, and in a match it plays itself if you wait."
    )
    rule = say(
        "All actions are used, so both Secrets turn up. For each geisha, **the side with more "
        "cards takes her token**. On a tie, it stays where it is."
    )
    both = say(
        "**Both of you reached a goal.** Under **classic** rules it goes the other way: "
        "11 charm beats 4 geishas, so they would have won. Each challenge names its rules."
    )
    return [
        lines(*seen.last_turn(end), forced),
        seen.scoring_picture(end),
        lines(rule, verdict(end, seen.names), f"-# {both}"),
    ]


def _onward() -> list[Block]:
    return [
        say(
            "**You are ready.** In a match:\n"
            "- **My hand**, on the board in the channel, shows your cards to you alone.\n"
            "- Each round, one of the 21 cards is **set aside** unseen.\n"
            "- If a round has no winner, the cards are dealt again. The tokens stay, but **a token "
            "can be lost again**.\n"
            "- Each move has a clock, and **running out of time loses**.\n"
            "- Against the computer, **Hint** suggests a move.\n"
            "- Afterwards, **Review** shows which moves lowered your chance to win, and why."
        ),
        (Button.saying("Play the computer", control("computer", "easy"), "primary"),),
    ]
