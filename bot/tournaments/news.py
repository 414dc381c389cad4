"""Works out what to announce after a tournament changes. Pure: two states in, news items out."""

from collections.abc import Iterator, Sequence

from bot.ladder.archive import PODIUM
from bot.tournaments import arena
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW
from bot.tournaments.model import (
    NOBODY,
    Entrant,
    EntrantStatus,
    Format,
    NewsItem,
    NewsKind,
    Pairing,
    SeriesStatus,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)

_FEW_MATCHES = 4
"""With more of an arena's matches running, a wait for one of them is too short to announce."""
_BY_RESULT = {
    None: NewsKind.REOPENED,
    Settlement.PLAYED: NewsKind.RESTORED,
    Settlement.BYE: NewsKind.BYE,
    Settlement.NO_SHOW: NewsKind.NO_SHOW,
    Settlement.WALKOVER: NewsKind.WALKOVER,
    Settlement.AWARDED: NewsKind.AWARDED,
    Settlement.VOIDED: NewsKind.VOIDED,
}
_FOR_EVERYONE = (
    NewsKind.START_MISSED,
    NewsKind.START_UNDONE,
    NewsKind.CANCELLED,
    NewsKind.RESUMED,
    NewsKind.MOVED,
    NewsKind.NEW_TERMS,
)


def between(before: TournamentState, after: TournamentState) -> list[NewsItem]:
    """Return the news between two states, except what a match tells its players itself."""
    return [*_of_the_event(before, after), *_of_the_series(before.tournament, after.tournament)]


def _of_the_series(old: Tournament, new: Tournament) -> Iterator[NewsItem]:
    if old.series and old.series.running and new.series:
        if new.series.status is SeriesStatus.PAUSED:
            yield NewsItem(NewsKind.SERIES_PAUSED, player=new.organiser_id)
        elif new.series.retry_at > old.series.retry_at and new.series.next_at > old.series.next_at:
            yield NewsItem(NewsKind.SERIES_SKIPPED, player=new.organiser_id)


def _of_the_event(before: TournamentState, after: TournamentState) -> list[NewsItem]:
    old, new = before.tournament, after.tournament
    if (old.stage is Stage.CANCELLED) != (new.stage is Stage.CANCELLED):
        return [NewsItem(NewsKind.RESUMED if new.open else NewsKind.CANCELLED)]
    if new.stage is Stage.SIGN_UP and old.stage is not Stage.SIGN_UP:
        return [NewsItem(NewsKind.START_UNDONE)]
    items = [*_of_entrants(before, after), *_of_pairings(before, after)]
    # These follow from a pairing's result.
    items.sort(key=lambda item: item.kind in (NewsKind.WITHDRAWN, NewsKind.PAUSED))
    held = arena.held(after)
    if held and held != arena.held(before) and len(after.current) <= _FEW_MATCHES:
        items.append(NewsItem(NewsKind.HELD, 0, *(entrant.user_id for entrant in held)))
    if old.starts_at and not new.starts_at:
        items.append(NewsItem(NewsKind.START_MISSED))
    elif new.reminded and not old.reminded:
        items.append(NewsItem(NewsKind.REMINDER))
    elif new.starts_at != old.starts_at:
        items.append(NewsItem(NewsKind.MOVED))
    if (new.rules, new.pace) != (old.rules, old.pace):
        items.append(NewsItem(NewsKind.NEW_TERMS))
    if new.name_blocked and not old.name_blocked:
        items.append(NewsItem(NewsKind.NAME_BLOCKED, player=new.organiser_id))
    if new.stage is Stage.FINISHED and (old.open or podium(before) != podium(after)):
        items.append(NewsItem(NewsKind.PODIUM))
    return items


def without_repeats(items: Sequence[NewsItem]) -> list[NewsItem]:
    """Keep the last of repeated items, such as an award that was undone and given again.

    News of a moved start says all that a reminder would.
    """
    kept = reversed(dict.fromkeys(reversed(items)))
    moved = NewsItem(NewsKind.MOVED) in items
    return [item for item in kept if not (moved and item.kind is NewsKind.REMINDER)]


def podium(event: TournamentState) -> list[tuple[int, int]]:
    """Return the place and the id of each player with a title, the champion first."""
    return sorted((e.place, e.user_id) for e in event.entrants if e.place and e.place <= PODIUM)


def readers(event: TournamentState, item: NewsItem) -> list[int]:
    """Return the user ids that an item is for. A player who left is not told of their walkovers."""
    if item.kind is NewsKind.REMINDER:
        return [entrant.user_id for entrant in event.playing if not entrant.checked_in]
    if item.kind in _FOR_EVERYONE:
        busy = {seed for pairing in event.current if not pairing.how for seed in pairing.seeds}
        people = [e.user_id for e in event.entrants if e.playing or e.seed in busy]
        missed = item.kind is NewsKind.START_MISSED
        return list(dict.fromkeys([event.tournament.organiser_id] * missed + people))
    if item.kind is NewsKind.PODIUM:
        return [user_id for _, user_id in podium(event)]
    only = {NewsKind.WALKOVER: [item.player], NewsKind.KNOCKED_OUT: [item.opponent]}
    named = only.get(item.kind, [item.player, item.opponent])
    return [user_id for user_id in named if user_id is not None]


def _of_entrants(before: TournamentState, after: TournamentState) -> Iterator[NewsItem]:
    earlier = {entrant.user_id: entrant for entrant in before.entrants}
    for entrant in after.entrants:
        if kind := _change_of(earlier.pop(entrant.user_id, entrant), entrant):
            yield NewsItem(kind, player=entrant.user_id)
    if before.tournament.checking_in and after.tournament.stage is not Stage.SIGN_UP:
        yield from (NewsItem(NewsKind.NOT_CHECKED_IN, player=user_id) for user_id in earlier)


def _change_of(old: Entrant, new: Entrant) -> NewsKind | None:
    """Return the news about a change in an entrant's status. A voluntary change has none."""
    if old.presence is new.presence:
        return None
    if new.presence is EntrantStatus.REMOVED:
        return NewsKind.REMOVED
    if old.presence is EntrantStatus.REMOVED:
        return NewsKind.READMITTED if new.playing else NewsKind.REMOVAL_UNDONE
    if new.presence is EntrantStatus.PAUSED:
        return NewsKind.PAUSED if new.absences > old.absences else None
    if max(old.absences, new.absences) < ABSENCES_TO_WITHDRAW:
        return None
    return NewsKind.READMITTED if new.playing else NewsKind.WITHDRAWN


def _of_pairings(before: TournamentState, after: TournamentState) -> Iterator[NewsItem]:
    earlier = {pairing.meeting: pairing for pairing in before.pairings}
    for pairing in after.pairings:
        old = earlier.pop(pairing.meeting, pairing._replace(how=None, winner=NOBODY))
        if pairing.seeds and (kind := _result_of(after, old, pairing)):
            yield _item(after, kind, pairing)
    for dropped in earlier.values():
        if len(dropped.seeds) == 2 or dropped.winner:  # A round robin's rest is no point to lose.
            yield _item(before, NewsKind.UNPAIRED, dropped)


def _result_of(event: TournamentState, old: Pairing, new: Pairing) -> NewsKind | None:
    tournament = event.tournament
    if (old.how, old.winner) == (new.how, new.winner):
        return None
    if tournament.is_arena and new.how:
        return None if new.how in (Settlement.PLAYED, Settlement.UNFINISHED) else NewsKind.UNSCORED
    if not old.how and new.how is Settlement.PLAYED:
        is_out = tournament.format is Format.KNOCKOUT and new.round != tournament.rounds
        return NewsKind.KNOCKED_OUT if is_out else None
    if new.how is Settlement.AWARDED and old.winner != NOBODY:
        return NewsKind.OVERTURNED
    if new.how is Settlement.NO_SHOW and new.winner == NOBODY:
        return NewsKind.BOTH_ABSENT
    if new.how in (Settlement.BYE, Settlement.WALKOVER) and not any(
        event.seeded(s).playing for s in new.seeds
    ):
        return None
    return _BY_RESULT[new.how]


def _item(event: TournamentState, kind: NewsKind, pairing: Pairing) -> NewsItem:
    seeds = sorted(pairing.seeds, key=lambda seed: seed != pairing.winner)
    return NewsItem(kind, pairing.round, *(event.seeded(seed).user_id for seed in seeds))
