"""A tournament's news, and the organiser's confirmations, which preview the same lines."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bot.screens.parts import Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.phrases import PACES, RULE_SETS, bold_term_and_meaning, person, sentence, sentences
from bot.tournaments import arena, news, screens
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW
from bot.tournaments.model import (
    EMPTY_TO_PAUSE,
    EntrantStatus,
    Format,
    NewsItem,
    NewsKind,
    SeriesStatus,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.rulings import Action, Verdict
from bot.words import lazy_text, say, say_as, timestamp, translate

_OF_A_PAIRING = {
    NewsKind.BYE: lazy_text("{player} has a bye, which counts as a win."),
    NewsKind.NO_SHOW: lazy_text("{player} wins, as {opponent} did not play in time."),
    NewsKind.BOTH_ABSENT: lazy_text(
        "Neither {player} nor {opponent} played in time, so both lose."
    ),
    NewsKind.WALKOVER: lazy_text("{player} wins by walkover against {opponent}."),
    NewsKind.AWARDED: lazy_text("The organiser gives {player} the win against {opponent}."),
    NewsKind.OVERTURNED: lazy_text("The result is corrected: {player} wins against {opponent}."),
    NewsKind.RESTORED: lazy_text("The award is taken back: {player} wins against {opponent}."),
    NewsKind.VOIDED: lazy_text(
        "A match of {player} and {opponent} is void, so neither has the win."
    ),
    NewsKind.REOPENED: lazy_text(
        "{player} and {opponent} have no result now, and will play again."
    ),
    NewsKind.UNPAIRED: lazy_text("{player} and {opponent} are no longer paired."),
    NewsKind.KNOCKED_OUT: lazy_text("{player} beats {opponent}."),
    NewsKind.UNSCORED: lazy_text("The match of {player} and {opponent} scores nothing."),
}
_OF_A_PLAYER = {
    NewsKind.REMOVED: lazy_text("The organiser removes {player} from the tournament."),
    NewsKind.READMITTED: lazy_text("{player} is back in the tournament."),
    NewsKind.REMOVAL_UNDONE: lazy_text("The removal of {player} is taken back."),
    NewsKind.WITHDRAWN: lazy_text("{player} is withdrawn, after missing {limit} rounds in a row."),
    NewsKind.NAME_BLOCKED: lazy_text(
        "{player}, this server’s AutoMod blocked a message with the tournament’s name, "
        "so I leave the name out."
    ),
    NewsKind.NOT_CHECKED_IN: lazy_text("{player} did not check in, and is not paired."),
    NewsKind.PAUSED: lazy_text(
        "{player} missed a match or left it early, and is paused until pressing **Join**."
    ),
    NewsKind.SERIES_SKIPPED: lazy_text(
        "{player}, the series skips a date, as this server has too many open tournaments."
    ),
}
_OF_THE_TOURNAMENT = {
    NewsKind.START_MISSED: lazy_text(
        "I could not start it on time, so it waits for the organiser’s `/tournament start`."
    ),
    NewsKind.START_UNDONE: lazy_text("The start is taken back, and the sign-up is open again."),
    NewsKind.RESUMED: lazy_text("The cancellation is taken back, and the tournament goes on."),
}
_QUESTIONS = {
    Action.AWARD: lazy_text("Give {player} the win?"),
    Action.UNDO_AWARD: lazy_text("Take back the award to {player}?"),
    Action.REMOVE: lazy_text("Remove {player}?"),
    Action.READMIT: lazy_text("Take back the removal of {player}?"),
    Action.RESUME: lazy_text("Take back the cancellation?"),
    Action.UNDO_START: lazy_text("Take back the start?"),
}
_KNOCKING_OUT = (
    NewsKind.NO_SHOW,
    NewsKind.AWARDED,
    NewsKind.OVERTURNED,
    NewsKind.RESTORED,
    NewsKind.KNOCKED_OUT,
)
_PARTINGS = (
    NewsKind.NOT_CHECKED_IN,
    NewsKind.WITHDRAWN,
    NewsKind.REMOVED,
    NewsKind.CANCELLED,
    NewsKind.PODIUM,
)
_CONSEQUENCES_SHOWN = 12


def news_line(event: TournamentState, item: NewsItem) -> str | None:
    """Return a news item as text, or None if a later change has made it untrue."""
    tournament, kind = event.tournament, item.kind
    names = {"player": person(item.player or 0), "opponent": person(item.opponent or 0)}
    if kind in _OF_A_PAIRING:
        told = sentence(_of_a_pairing(event, item, names))
        return bold_term_and_meaning(screens.round_name(tournament, item.round), told)
    if kind in _OF_A_PLAYER:
        return sentence(say(_OF_A_PLAYER[kind].message, **names, limit=ABSENCES_TO_WITHDRAW))
    if kind is NewsKind.PODIUM:
        over = tournament.stage is Stage.FINISHED
        return lines(screens.early_end(event), *screens.podium_lines(event)) if over else None
    if kind is NewsKind.CANCELLED:
        return screens.cancellation(tournament) if tournament.stage is Stage.CANCELLED else None
    if kind in (NewsKind.REMINDER, NewsKind.MOVED):
        return _of_the_start(event, item)
    if kind is NewsKind.HELD:
        still_held = [entrant.user_id for entrant in arena.held(event)]
        return screens.why_held(event) if still_held == [item.player, item.opponent] else None
    if kind is NewsKind.NEW_TERMS:
        return _new_terms(event)
    if kind is NewsKind.SERIES_PAUSED:
        return _series_paused(tournament)
    return translate(_OF_THE_TOURNAMENT[kind])


def is_a_parting(event: TournamentState, item: NewsItem) -> bool:
    """Return whether an item ends the event for someone, who then wants to know of the next."""
    knocks_out = item.kind in (*_KNOCKING_OUT, NewsKind.BOTH_ABSENT)
    return item.kind in _PARTINGS or (knocks_out and event.tournament.format is Format.KNOCKOUT)


def next_event(starts_at: float | None) -> str | None:
    when = timestamp(starts_at, "F")
    return say("The next event here: {when}.", when=when) if starts_at else None


def news_message(
    event: TournamentState,
    told_lines: Iterable[str | None],
    notify: Sequence[int],
    kinds: Collection[NewsKind],
    picture: Picture | None,
) -> Screen:
    """Return a public message of news. It is plain, so that a notification shows its text."""
    tournament = event.tournament
    label = say_as("button", "All results") if tournament.round else say_as("button", "Show it")
    row = buttons(
        *screens.player_buttons(event),
        Button(label, control("tournament", tournament.id)),
        screens.manage_button(tournament) if NewsKind.SERIES_PAUSED in kinds else None,
    )
    words = lines(f"**{screens.title(tournament)}**", *told_lines)
    return replace(screen(words, picture, row, plain=True), notified=tuple(notify))


def why_no_match(event: TournamentState, user_id: int, next_start: float | None) -> str:
    """Return why a member has no match to open and, if they are out, when the next event is."""
    tournament, entrant = event.tournament, event.entrant(user_id)
    theirs = [p for p in event.pairings if entrant and entrant.seed in p.seeds and p.how]
    if not tournament.open:
        why = say("This tournament is over.")
    elif entrant is None:
        why = say("You are not in this tournament.")
    elif entrant.presence is EntrantStatus.PAUSED:
        return say("You are paused. Press **Join** to play on.")
    elif entrant.presence is EntrantStatus.REMOVED:
        why = say("The organiser removed you from this tournament.")
    elif entrant.absences >= ABSENCES_TO_WITHDRAW:
        why = say("You were withdrawn, after missing {limit} rounds.", limit=entrant.absences)
    elif not entrant.playing:
        why = say("You have left the tournament.")
    elif tournament.format is Format.KNOCKOUT and theirs and theirs[-1].winner != entrant.seed:
        why = say("You are out, as you lost in round {round}.", round=theirs[-1].round)
    elif tournament.stage is Stage.SIGN_UP:
        return say("This tournament has not started.")
    elif entrant in arena.held(event):
        return lines(screens.why_held(event))
    elif tournament.is_arena:
        return say("You are paired as soon as someone is free.")
    else:
        return say("You have no match in this round.")
    return sentences([why, next_event(next_start)])


def consequences(before: TournamentState, after: TournamentState) -> str:
    """Return what a change does, in the lines that its players will read."""
    items = news.between(before, after)
    shown = [i for n, i in enumerate(items) if n < _CONSEQUENCES_SHOWN or i is items[-1]]
    lost = news.podium(before) and after.tournament.open
    return lines(
        *(news_line(after, item) for item in shown),
        say("The titles are taken back until it is over again.") if lost else None,
        f"-# {say('More pairings change than fit here.')}" if shown != items else None,
    )


def void_effect(before: TournamentState, after: TournamentState) -> str:
    """Return what an admin's ending or voiding of one of its matches does to a tournament."""
    tournament = before.tournament
    effect = consequences(before, after) or say("The result of its pairing stays as it is.")
    unsettled = {pairing.meeting for pairing in after.pairings if not pairing.how}
    if any(old.meeting in unsettled and old not in after.pairings for old in before.pairings):
        effect = say("The match is played again.")
    hint = say(
        "`/tournament award` corrects a result, and `/tournament remove` takes a title away."
    )
    has_awards = not tournament.is_arena and tournament.stage is not Stage.CANCELLED
    return lines(_about(tournament), effect, f"-# {hint}" if has_awards else None)


def question(verdict: Verdict, notice: str | None = None) -> Screen:
    """Ask an organiser to confirm a ruling. Leave it is last, where a double tap would land."""
    ruling, before, after = verdict
    asked = say(_QUESTIONS[ruling.action].message, player=person(ruling.user_id))
    yes = Button.saying("Yes, do that", _control(verdict), "danger")
    return screen(
        lines(_about(before.tournament), notice, f"**{sentence(asked)}**"),
        consequences(before, after),
        (yes,),
        (Button.saying("Leave it", control("dismiss")),),
    )


def done(tournament: Tournament, words: str, undoing: Verdict | None) -> Screen:
    """Say what an organiser has done, with an Undo button while undoing is possible."""
    undo = undoing and Button.saying("Undo", _control(undoing))
    return screen(lines(_about(tournament), words), buttons(undo))


def _about(tournament: Tournament) -> str:
    return f"-# {screens.numbered(tournament)} · {screens.title(tournament, in_private=True)}"


def _control(verdict: Verdict) -> str:
    return control("rule", verdict.before.tournament.id, *verdict.ruling, verdict.stamp)


def _of_the_start(event: TournamentState, item: NewsItem) -> str | None:
    tournament, when = event.tournament, timestamp(event.tournament.starts_at, "F")
    if tournament.stage is not Stage.SIGN_UP or not tournament.starts_at:
        return None
    told = say("It starts soon: {when}.", when=when)
    if item.kind is NewsKind.MOVED:
        told = say("The start has moved to {when}.", when=when)
    check_in = say("Only those who check in are paired.") if tournament.checking_in else None
    return sentences([told, check_in]) if news.readers(event, item) else None


def _series_paused(tournament: Tournament) -> str | None:
    series, player = tournament.series, person(tournament.organiser_id)
    if series is None or series.status is not SeriesStatus.PAUSED:
        return None
    words = say(
        "{player}, the series is paused, as it lost its channel. **Manage** resumes it.",
        player=player,
    )
    if series.empty >= EMPTY_TO_PAUSE:
        words = say(
            "{player}, the series is paused after {limit} empty events. **Manage** resumes it.",
            player=player,
            limit=EMPTY_TO_PAUSE,
        )
    return sentence(words)


def _new_terms(event: TournamentState) -> str | None:
    tournament = event.tournament
    if tournament.stage is not Stage.SIGN_UP or not event.playing:
        return None
    terms = say(
        "The terms have changed: {rules}, {pace}.",
        rules=RULE_SETS[tournament.rules],
        pace=PACES[tournament.pace],
    )
    return sentences(
        [terms, screens.check_in_notice(tournament) if tournament.has_check_in else None]
    )


def _of_a_pairing(event: TournamentState, item: NewsItem, names: dict[str, str]) -> str:
    format_ = event.tournament.format
    if item.opponent is None and item.kind is not NewsKind.BYE:
        return say("{player} no longer has a bye.", **names)
    if item.kind is NewsKind.BYE and format_ is Format.ROUND_ROBIN:
        return say("{player} sits this round out.", **names)
    out = format_ is Format.KNOCKOUT and item.kind in _KNOCKING_OUT
    out = out and item.round != event.tournament.rounds
    return sentences(
        [
            say(_OF_A_PAIRING[item.kind].message, **names),
            sentence(say("{opponent} is out.", **names)) if out else None,
        ]
    )
