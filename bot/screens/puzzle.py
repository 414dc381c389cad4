"""Screens for a puzzle: the position, how a wrong answer fails, and the result."""

from dataclasses import replace
from datetime import UTC, datetime

from babel.dates import format_date

from bot.engine.moves import Move
from bot.engine.pieces import Cards, named
from bot.engine.view import View
from bot.learning import puzzles
from bot.learning.attempts import TRIES, Key, Progress, is_over
from bot.learning.puzzles import GRADES
from bot.model.limits import DAY
from bot.screens.draft import Draft
from bot.screens.match_display import share_button
from bot.screens.move_controls import choice_words
from bot.screens.narration import YOUR_OPPONENT
from bot.screens.panel import table_and_controls
from bot.screens.parts import Button, Screen, buttons, control, lines, screen
from bot.screens.phrases import RULE_SETS, RULES, sentence, sentences, term_and_meaning
from bot.screens.position_display import Exercise
from bot.screens.resting import resting
from bot.store.attempt_log import Attempt
from bot.words import current_language, say, say_as, say_n, timestamp


def asking(key: Key, seen: Exercise, draft: Draft, attempt: Attempt) -> Screen:
    """Return the screen that sets a puzzle, with the controls to answer it."""
    tries = _tries_left(attempt) if attempt.misses else None
    news = lines(*seen.news(), sentences([_task(key), tries]))
    return screen(_heading(key, seen.view), *table_and_controls(seen, draft, news))


def refuted(key: Key, seen: Exercise, end: View, draws: Cards, attempt: Attempt) -> Screen:
    """Show how a wrong answer can fail. `end` is the view after that round is scored."""
    assert end.seat is not None
    after, secret = replace(seen, view=end), end.scorings[-1].secrets[end.seat.other]
    label = (
        say_as("button", "Show the answer") if is_over(attempt) else say_as("button", "Try again")
    )
    picture, verdict = after.scoring(
        replace(end.scorings[-1], number=seen.view.round_number, log=())
    )
    return screen(
        _heading(key, seen.view),
        lines(
            say("**That is no sure win.** Here is one way that it goes wrong:"),
            say("Suppose that you go on to draw {cards}.", cards=named(draws)) if draws else None,
            *after.move_lines()[len(seen.view.log) :],
            sentence(say("{player}’s Secret was {card}.", player=YOUR_OPPONENT, card=secret.label)),
        ),
        picture,
        verdict,
        _tries_left(attempt),
        (Button(label, control("puzzle-open", key), "primary"),),
    )


def over(key: Key, seen: Exercise, solution: Move, progress: Progress, in_server: bool) -> Screen:
    """Return the screen with a puzzle's solution and the player's result."""
    view, attempt, daily = seen.view, progress.at(key), key.kind == "day"
    move = choice_words(solution, view.rules, view.offer)
    # A date, which stays true after midnight, where "in 5 minutes" would not.
    tomorrow = say("Next daily puzzle: {when}", when=timestamp((key.number + 1) * DAY, "f"))
    if key.number < progress.today:
        tomorrow = say("A newer daily puzzle is waiting in `/puzzle`.")
    return screen(
        _heading(key, view),
        seen.compared([(say_as("picture", "Sure to win"), solution)]),
        lines(
            f"**{_result(attempt)}**",
            say("Sure to win, whatever they hold: {move}.", move=move),
            _streak(progress) if daily else None,
            f"-# {tomorrow}" if daily else None,
        ),
        buttons(
            Button(say_as("button", "Another"), control("puzzle-another"), "primary"),
            share_button("puzzle", key.number) if daily and in_server else None,
        ),
    )


def at_rest(key: Key) -> Screen:
    return resting(f"-# {_title(key)}", control("puzzle-open", key))


def shared(key: Key, progress: Progress) -> Screen:
    """Return a player's result for sharing. It names no card or action, so it spoils nothing."""
    told = sentences([_result(progress.at(key)), _streak(progress)])
    return screen(lines(f"**{_title(key)}**", told), (_solve(key),))


def of_the_day(day: int) -> Screen:
    key = Key("day", day)
    seen = Exercise("", puzzles.puzzle(key.place).view)
    told = lines(seen.own_cards(), _task(key))
    return screen(_heading(key, seen.view), seen.table_picture(), told, (_solve(key),))


def _solve(key: Key) -> Button:
    return Button(say_as("button", "Solve it"), control("puzzle", key), "primary")


def _title(key: Key) -> str:
    if key.kind == "own":
        return say("A sure win that you missed in match #{match}", match=key.match_id)
    if key.kind == "extra":
        return say("Another puzzle")
    # Not a timestamp, which would give the same puzzle another date in each reader's time zone.
    day = datetime.fromtimestamp(key.number * DAY, UTC).date()
    return say(
        "The puzzle of {date}", date=format_date(day, "long", current_language().conventions)
    )


def _heading(key: Key, view: View) -> str:
    terms = [term_and_meaning(sentence(RULE_SETS[view.rules]), RULES[view.rules])]
    if key.kind != "own":
        terms.insert(0, say("Difficulty {grade} of {grades}", grade=key.grade + 1, grades=GRADES))
    return f"**{_title(key)}**\n-# {' · '.join(terms)}"


def _task(key: Key) -> str:
    if key.kind == "own":
        return say("**Find a move that wins the match this round**, whatever they hold.")
    return say("**Find the one move that wins the match this round**, whatever they hold.")


def _tries_left(attempt: Attempt) -> str:
    if is_over(attempt):
        return _result(attempt)
    return say_n("{n} try left.", "{n} tries left.", TRIES - len(attempt.misses))


def _result(attempt: Attempt) -> str:
    if not attempt.solved:
        return say("Not solved this time.")
    return say_n("Solved in {n} try.", "Solved in {n} tries.", len(attempt.misses) + 1)


def _streak(progress: Progress) -> str | None:
    days = progress.streak
    return say_n("Streak: {n} day.", "Streak: {n} days.", days) if days else None
