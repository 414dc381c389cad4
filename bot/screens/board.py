"""What everyone in the channel sees: the challenge, the board, reminders and news."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.moves import Gift
from bot.engine.pieces import Seat, listed
from bot.engine.view import View
from bot.matches.turn_clock import given_up_at
from bot.model.match import Alert, Ending, Status
from bot.model.match_view import VisibleMatch
from bot.screens import narration
from bot.screens.guide import invitation
from bot.screens.match_display import (
    MatchDisplay,
    guide_button,
    hand_button,
    replay_button,
    why_it_does_not_count,
)
from bot.screens.parts import Block, Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.phrases import (
    RULE_SETS,
    RULES,
    clock_terms,
    name_of_round,
    person,
    rules_in_full,
    sentence,
    sentences,
    term_and_meaning,
    time_left,
    versus,
)
from bot.words import lazy_text, say, timestamp

_LONGEST_LABEL = 38
_CLOSED = {
    Status.DECLINED: lazy_text("It was declined."),
    Status.WITHDRAWN: lazy_text("It was withdrawn."),
    Status.EXPIRED: lazy_text("It has expired."),
    Status.CANCELLED: lazy_text("It was removed by an admin."),
}


def title(match_id: int) -> str:
    return say("Hanamikoji #{match}", match=match_id)


def challenge(match: VisibleMatch, newcomer: bool = False) -> Screen:
    who = {"player": person(match.challenger_id), "opponent": person(match.opponent_id or 0)}
    if match.status is not Status.WAITING:
        made = say("{player} made an open challenge.", **who)
        if match.opponent_id is not None:
            made = say("{player} challenged {opponent}.", **who)
        return screen(sentences([sentence(made), _CLOSED[match.status]]))
    call = say("{player} challenges {opponent} to Hanamikoji!", **who)
    if match.opponent_id is None:
        call = say("{player} challenges anyone to Hanamikoji!", **who)
    elif match.rematch_of:
        call = say("{player} challenges {opponent} to a rematch!", **who)
    terms = (RULE_SETS[match.rules], RULES[match.rules]), clock_terms(match)
    asks, answers = (
        match.reader in (None, id_) for id_ in (match.challenger_id, match.opponent_id)
    )
    expiry = say(
        "Match #{match} · The challenge expires {when}.",
        match=match.id,
        when=timestamp(match.deadline),
    )
    unpinged = say("Sent without a ping, after several in the last hour.")
    offer = screen(
        lines(
            f"<@&{match.role_id}> {call}" if match.role_id else call,
            *(say("**{term}:** {meaning}.", term=sentence(t), meaning=m) for t, m in terms),
            say("**Friendly:** nobody’s rating changes.")
            if match.timed and not match.rated
            else None,
            f"-# {expiry}",
            f"-# {unpinged}" if match.pinged else None,
            invitation() if newcomer else None,
        ),
        buttons(
            Button.saying("Accept", control("accept", match.id), "success") if answers else None,
            Button.saying("Decline", control("decline", match.id))
            if match.opponent_id and answers
            else None,
            Button.saying("Withdraw", control("withdraw", match.id)) if asks else None,
            guide_button(),
        ),
        plain=True,
        notify=match.opponent_id if answers and not match.pinged else None,
    )
    return replace(offer, role=match.role_id)


def without_cards(match: VisibleMatch, newcomer: bool = False) -> Screen:
    """Return the screen of a challenge, or of a match cancelled or voided for a damaged log."""
    if match.ending in (None, Ending.ADMIN):
        return challenge(match, newcomer)
    return screen(f"### {title(match.id)}\n{versus(*_names(match))}", why_it_does_not_count(match))


def dealing(match: VisibleMatch) -> Screen:
    """Return the placeholder shown until the board of a match against the computer appears."""
    player = person(match.challenger_id)
    opponent = person(match.player(match.challenger_seat.other), match.level)
    words = say("{player} sits down with {opponent}. Dealing…", player=player, opponent=opponent)
    return screen(words, plain=True)


def moved_to_thread(match: VisibleMatch) -> Screen:
    facts = {"players": listed(_names(match)), "match": match.id}
    if match.status is Status.RUNNING:
        words = say("{players} play match #{match}.", **facts)
        if match.channel_id:
            thread = f"<#{match.channel_id}>"
            words = say("{players} play match #{match} in {channel}.", channel=thread, **facts)
        return screen(sentence(words), (hand_button(match.id),))
    # Leave the thread out now: if it were deleted, nothing would update this message.
    return screen(
        lines(
            sentence(say("{players} played match #{match}.", **facts)), why_it_does_not_count(match)
        ),
        (replay_button(match.id),) if match.status is Status.FINISHED else None,
    )


def board(display: MatchDisplay, spelled_out: bool = False) -> Screen:
    """Return the public board. `spelled_out` adds each picture's text, for text mode."""
    match, view = display.match, display.view
    round_, players = _tournament_round(match), display.players(dots=not spelled_out)
    blocks: list[Block | None] = [
        lines(f"### {title(match.id)}", round_ and f"**{round_}**", _games_won(match), players)
    ]
    controls = display.buttons_after_the_end()
    if match.status is Status.RUNNING:
        both_have_acted = all(len(left) < 4 for left in view.actions)
        scored = bool(view.scorings) and not both_have_acted
        blocks += display.scoring(view.scorings[-1]) if scored else ()
        blocks += [display.table_picture(), _progress(display, spelled_out)]
        controls = buttons(
            hand_button(match.id),
            display.watch_button(),
            guide_button(),
            None if scored else display.scoring_button(),
        )
    else:
        blocks += display.ending()
    if spelled_out:
        blocks = [part for block in blocks for part in _spelled_out(block)]
    rules = rules_in_full(match.rules)
    pace, meaning = clock_terms(match)
    terms = [rules, meaning if match.timed else pace]
    terms += [say("across servers")] if match.shared else []
    terms += (
        [say("friendly")] if match.timed and not (match.rated or match.against_computer) else []
    )
    return screen(*blocks, f"-# {' · '.join(terms)}", controls)


def alert(match: VisibleMatch, user_id: int) -> Screen:
    """Return the ping that tells a player that it is their turn, or that time is short.

    It is brief, because it may stand under their panel and push that up.
    """
    facts = {"player": person(user_id), "match": match.id, "when": timestamp(match.deadline)}
    words = say("{player}, it’s your turn in Hanamikoji #{match}. Your time ends {when}.", **facts)
    if not match.timed:
        words = say("{player}, it’s your turn in Hanamikoji #{match}.", **facts)
    elif match.alert is Alert.WARNING:
        words = say(
            "{player}, your time in Hanamikoji #{match} runs out {when}. Move now!", **facts
        )
    told = lines(words, _small(_tournament_round(match)))
    return screen(told, (hand_button(match.id),), plain=True, notify=user_id)


def alert_at_rest(match: VisibleMatch, user_id: int) -> Screen:
    """Return the text that replaces a ping which cannot be deleted once the turn is over."""
    words = say(
        "{player}, the latest board of Hanamikoji #{match} shows whose turn it is.",
        player=person(user_id),
        match=match.id,
    )
    return screen(_small(words), (hand_button(match.id),), plain=True)


def alert_elsewhere(match: VisibleMatch, user_id: int) -> Screen:
    """Return a DM ping with no button: only a click at the board can update it and ping back."""
    words = say(
        "It’s your turn in Hanamikoji #{match}. Press **My hand** at its board.", match=match.id
    )
    return screen(words, plain=True, notify=user_id)


def out_of_reach(match: VisibleMatch, user_id: int) -> Screen:
    """Return the DM for a cross-server player whom the bot cannot reach at their board."""
    words = say(
        "It’s your turn in Hanamikoji #{match}, and I cannot reach you at its board. "
        "Your time ends {when}. You can move here, and `/board` brings the board here.",
        match=match.id,
        when=timestamp(given_up_at(match)),
    )
    return screen(words, (hand_button(match.id),), plain=True, notify=user_id)


def started(match: VisibleMatch) -> Screen:
    players = versus(*_names(match))
    words = say("Hanamikoji #{match} has started: {players}.", match=match.id, players=players)
    prompt = (
        say("Press **My hand** now, or you count as absent.")
        if match.tournament_id
        else say("Press **My hand** to see your cards.")
    )
    told = lines(sentences([words, prompt]), _small(_tournament_round(match)))
    return screen(told, (hand_button(match.id),), plain=True)


def ended(match: VisibleMatch, view: View | None) -> Screen:
    """Return the message that says a match is over. `view` is the spectators' view."""
    names = _names(match)
    words = say("Hanamikoji #{match} is over: {players}.", match=match.id, players=versus(*names))
    outcome = why_it_does_not_count(match) or (view and narration.outcome_words(view, names))
    look = Button.saying("See how it ended", control("hand", match.id))
    return screen(lines(words, outcome or None), (look,) if view else None, plain=True)


def in_each_language(versions: Sequence[Screen], notify: Sequence[int] = ()) -> Screen:
    """Merge translations of one message into one, whose buttons carry each of their labels."""
    blocks: list[Block] = []
    for same in zip(*(version.blocks for version in versions), strict=True):
        if rows := [block for block in same if isinstance(block, tuple)]:
            blocks.append(tuple(map(_with_each_label, zip(*rows, strict=True))))
        else:
            blocks += same
    return replace(versions[0], blocks=tuple(blocks), notified=(*versions[0].notified, *notify))


def _with_each_label(versions: Sequence[Button]) -> Button:
    label = " · ".join(dict.fromkeys(button.label for button in versions))
    return replace(versions[0], label=label) if len(label) <= _LONGEST_LABEL else versions[0]


def _tournament_round(match: VisibleMatch) -> str | None:
    if match.tournament_id is None or match.tournament_round is None:
        return None
    if (facts := match.round_facts) is None:
        numbers = {"tournament": match.tournament_id, "round": match.tournament_round}
        return say("Tournament {tournament}, round {round}", **numbers)
    tournament = say("Tournament {tournament}", tournament=match.tournament_id)
    return f"{name_of_round(facts.format, match.tournament_round, facts.rounds)} · {tournament}"


def _games_won(match: VisibleMatch) -> str | None:
    """Return the score of a best of three, with this game in it once it is over."""
    if not (match.round_facts and match.round_facts.games_won):
        return None
    seats = match.challenger_seat, match.challenger_seat.other
    winner = match.winner if match.status is Status.FINISHED else None
    if match.ending is Ending.RESIGNATION and match.quitter is not None:
        winner = match.quitter.other
    before = zip(match.round_facts.games_won, seats, strict=True)
    score = "–".join(str(won + (seat is winner)) for won, seat in before)
    first, second = (person(match.player(seat)) for seat in seats)
    return term_and_meaning(sentence(say("best of three")), f"{first} **{score}** {second}")


def _small(words: str | None) -> str | None:
    return words and f"-# {words}"


def _names(match: VisibleMatch) -> narration.Names:
    return narration.Names(*(person(match.player(seat), match.level) for seat in Seat))


def _progress(display: MatchDisplay, spelled_out: bool) -> str:
    match, view = display.match, display.view
    assert view.mover is not None
    player = display.mention(view.mover)
    task = say("{player} to move.", player=player)
    if isinstance(view.offer, Gift):
        task = say("{player} to answer the Gift.", player=player)
    elif view.offer:
        task = say("{player} to answer the Competition.", player=player)
    due = time_left(match, say("Time ends {when}.", when=timestamp(match.deadline)))
    standing = (
        say(
            "{player}: {holdings} · left: {actions}",
            player=display.badge(seat),
            holdings=narration.holdings(view.favor, seat),
            actions=listed(action.label for action in view.actions[seat]),
        )
        for seat in (display.seating.near.other, display.seating.near)  # As in the picture.
        if not spelled_out  # The picture's text already says this.
    )
    return lines(
        f"**{sentence(task)}** {due if match.deadline else say('Thinking…')}",
        *standing,
        *(f"-# {line}" for line in display.move_lines()),
    )


def _spelled_out(block: Block | None) -> list[Block | None]:
    if not isinstance(block, Picture):
        return [block]
    return [replace(block, words=""), block.text]
