"""A player's private panel: the table from their side, their cards, and the controls."""

from bot.ai.advice import Advice
from bot.ai.levels import Level
from bot.engine.moves import Gift, Move
from bot.engine.scoring import Scoring
from bot.engine.view import View
from bot.learning import advice_screens
from bot.model.limits import MORE_TIME
from bot.model.match import NO_SERVER, Status
from bot.model.refusals import Refusal
from bot.screens import my_matches, phrases
from bot.screens.hand import Draft, action_help, choice_words, outlook, own_table, turn_controls
from bot.screens.match_display import MatchDisplay, PositionDisplay, guide_button, share_button
from bot.screens.parts import Block, Button, Screen, buttons, control, lines, resting, screen
from bot.words import say, say_as, timestamp, translate


def panel(
    display: MatchDisplay,
    draft: Draft,
    notice: str | None = None,
    elsewhere: bool = False,
    more_waiting: bool = False,
    beginner: bool = False,
    scorings_seen: int = 0,
    next_level: str | None = None,
) -> Screen:
    """Return a player's panel. It is read from the controls up, since a chat shows its end.

    So what to tap stands under the table, what has just happened above it, and the rest on top.
    `more_waiting` means that it is their turn in another match. A `beginner` gets the actions
    explained. A new round shows the last one's scoring, unless `scorings_seen` includes it.
    """
    match, view = display.match, display.view
    next_match = Button.saying("Next match", control("next", match.id), "primary")
    onward = next_match if more_waiting else None
    if match.status is not Status.RUNNING:
        return _after_the_end(display, onward, next_level)
    draft = draft.at(view.ply)
    if draft.question or draft.more:
        return draft.question or _more(display)
    linked = elsewhere and match.channel_id and match.place.guild_id != NO_SERVER
    place = f" · <#{match.channel_id}>" if linked else ""
    if elsewhere and match.by_token:
        notice = say("A move made here cannot update the board, or ping your opponent there.")
    scored = None if draft.raised else _new_scoring(view, scorings_seen)
    news, earlier = _news(display, scored)
    # One tap answers an offer, so that must be over this round's cards.
    to_scoring = display.scoring_button() if scored and view.my_move and view.offer else None
    # A hint's grounds are in small print, which leaves room for the table that they speak of.
    hint = hint_words(view, draft.hint, draft.advice).replace("\n", "\n-# ") if draft.hint else None
    return screen(
        f"### {_title(view)}\n{_about(display)}{place}",
        display.table_buttons(),
        advice_screens.picture(display, why)
        if (why := draft.advice and draft.advice.contrast)
        else None,
        None if draft.taps is None else hint,
        lines(notice, news, f"-# {display.my_time() if view.my_move else _waiting(display)}"),
        own_table(display, None if to_scoring else scored, earlier),
        *turn_controls(
            display,
            draft,
            idle=buttons(onward, _idle_button(display), to_scoring),
            first=(Button.saying("More", control("more", match.id, view.ply)),),
            beginner=beginner,
            instead=hint if draft.taps is None else None,
        ),
    )


def table_and_controls(display: PositionDisplay, draft: Draft, task: str) -> list[Block | None]:
    """Return the blocks of an exercise: the table, the `task` and the controls."""
    return [own_table(display), task, *turn_controls(display, draft)]


def at_rest(display: MatchDisplay) -> Screen:
    """Return what replaces a panel before its token expires."""
    return resting(_about(display), control("refresh", display.match.id))


def ask_to_resign(display: MatchDisplay, counts: bool, cause: Refusal | None = None) -> Screen:
    """Ask to confirm resigning. Keep playing is last and alone, where a double tap would land."""
    match = display.match
    yes = control("resign-yes", match.id, int(counts), match.stamp)
    return screen(
        lines(my_matches.resignation_question(display.seen, counts, cause), _about(display)),
        (Button.saying("Yes, resign", yes, "danger"),),
        (Button.saying("Keep playing", control("back", match.id)),),
    )


def ask_to_give_time(display: MatchDisplay) -> Screen:
    match, ply, deadline = display.match, display.view.ply, int(display.match.deadline or 0)
    gifts = (
        Button(f"+ {phrases.duration(more)}", control("time-yes", match.id, ply, deadline, more))
        for more in MORE_TIME[match.pace]
    )
    return screen(
        lines(
            f"**{say('Give them more time for this move?')}**",
            _their_time(display),
            _about(display),
        ),
        tuple(gifts),
        (Button.saying("Not now", control("back", match.id)),),
    )


def hint_words(view: View, move: Move, advice: Advice | None) -> str:
    hint = say("**Hint:** I suggest {move}.", move=choice_words(move, view.rules, view.offer))
    return lines(hint, *(advice_screens.grounds(view, advice, brief=True) if advice else ()))


def _after_the_end(display: MatchDisplay, onward: Button | None, level: str | None) -> Screen:
    match = display.match
    won = match.status is Status.FINISHED and match.winner is display.view.seat
    title = say("You won!") if won else say("The match is over")
    shareable = match.status is Status.FINISHED and match.place.guild_id != NO_SERVER
    share = share_button("match", match.id) if shareable else None
    controls = buttons(onward, *display.buttons_after_the_end(), share)
    heading, offer = f"### {title}\n{_about(display)}", None
    if level:
        label = say_as("button", "Try level: {level}", level=phrases.LEVELS[level])
        offer = (Button(label, control("computer", level), "success"),)
    return screen(heading, display.table_buttons(), *display.ending(), offer, controls)


def _more(display: MatchDisplay) -> Screen:
    """Return the page behind More. No button is where a double tap would confirm anything."""
    match, view = display.match, display.view
    more_time = Button.saying("Give time", control("time", match.id, view.ply))
    revoke = Button.saying("Revoke my table links", control("revoke", match.id))
    may_give_time = not view.my_move and match.deadline and match.takes_more_time
    rules = phrases.rules_in_full(match.rules)
    position = phrases.position(view.round_number, view.ply + 1)
    return screen(
        f"### {phrases.sentence(position)}\n{_about(display)}",
        lines(*(line.removeprefix("-# ") for line in outlook(view))),
        lines(*(f"-# {line}" for line in display.move_lines())),
        lines(*(f"-# {line}" for line in (*action_help(view.actions[view.me]), rules))),
        buttons(more_time if may_give_time else None, revoke if display.table_link else None),
        buttons(display.scoring_button(), guide_button()),
        (
            Button(say_as("button: of a page", "Back"), control("back", match.id), "primary"),
            Button.saying("Resign", control("resign", match.id)),
        ),
    )


def _new_scoring(view: View, scorings_seen: int) -> Scoring | None:
    unseen = len(view.scorings) > scorings_seen and all(
        seat is not view.seat for seat, _ in view.log
    )
    return view.scorings[-1] if unseen else None


def _news(display: MatchDisplay, scored: Scoring | None) -> tuple[str, list[str]]:
    """Return one line on what has just happened, and the moves before that, which are pictured."""
    view = display.view
    moves = display.news()[: -1 if view.offer else None]  # The picture shows an open offer.
    if scored and not view.log:
        moves = display.last_turn(scored)
    told = moves[-1:]
    if scored:
        begins = say("No winner yet, so round {round} begins.", round=view.round_number)
        told.insert(0 if view.log else 1, f"**{begins}**")
    drew = (
        None if view.drawn is None else say("You drew {card}.", card=phrases.with_icon(view.drawn))
    )
    return phrases.sentences([*told, drew]), moves[:-1]


def _about(display: MatchDisplay) -> str:
    match, opponent = display.match, display.mention(display.view.me.other)
    words = say("Match #{match} against {opponent}", match=match.id, opponent=opponent)
    return f"-# {words} · {translate(phrases.RULE_SETS[match.rules])}"


def _idle_button(display: MatchDisplay) -> Button | None:
    match = display.match
    if not display.view.my_move:
        return Button.saying("Refresh", control("refresh", match.id))
    hint = Button.saying("Hint", control("hint", match.id, display.view.ply))
    return hint if match.against_computer else None


def _title(view: View) -> str:
    if not view.my_move:
        return say("Their turn")
    if view.offer is None:
        return say("Your turn")
    gift = isinstance(view.offer, Gift)
    return say("Answer their Gift") if gift else say("Answer their Competition")


def _their_time(display: MatchDisplay) -> str:
    return phrases.time_left(
        display.match, say("Their time ends {when}.", when=timestamp(display.match.deadline))
    )


def _waiting(display: MatchDisplay) -> str:
    if display.match.deadline is None:
        first = display.view.ply < 2 and Level(display.match.level or Level.NORMAL).is_compiled
        return phrases.sentences(
            [say("The computer is thinking…"), phrases.WAKING if first else None]
        )
    # Do not promise an update: a restart loses the token that edits this panel.
    return phrases.sentences([_their_time(display), say("No news? Press Refresh.")])
