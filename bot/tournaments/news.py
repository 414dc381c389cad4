"""Works out what to announce after a tournament changes. Pure: two states in, news items out."""

from collections.abc import Iterator

from bot.ladder.archive import PODIUM
from bot.model.tournament import (
    NOBODY,
    Entrant,
    EntrantStatus,
    NewsItem,
    NewsKind,
    Pairing,
    Settlement,
    Stage,
    TournamentState,
)
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW

_BY_RESULT = {
    None: NewsKind.REOPENED,
    Settlement.PLAYED: NewsKind.RESTORED,
    Settlement.BYE: NewsKind.BYE,
    Settlement.NO_SHOW: NewsKind.NO_SHOW,
    Settlement.WALKOVER: NewsKind.WALKOVER,
    Settlement.AWARDED: NewsKind.AWARDED,
    Settlement.VOIDED: NewsKind.VOIDED,
}
_FOR_EVERYONE = (NewsKind.START_MISSED, NewsKind.START_UNDONE, NewsKind.CANCELLED, NewsKind.RESUMED)


def between(before: TournamentState, after: TournamentState) -> list[NewsItem]:
    """Return the news between two states, except what a match tells its players itself."""
    old, new = before.tournament, after.tournament
    if (old.stage is Stage.CANCELLED) != (new.stage is Stage.CANCELLED):
        return [NewsItem(NewsKind.RESUMED if new.open else NewsKind.CANCELLED)]
    if new.stage is Stage.SIGN_UP and old.stage is not Stage.SIGN_UP:
        return [NewsItem(NewsKind.START_UNDONE)]
    items = [*_of_entrants(before, after), *_of_pairings(before, after)]
    items.sort(key=lambda item: item.kind is NewsKind.WITHDRAWN)  # It follows from a no-show.
    if old.starts_at and not new.starts_at:
        items.append(NewsItem(NewsKind.START_MISSED))
    if new.name_blocked and not old.name_blocked:
        items.append(NewsItem(NewsKind.NAME_BLOCKED, player=new.organiser_id))
    if new.stage is Stage.FINISHED and (old.open or podium(before) != podium(after)):
        items.append(NewsItem(NewsKind.PODIUM))
    return items


def podium(event: TournamentState) -> list[tuple[int, int]]:
    """Return the place and the id of each player with a title, the champion first."""
    return sorted((e.place, e.user_id) for e in event.entrants if e.place and e.place <= PODIUM)


def readers(event: TournamentState, item: NewsItem) -> list[int]:
    """Return the user ids that an item is for. A player who left is not told of their walkovers."""
    if item.kind in _FOR_EVERYONE:
        busy = {seed for pairing in event.current if not pairing.how for seed in pairing.seeds}
        people = [e.user_id for e in event.entrants if e.playing or e.seed in busy]
        missed = item.kind is NewsKind.START_MISSED
        return list(dict.fromkeys([event.tournament.organiser_id] * missed + people))
    if item.kind is NewsKind.PODIUM:
        return [user_id for _, user_id in podium(event)]
    named = [item.player] if item.kind is NewsKind.WALKOVER else [item.player, item.opponent]
    return [user_id for user_id in named if user_id is not None]


def _of_entrants(before: TournamentState, after: TournamentState) -> Iterator[NewsItem]:
    earlier = {entrant.user_id: entrant for entrant in before.entrants}
    for entrant in after.entrants:
        if kind := _change_of(earlier.get(entrant.user_id, entrant), entrant):
            yield NewsItem(kind, player=entrant.user_id)


def _change_of(old: Entrant, new: Entrant) -> NewsKind | None:
    """Return the news about a change in an entrant's status. A voluntary change has none."""
    if old.presence is new.presence:
        return None
    if EntrantStatus.REMOVED in (old.presence, new.presence):
        return NewsKind.READMITTED if new.playing else NewsKind.REMOVED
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
        if dropped.seeds:
            yield _item(before, NewsKind.UNPAIRED, dropped)


def _result_of(event: TournamentState, old: Pairing, new: Pairing) -> NewsKind | None:
    if (old.how, old.winner) == (new.how, new.winner) or (
        not old.how and new.how is Settlement.PLAYED
    ):
        return None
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
