"""A player's running matches: the list, the question of which one, and giving up."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine.view import View
from bot.screens.ladder import history_line
from bot.screens.parts import Button, Screen, control, in_rows, lines, screen
from bot.screens.words import moment, person
from bot.store.rows import Match, Result

_CHALLENGES_SHOWN = 8


class Mine(NamedTuple):
    match: Match
    view: View

    @property
    def opponent(self) -> str:
        assert self.view.seat is not None
        return person(self.match.player(self.view.seat.other), self.match.level)

    def line(self) -> str:
        match = self.match
        turn = "**your turn**" if self.view.my_move else "their turn"
        due = f", time ends {moment(match.deadline)}" if match.deadline else ""
        due = due if match.held_at is None else ", clock stopped"
        return f"**#{match.id}** against {self.opponent} {_where(match)}: {turn}{due}"


def listing(
    user_id: int,
    running: Sequence[Mine],
    waiting: Sequence[Match],
    recent: Sequence[Result] = (),
    notice: str | None = None,
) -> Screen:
    results = lines("**Latest results**", *map(history_line, recent)) if recent else None
    if not running and not waiting:
        return screen(
            notice,
            "You have no match running. Start one with `/challenge`; pick me to play the computer.",
            results,
        )
    running = sorted(running, key=lambda mine: (not mine.view.my_move, mine.match.deadline or 0))
    waiting = sorted(waiting, key=lambda match: match.challenger_id != user_id)
    hands = (
        Button(f"Open #{m.id}", control("hand", m.id), "primary" if view.my_move else "secondary")
        for m, view in running
    )
    shown, more = waiting[:_CHALLENGES_SHOWN], len(waiting) - _CHALLENGES_SHOWN
    answers = (
        Button(f"Withdraw #{match.id}", control("withdraw-listed", match.id))
        if match.challenger_id == user_id
        else Button(f"Accept #{match.id}", control("accept", match.id), "success")
        for match in shown
    )
    return screen(
        lines("### Your matches", notice, *(mine.line() for mine in running)),
        *in_rows(hands),
        lines(
            *(_challenge_line(m, user_id) for m in shown),
            f"…and {more} more." if more > 0 else None,
        ),
        *in_rows(answers),
        results,
    )


def which(question: str, candidates: Sequence[Mine], choices: Sequence[Button]) -> Screen:
    return screen(
        lines(f"**{question}**", *(mine.line() for mine in candidates)), *in_rows(choices)
    )


def confirm_resignation(mine: Mine, counts: bool) -> Screen:
    effect = (
        "It counts as a loss." if counts else "Not both of you have moved, so it is only cancelled."
    )
    yes = control("resign-yes", mine.match.id, int(counts), mine.match.stamp)
    return screen(
        f"Resign match #{mine.match.id} against {mine.opponent}? {effect}",
        (
            Button("Yes, resign", yes, "danger"),
            Button("Keep playing", control("dismiss")),
        ),
    )


def boards_here(links: Sequence[tuple[Match, str]]) -> str:
    """For an onlooker."""
    return lines(
        *(
            f"**#{match.id}** {person(match.challenger_id)} against "
            f"{person(match.player(match.challenger_seat.other), match.level)}: {link}"
            for match, link in links
        )
    )


def _where(match: Match) -> str:
    return f"in <#{match.channel_id}>" if match.channel_id else "(channel gone; use `/board`)"


def _challenge_line(match: Match, user_id: int) -> str:
    whom = f"to {person(match.opponent_id) if match.opponent_id else 'anyone'}"
    if match.challenger_id != user_id:
        whom = f"from {person(match.challenger_id)}"
    terms = f"{match.rules}, {match.pace}"
    return f"**#{match.id}** challenge {whom} ({terms}) expires {moment(match.deadline)}"
