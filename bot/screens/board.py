"""What everyone in the channel sees: the challenge, the board, reminders and news."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.pieces import Seat, listed
from bot.engine.view import View
from bot.screens import narration
from bot.screens.narration import Names
from bot.screens.parts import DOTS as DOTS
from bot.screens.parts import Block, Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.sight import GUIDE_BUTTON, Sight, hand_button, struck_out
from bot.screens.words import RULES, moment, pace_words, person, sentence, time_left
from bot.store.rows import Alert, Ending, Match, Status

_CLOSED = {
    Status.DECLINED: "was declined",
    Status.WITHDRAWN: "was withdrawn",
    Status.EXPIRED: "expired",
    Status.CANCELLED: "was removed by an admin",
}


def challenge(match: Match) -> Screen:
    challenger = person(match.challenger_id)
    whom = "anyone" if match.opponent_id is None else person(match.opponent_id)
    what = "a rematch" if match.rematch_of else "Hanamikoji"
    if match.status is not Status.WAITING:
        return screen(f"{sentence(challenger)}’s challenge to {whom} {_CLOSED[match.status]}.")
    return screen(
        lines(
            f"{challenger} challenges {whom} to {what}!",
            f"**{match.rules.title()} rules:** {RULES[match.rules]}.",
            f"**{match.pace.title()} pace:** {pace_words(match.pace)}.",
            f"-# Match #{match.id} · The challenge expires {moment(match.deadline)}.",
            "-# Sent without a ping, after several in the last hour." if match.pinged else None,
        ),
        buttons(
            Button("Accept", control("accept", match.id), "success"),
            Button("Decline", control("decline", match.id)) if match.opponent_id else None,
            Button("Withdraw", control("withdraw", match.id)),
            GUIDE_BUTTON,
        ),
        plain=True,
        notify=None if match.pinged else match.opponent_id,
    )


def without_cards(match: Match) -> Screen:
    """A challenge, or a match whose log was lost and which has been struck out for it."""
    if match.ending in (None, Ending.ADMIN):
        return challenge(match)
    return screen(f"### Hanamikoji #{match.id}\n{_versus(match)}", struck_out(match))


def dealing(match: Match) -> Screen:
    """Stands for a moment where a match against the computer is about to appear."""
    opponent = person(match.player(match.challenger_seat.other), match.level)
    return screen(f"{person(match.challenger_id)} sits down with {opponent}. Dealing…", plain=True)


def moved_to_thread(match: Match) -> Screen:
    first, second = _names(match)
    players = f"{sentence(first)} and {second}"
    if match.status is Status.RUNNING:
        place = f" in <#{match.channel_id}>" if match.channel_id else ""
        return screen(f"{players} play match #{match.id}{place}.", (hand_button(match.id),))
    # It names no thread now, since nothing would mend it if that were deleted.
    replay = Button("Replay", control("replay", match.id))
    return screen(
        lines(f"{players} played match #{match.id}.", struck_out(match)),
        (replay,) if match.status is Status.FINISHED else None,
    )


def board(sight: Sight, spelled_out: bool = False) -> Screen:
    """`spelled_out` adds the words to each picture, for a player in text mode."""
    match, view = sight.match, sight.view
    versus = " against ".join(sight.badge(seat, spelled_out) for seat in Seat)
    blocks: list[Block | None] = [f"### Hanamikoji #{match.id}\n{versus}"]
    controls = sight.afterwards()
    if match.status is Status.RUNNING:
        scored = bool(view.scorings) and not _both_have_acted(view)
        blocks += sight.scoring(view.scorings[-1]) if scored else ()
        blocks += [sight.table_picture(), _progress(sight, spelled_out)]
        controls = buttons(
            hand_button(match.id), GUIDE_BUTTON, None if scored else sight.scoring_button()
        )
    else:
        blocks += sight.ending()
    if spelled_out:
        blocks = [part for block in blocks for part in _spelled_out(block)]
    terms = (
        f"-# {match.rules.title()} rules: {RULES[match.rules]}. {sentence(pace_words(match.pace))}."
    )
    return screen(*blocks, terms, controls)


def alert(match: Match, user_id: int) -> Screen:
    words = f"it’s your turn in Hanamikoji #{match.id}. Your time ends {moment(match.deadline)}."
    if match.alert is Alert.WARNING:
        words = f"your time in Hanamikoji #{match.id} runs out {moment(match.deadline)}. Move now!"
    return screen(
        f"{person(user_id)}, {words} Press **My hand** to see your cards.",
        (hand_button(match.id),),
        plain=True,
        notify=user_id,
    )


def started(match: Match, notify: Sequence[int] = ()) -> Screen:
    words = f"Hanamikoji #{match.id} has started: {_versus(match)}."
    news = screen(f"{words} Press **My hand** to see your cards.", (hand_button(match.id),))
    return replace(news, plain=True, also_notify=tuple(notify))


def ended(match: Match, view: View | None, notify: Sequence[int] = ()) -> Screen:
    """`view` is the onlookers'."""
    outcome = struck_out(match) or (view and narration.outcome_words(view, _names(match)))
    news = screen(
        f"Hanamikoji #{match.id} is over: {_versus(match)}.\n{outcome}",
        (Button("See how it ended", control("hand", match.id)),) if view else None,
    )
    return replace(news, plain=True, also_notify=tuple(notify))


def _names(match: Match) -> Names:
    return Names(*(person(match.player(seat), match.level) for seat in Seat))


def _versus(match: Match) -> str:
    return " against ".join(_names(match))


def _progress(sight: Sight, spelled_out: bool) -> str:
    view = sight.view
    assert view.mover is not None
    task = f"to answer the {view.offer.action.label}" if view.offer else "to move"
    due = time_left(sight.match) if sight.match.deadline else "Thinking…"
    standing = (
        f"{sight.badge(seat)}: {narration.holdings(view.favor, seat)} · left: "
        + listed(action.label for action in view.actions[seat])
        for seat in Seat
        if not spelled_out  # The table's own words have said it.
    )
    return lines(
        f"**{sentence(sight.mention(view.mover))} {task}.** {due}",
        *standing,
        *(f"-# {line}" for line in sight.move_lines()),
    )


def _both_have_acted(view: View) -> bool:
    return all(len(left) < 4 for left in view.actions)


def _spelled_out(block: Block | None) -> list[Block | None]:
    if not isinstance(block, Picture):
        return [block]
    return [Picture(block.name, block.drawing, block.alt, words=""), block.words]
