"""Screens for a puzzle, and for stepping through any sure win."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from babel.dates import format_date

from bot.ai.advice import Branch, Line
from bot.engine.moves import Answer, Move, Offer, SeenMove, divide
from bot.engine.pieces import Cards, named
from bot.engine.view import View
from bot.learning import puzzles
from bot.learning.advice_screens import kind
from bot.learning.attempts import TRIES, Key, Progress, is_over
from bot.learning.puzzles import GRADES
from bot.learning.store import Attempt, Solver
from bot.model.limits import DAY
from bot.model.preferences import Preferences
from bot.model.refusals import NoSuchPosition
from bot.screens.hand import Draft, choice_words
from bot.screens.match_display import Exercise, share_button
from bot.screens.narration import YOUR_OPPONENT, holdings
from bot.screens.panel import table_and_controls
from bot.screens.parts import Block, Button, Screen, buttons, control, lines, resting, screen
from bot.screens.phrases import person, rules_in_full, sentence, sentences
from bot.words import current_language, say, say_as, say_n, timestamp


def answer_button(*source: object) -> Button:
    """Return the button that opens the line. `source` is how its handler finds the position."""
    return Button.saying("Show the answer", control("line", *source, 0))


def line_step(
    seen: Exercise, number: int, leave: str, line: Line | None, entered: bool = False
) -> Screen:
    """Return one step, counted from 0. `seen.key` is its source, and `leave` the way back.

    An `entered` position has no history to show.
    """
    if line is None:
        raise NoSuchPosition()
    steps = puzzles.steps(seen.view, line)
    number = min(max(number, 0), len(steps) - 1)
    view, move = steps[number]
    now, before = replace(seen, view=view), steps[max(number - 1, 0)][0]
    blocks: list[Block | None] = [moves_since(before, now, line.branches)]
    if entered and number == 0:
        now = without_history(now)
    if move is None:
        blocks += line_scoring(now)
    else:
        blocks.append(now.compared([(kind(move), move)]))
        blocks.append(
            say("**Your move:** {move}.", move=choice_words(move, view.rules, view.offer))
        )
    title = say("A sure win, step {step} of {steps}", step=number + 1, steps=len(steps))
    stubborn = say("Your draws and their replies are the most awkward that I can find.")
    back, on = (control("line", seen.key, number + way) for way in (-1, 1))
    return screen(
        f"### {title}\n-# {stubborn}",
        *blocks,
        (
            Button.saying("Back", back, disabled=number == 0),
            Button(say_as("button: of a step", "Next"), on, "primary", disabled=move is None),
            Button.saying("Done", leave),
        ),
    )


def without_history(seen: Exercise) -> Exercise:
    """Drop the move log and the order of draws, which were made up to fit an entered position."""
    view = seen.view
    return replace(seen, view=view._replace(log=(), own=view.own._replace(received=())))


def moves_since(before: View, now: Exercise, branches: Sequence[Branch] = ()) -> str:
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
    assert isinstance(offer, Offer)
    return [
        say(
            "Had they taken {cards}, you would still win, with {holdings}.",
            cards=named(divide(offer, branch.answer)[0]),
            holdings=holdings(branch.favor, view.me),
        )
        for branch in branches
        if branch.action is offer.action
    ]


def line_scoring(end: Exercise) -> tuple[Block, ...]:
    """Return an exercise's scoring, without the last turn, which `moves_since` tells."""
    return end.scoring(replace(end.view.scorings[-1], log=()))


_SOLVERS_SHOWN = 15


def asking(
    key: Key, start: View, seen: Exercise, attempt: Attempt, daily: Key | None, draft: Draft
) -> Screen:
    """Return the screen that sets a puzzle, or once `seen` is past `start`, its next move.

    A newcomer's easy puzzle stands in for the `daily` one, and leads to it.
    """
    tries = _tries_left(attempt) if attempt.misses else None
    news = lines(*seen.news(), sentences([_task(key), tries]))
    if start.ply < seen.view.ply:
        task = say("**Right so far.** Now find a move that keeps the win.")
        news = lines(moves_since(start, seen), sentences([task, tries]))
    skip = daily and Button.saying("Skip to today’s", control("puzzle-open", daily))
    return screen(_heading(key, seen.view), buttons(skip), *table_and_controls(seen, draft, news))


def refuted(key: Key, seen: Exercise, end: View, draws: Cards, attempt: Attempt) -> Screen:
    """Show how a wrong answer can fail. `end` is the view after that round is scored."""
    after, secret = replace(seen, view=end), end.scorings[-1].secrets[end.me.other]
    again = Button.saying("Try again", _reopen(seen), "primary")
    picture, verdict = line_scoring(after)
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
        (replace(answer_button("puzzle", key), style="primary") if is_over(attempt) else again,),
    )


def won(
    key: Key, before: View, end: Exercise, line: Line, progress: Progress, in_server: bool
) -> Screen:
    """Return the scoring that the player has played a puzzle out to, and their result."""
    return screen(
        _heading(key, before),
        moves_since(before, end, line.branches),
        *line_scoring(end),
        _standing(key, progress),
        _onward(key, in_server),
    )


def over(key: Key, seen: Exercise, progress: Progress, in_server: bool, solution: Move) -> Screen:
    """Return the screen with a puzzle's solution and the player's result."""
    move = choice_words(solution, seen.view.rules, seen.view.offer)
    return screen(
        _heading(key, seen.view),
        seen.compared([(say_as("picture", "Sure to win"), solution)]),
        say("Sure to win, whatever they hold: {move}.", move=move),
        _standing(key, progress),
        _onward(key, in_server),
    )


def at_rest(key: Key, seen: Exercise) -> Screen:
    return resting(f"-# {_title(key)}", _reopen(seen))


def shared(key: Key, progress: Progress) -> Screen:
    """Return a player's result for sharing. It names no card or action, so it spoils nothing."""
    told = sentences([_result(progress.at(key)), _streak(progress)])
    return screen(lines(f"**{_title(key)}**", told), (_solve(key),))


def of_the_day(day: int) -> Screen:
    key = Key("day", day)
    seen = Exercise("", puzzles.puzzle(key.place).view)
    return screen(
        _heading(key, seen.view), seen.table_picture(), _task(key), (_solve(key), _solvers_button())
    )


def solvers(table: Sequence[Solver], today: int, mine: Preferences) -> Screen:
    """Return a server's streaks, and who has solved today's puzzle. It names no card or action."""

    def told(place: int, solver: Solver) -> str:
        streak = say_n("{n} day", "{n} days", solver.streak)
        tries = say_n("today in {n} try", "today in {n} tries", solver.tries)
        return f"**{place}.** {person(solver.user_id)} **{streak}**" + f" · {tries}" * (
            solver.day == today
        )

    rows = [
        told(place, solver)
        for place, solver in enumerate(table, 1)
        if place <= _SOLVERS_SHOWN or solver.user_id == mine.user_id
    ]
    solved = say("Solved today: {count}", count=sum(solver.day == today for solver in table))
    choice = Button.saying("Keep me off this table", control("solver", 0))
    if not mine.listed_as_solver:
        choice = Button.saying("Put me on this table", control("solver", 1))
    return screen(
        lines(f"### {say('Puzzle streaks')}", f"-# {_title(Key('day', today))} · {solved}"),
        lines(*rows) or say("Nobody here has a streak yet. `/puzzle` starts one."),
        (choice,),
    )


def _solvers_button() -> Button:
    return Button.saying("Solvers", control("solvers"))


def _reopen(seen: Exercise) -> str:
    return control("puzzle-open", seen.key.removeprefix("puzzle:"))


def _standing(key: Key, progress: Progress) -> str:
    result = f"**{_result(progress.at(key))}**"
    if key.kind != "day":
        return result
    # A date, which stays true after midnight, where "in 5 minutes" would not.
    tomorrow = say("Next daily puzzle: {when}", when=timestamp((key.number + 1) * DAY, "f"))
    if key.number < progress.today:
        tomorrow = say("A newer daily puzzle is waiting in `/puzzle`.")
    return lines(result, _streak(progress), f"-# {tomorrow}")


def _onward(key: Key, in_server: bool) -> Block:
    return buttons(
        Button.saying("Another", control("puzzle-another"), "primary"),
        share_button("puzzle", key.number) if key.kind == "day" and in_server else None,
        _solvers_button() if key.kind == "day" and in_server else None,
        answer_button("puzzle", key),
    )


def _solve(key: Key) -> Button:
    return Button.saying("Solve it", control("puzzle", key), "primary")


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
    terms = [rules_in_full(view.rules)]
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
