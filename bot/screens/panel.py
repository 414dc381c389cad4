"""A player's private panel: the table from their side, their cards, and the controls."""

from typing import NamedTuple

from bot.ai.advice import Advice
from bot.engine.moves import Competition, Gift, Move
from bot.engine.pieces import Action, Cards
from bot.engine.view import View
from bot.model.limits import MORE_TIME
from bot.model.match import NO_SERVER, Status
from bot.model.refusals import Refusal
from bot.screens import coaching, move_controls, my_matches
from bot.screens.match_display import MatchDisplay, guide_button, share_button
from bot.screens.my_matches import MyMatch
from bot.screens.parts import Block, Button, Screen, buttons, control, in_rows, lines, screen
from bot.screens.phrases import RULE_SETS, duration, position, sentences, time_left
from bot.screens.position_display import PositionDisplay
from bot.screens.resting import resting
from bot.words import say, say_as, timestamp, translate


class Draft(NamedTuple):
    """A move being composed, or a question that the panel asks. It is valid for one ply only."""

    ply: int = -1
    cards: Cards = ()
    piles: Competition | None = None
    hint: Move | None = None
    question: Screen | None = None
    advice: Advice | None = None
    """The analysis that the hint came from."""


def panel(
    sight: MatchDisplay,
    draft: Draft,
    notice: str | None = None,
    elsewhere: bool = False,
    more_waiting: bool = False,
) -> Screen:
    """Return a player's panel. `more_waiting` means that it is their turn in another match."""
    match, view = sight.match, sight.view
    next_match = Button(say_as("button", "Next match"), control("next", match.id), "primary")
    onward = next_match if more_waiting else None
    if match.status is not Status.RUNNING:
        won = match.status is Status.FINISHED and match.winner is view.seat
        title = say("You won!") if won else say("The match is over")
        shareable = match.status is Status.FINISHED and match.place.guild_id != NO_SERVER
        controls = buttons(
            onward,
            *sight.buttons_after_the_end(),
            share_button("match", match.id) if shareable else None,
        )
        return screen(f"### {title}\n{_about(sight)}", *sight.ending(), controls)

    draft = draft if draft.ply == view.ply else Draft()
    if draft.question:
        return draft.question
    assert view.seat is not None
    linked = elsewhere and match.channel_id and match.place.guild_id != NO_SERVER
    place = f" · <#{match.channel_id}>" if linked else ""
    if elsewhere and match.by_token:
        notice = say("A move made here cannot update the board, or ping your opponent there.")
    just_scored = bool(view.scorings) and len(view.actions[view.seat]) == len(Action)
    controls = buttons(
        onward,
        *_turn_buttons(sight),
        None if just_scored else sight.scoring_button(),
        guide_button(),
        Button(say_as("button", "Resign"), control("give-up", match.id)),
    )
    return screen(
        f"### {_title(view)}\n{_about(sight)} · {position(view.round_number, view.ply + 1)}{place}",
        *(sight.scoring(view.scorings[-1]) if just_scored else ()),
        *table_and_controls(sight, draft, lines(*sight.news(), _hint(view, draft), notice)),
        None if view.my_move else _waiting(sight),
        *in_rows(controls),
    )


def table_and_controls(
    sight: PositionDisplay, draft: Draft, news: str, guided: bool = False
) -> list[Block | None]:
    """Return the blocks for the table, the player's cards, `news` and the move controls.

    With `guided`, `news` explains the move, so the usual prompt and the outlook are left out.
    """
    view, drafted, task = sight.view, None, list[Block | None]()
    if view.my_move and view.offer:
        task = move_controls.answer_controls(sight, draft.hint)
    elif view.my_move:
        task, drafted = move_controls.action_controls(sight, draft.cards, draft.piles)
    return [
        sight.table_picture(drafted if isinstance(drafted, Competition) else None),
        lines(sight.own_cards(), *(() if guided else move_controls.outlook(view))),
        news,
        *(task[1:] if guided and not view.offer else task),
    ]


def at_rest(sight: MatchDisplay, now: float = 0) -> Screen:
    """Return what replaces a panel before its token expires. It does not depend on `now`."""
    return resting(_about(sight), control("refresh", sight.match.id))


def ask_to_resign(sight: MatchDisplay, counts: bool, cause: Refusal | None = None) -> Screen:
    """Ask to confirm resigning. Keep playing is last and alone, where a double tap would land."""
    match = sight.match
    yes = control("give-up-yes", match.id, int(counts), match.stamp)
    return screen(
        lines(
            my_matches.resignation_question(MyMatch(match, sight.view), counts, cause),
            _about(sight),
        ),
        (Button(say_as("button", "Yes, resign"), yes, "danger"),),
        (Button(say_as("button", "Keep playing"), control("back", match.id)),),
    )


def ask_to_give_time(sight: MatchDisplay) -> Screen:
    match, ply, deadline = sight.match, sight.view.ply, int(sight.match.deadline or 0)
    gifts = (
        Button(f"+ {duration(more)}", control("time-yes", match.id, ply, deadline, more))
        for more in MORE_TIME[match.pace]
    )
    return screen(
        lines(
            f"**{say('Give them more time for this move?')}**", _their_time(sight), _about(sight)
        ),
        tuple(gifts),
        (Button(say_as("button", "Not now"), control("back", match.id)),),
    )


def _about(sight: MatchDisplay) -> str:
    assert sight.view.seat is not None
    match, opponent = sight.match, sight.mention(sight.view.seat.other)
    words = say("Match #{match} against {opponent}", match=match.id, opponent=opponent)
    return f"-# {words} · {translate(RULE_SETS[match.rules])}"


def _refresh_button(match_id: int) -> Button:
    return Button(say_as("button", "Refresh"), control("refresh", match_id))


def _turn_buttons(sight: MatchDisplay) -> list[Button | None]:
    match, ply = sight.match, sight.view.ply
    if sight.view.my_move:
        hint = Button(say_as("button", "Hint"), control("hint", match.id, ply))
        return [hint if match.against_computer else None]
    more_time = Button(say_as("button", "Give time"), control("time", match.id, ply))
    return [
        _refresh_button(match.id),
        more_time if match.deadline and match.takes_more_time else None,
    ]


def _title(view: View) -> str:
    if not view.my_move:
        return say("Their turn")
    if view.offer is None:
        return say("Your turn")
    gift = isinstance(view.offer, Gift)
    return say("Answer their Gift") if gift else say("Answer their Competition")


def _hint(view: View, draft: Draft) -> str | None:
    if draft.hint is None:
        return None
    hint = say(
        "**Hint:** I suggest {move}.",
        move=move_controls.choice_words(draft.hint, view.rules, view.offer),
    )
    return sentences([hint, *(coaching.grounds(view, draft.advice) if draft.advice else ())])


def _their_time(sight: MatchDisplay) -> str:
    return time_left(
        sight.match, say("Their time ends {when}.", when=timestamp(sight.match.deadline))
    )


def _waiting(sight: MatchDisplay) -> str:
    if sight.match.deadline is None:
        return say("The computer is thinking…")
    # Do not promise an update: a restart loses the token that edits this panel.
    return lines(_their_time(sight), f"-# {say('No news? Press Refresh.')}")
