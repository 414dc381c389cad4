"""What everyone in the channel sees: the challenge, the board and reminders."""

from bot.engine.pieces import Colour, Seat, listed
from bot.engine.view import View
from bot.screens import narration
from bot.screens.parts import Block, Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.sight import GUIDE_BUTTON, Sight, hand_button
from bot.screens.words import RULES, moment, pace_words, person, sentence
from bot.store.rows import Alert, Match, Status

DOTS = dict(zip(Colour, "🔴🔵🟢🟡🟣🟠", strict=True))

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
        ),
        buttons(
            Button("Accept", control("accept", match.id), "success"),
            Button("Decline", control("decline", match.id)) if match.opponent_id else None,
            Button("Withdraw", control("withdraw", match.id)),
            GUIDE_BUTTON,
        ),
        plain=True,
        notify=match.opponent_id,
    )


def dealing(match: Match) -> Screen:
    """Stands for a moment where a match against the computer is about to appear."""
    opponent = person(match.player(match.challenger_seat.other), match.level)
    return screen(f"{person(match.challenger_id)} sits down with {opponent}. Dealing…", plain=True)


def moved_to_thread(match: Match) -> Screen:
    first, second = (person(match.player(seat), match.level) for seat in Seat)
    words = f"{sentence(first)} and {second} play match #{match.id} in <#{match.channel_id}>."
    return screen(words, (hand_button(match.id),))


def board(sight: Sight, spelled_out: bool = False) -> Screen:
    """`spelled_out` adds the words to each picture, for a player in text mode."""
    match, view = sight.match, sight.view
    versus = " against ".join(f"{DOTS[sight.colours[seat]]} {sight.mention(seat)}" for seat in Seat)
    blocks: list[Block | None] = [f"### Hanamikoji #{match.id}\n{versus}"]
    controls = sight.afterwards()
    if match.status is Status.RUNNING:
        scored = bool(view.scorings) and not _both_have_acted(view)
        blocks += sight.scoring(view.scorings[-1]) if scored else ()
        blocks += [sight.table_picture(), _progress(sight)]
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
        f"{person(user_id)}, {words}", (hand_button(match.id),), plain=True, notify=user_id
    )


def _progress(sight: Sight) -> str:
    view = sight.view
    assert view.mover is not None
    task = f"to answer the {view.offer.action.label}" if view.offer else "to move"
    deadline = sight.match.deadline
    due = f"Time ends {moment(deadline)}." if deadline else "Thinking…"
    standing = (
        f"{DOTS[sight.colours[seat]]} {sentence(sight.mention(seat))}: "
        f"{narration.holdings(view.favor, seat)} · left: "
        + listed(action.label for action in view.actions[seat])
        for seat in Seat
    )
    return lines(
        f"**{sentence(sight.mention(view.mover))} {task}.** {due}",
        *standing,
        *(f"-# {line}" for line in narration.move_lines(view, sight.names)),
    )


def _both_have_acted(view: View) -> bool:
    return all(len(left) < 4 for left in view.actions)


def _spelled_out(block: Block | None) -> list[Block | None]:
    if not isinstance(block, Picture):
        return [block]
    return [Picture(block.name, block.drawing, block.alt, words=""), block.words]
