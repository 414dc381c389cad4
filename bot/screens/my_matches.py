"""Screens that list running matches, ask which one is meant, and word the question of resigning."""

from collections.abc import Mapping, Sequence

from bot.finding import screens as finding_screens
from bot.finding.pairing import Search
from bot.ladder.screens import history_line
from bot.matches.turn_clock import given_up_at
from bot.model.match import NO_SERVER
from bot.model.match_view import MatchView, VisibleMatch
from bot.model.refusals import Refusal
from bot.model.results import Result
from bot.screens.match_display import in_an_arena, watch_buttons, why_it_does_not_count
from bot.screens.parts import Button, Screen, Style, control, in_rows, lines, resting, screen
from bot.screens.phrases import RULE_SETS, clock_terms, person, sentences, versus
from bot.words import lazy_text_as, say, timestamp, translate

_RUNNING_SHOWN, _CHALLENGES_SHOWN, _CHOICES_SHOWN = 12, 8, 20
_CHOICES = {
    "hand": lazy_text_as("button", "Open #{match}"),
    "board": lazy_text_as("button", "Bring #{match}"),
    "resign": lazy_text_as("button", "Resign #{match}"),
}


def _opponent(mine: MatchView) -> str:
    assert mine.seat is not None
    return person(mine.match.player(mine.seat.other), mine.match.level)


def _line(mine: MatchView) -> str:
    match = mine.match
    due = match.deadline and say("time ends {when}", when=timestamp(match.deadline))
    place = f"<#{match.channel_id}>" if match.channel_id else say("channel gone; use `/board`")
    if match.channel_id and match.place.guild_id == NO_SERVER:
        place = ""  # Discord cannot name a DM's channel.
    if not match.timed:
        due = say("expires {when}", when=timestamp(match.deadline))
    elif match.held_at is not None:
        due = (
            say("time ends {when}", when=timestamp(given_up_at(match)))
            if match.shared
            else say("clock stopped")
        )
    facts = (
        say("**#{match}** against {opponent}", match=match.id, opponent=_opponent(mine)),
        place,
        f"**{say('your turn')}**" if mine.view.my_move else say("their turn"),
        due,
    )
    return " · ".join(fact for fact in facts if fact)


def listing(
    user_id: int,
    running: Sequence[MatchView],
    waiting: Sequence[VisibleMatch],
    recent: Sequence[Result],
    notice: str | None,
    cancelled: Sequence[VisibleMatch],
    search: Search | None,
) -> Screen:
    ended = [
        *map(history_line, recent),
        *(f"-# #{m.id} · {why_it_does_not_count(m)}" for m in cancelled),
    ]
    results = lines(f"**{say('Latest results')}**", *ended) if ended else None
    if not running and not waiting and not search:
        nothing = say(
            "You have no match running. Start one with `/challenge`; pick me to play the computer."
        )
        return screen(notice, nothing, results)
    running = sorted(running, key=lambda mine: (not mine.view.my_move, mine.match.deadline or 0))
    running, unlisted = running[:_RUNNING_SHOWN], len(running[_RUNNING_SHOWN:])
    waiting = sorted(waiting, key=lambda match: match.challenger_id != user_id)
    hands = (
        choice("hand", m.id, "primary" if view.my_move else "secondary")
        for m, view in ((mine.match, mine.view) for mine in running)
    )
    shown, more = waiting[:_CHALLENGES_SHOWN], unlisted + len(waiting[_CHALLENGES_SHOWN:])
    return screen(
        lines(f"### {say('Your matches')}", notice, *map(_line, running)),
        *in_rows(hands),
        lines(
            *(_challenge_line(match, user_id) for match in shown),
            say("…and {count} more.", count=more) if more > 0 else None,
        ),
        *in_rows(_challenge_button(match, user_id) for match in shown),
        *(finding_screens.summary(search) if search else ()),
        results,
    )


def at_rest() -> Screen:
    return resting(f"-# {say('Your matches')}", control("matches"))


def playing_at_rest() -> Screen:
    return resting(f"-# {say('Playing now')}", control("playing"))


def choice(verb: str, match_id: int, style: Style = "secondary") -> Button:
    """Return the button that picks one of several matches for `/hand`, `/board` or `/resign`."""
    return Button.saying(_CHOICES[verb].message, control(verb, match_id), style, match=match_id)


def which_match(
    question: str, candidates: Sequence[MatchView], choices: Sequence[Button]
) -> Screen:
    candidates, choices = candidates[:_CHOICES_SHOWN], choices[:_CHOICES_SHOWN]
    return screen(lines(f"**{translate(question)}**", *map(_line, candidates)), *in_rows(choices))


def resignation_question(mine: MatchView, counts: bool, cause: Refusal | None) -> str:
    """Return the question before resigning. `cause` says why it counts if it usually would not."""
    effect = cause.words if cause else say("It counts as a loss.")
    if not counts and in_an_arena(mine.match):
        effect = say("Not both of you have moved, so it scores nothing, and you are paused.")
    elif not counts and mine.match.tournament_id:
        effect = say("Not both of you have moved, so it is a loss in the tournament alone.")
    elif not counts:
        effect = say("Not both of you have moved, so it is only cancelled.")
    which_one = {"match": mine.match.id, "opponent": _opponent(mine)}
    return sentences([say("Resign match #{match} against {opponent}?", **which_one), effect])


def boards_here(links: Sequence[tuple[VisibleMatch, str]]) -> str:
    """Return a line for each match with a link to its board, for a spectator."""

    def players(match: VisibleMatch) -> str:
        return versus(person(match.challenger_id), person(match.opponent_id or 0, match.level))

    return lines(*(f"**#{m.id}** {players(m)} · {link}" for m, link in links))


def playing_now(
    links: Sequence[tuple[VisibleMatch, str]], more: int, tables: Mapping[int, str | None]
) -> Screen:
    """`tables` has the spectators' link to each match's web table."""
    return screen(
        lines(
            f"### {say('Playing now')}",
            boards_here(links),
            say("…and {count} more.", count=more) if more else None,
        ),
        *in_rows(watch_buttons(tables)),
    )


def _challenge_line(match: VisibleMatch, user_id: int) -> str:
    what = say("challenge from {player}", player=person(match.challenger_id))
    if match.challenger_id == user_id and match.opponent_id:
        what = say("challenge to {opponent}", opponent=person(match.opponent_id))
    elif match.challenger_id == user_id:
        what = say("challenge to anyone")
    expiry = say("expires {when}", when=timestamp(match.deadline))
    terms = map(translate, (RULE_SETS[match.rules], clock_terms(match)[0]))
    return " · ".join((f"**#{match.id}** {what}", *terms, expiry))


def _challenge_button(match: VisibleMatch, user_id: int) -> Button:
    number = match.id
    if match.challenger_id == user_id:
        return Button.saying("Withdraw #{match}", control("withdraw-listed", number), match=number)
    return Button.saying("Accept #{match}", control("accept", number), "success", match=number)
