"""An organiser's decisions, and undoing them. Pure: a state in, a state out."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from bot.model import refusals
from bot.model.tournament import (
    NOBODY,
    CancelledFor,
    EntrantStatus,
    Pairing,
    Settlement,
    Stage,
    TournamentState,
)
from bot.tournaments import course, news

Running = Mapping[int, int]
"""The number of moves made in each running match of a tournament, by match id."""


class Action(StrEnum):
    AWARD = "award"
    UNDO_AWARD = "undo-award"
    REMOVE = "remove"
    READMIT = "readmit"
    RESUME = "resume"
    UNDO_START = "undo-start"


_UNDOING = {Action.AWARD: Action.UNDO_AWARD, Action.REMOVE: Action.READMIT}


class Ruling(NamedTuple):
    """One decision by an organiser."""

    action: Action
    user_id: int = 0
    round: int = 0
    """The round that it decides; for undoing a start, the rounds that had been asked for."""

    @property
    def undoing(self) -> "Ruling | None":
        return self._replace(action=_UNDOING[self.action]) if self.action in _UNDOING else None


class Verdict(NamedTuple):
    """A ruling, and the tournament before and after it."""

    ruling: Ruling
    before: TournamentState
    after: TournamentState

    @property
    def stamp(self) -> int:
        return stamp(self.before, self.after)


def stamp(before: TournamentState, after: TournamentState) -> int:
    """Return a checksum of a change's effects, so that a confirmation applies only to those."""
    items = [(item.kind.value, *item[1:]) for item in news.between(before, after)]
    return crc32(repr((items, news.podium(after))).encode())


def ruled(event: TournamentState, ruling: Ruling, running: Running, now: float) -> Verdict:
    """Apply a ruling and all its consequences. Raises a refusal if it does not apply."""
    action, user_id, round_ = ruling
    match action:
        case Action.AWARD:
            after = _awarded(event, user_id, round_, running)
        case Action.UNDO_AWARD:
            after = _award_undone(event, user_id, round_, running)
        case Action.REMOVE:
            after = course.advanced(course.removed(event, user_id))
        case Action.READMIT:
            after = _readmitted(event, user_id, running)
        case Action.RESUME:
            after = _resumed(event)
        case Action.UNDO_START:
            after = _start_undone(event, round_ or None, running, now)
    return Verdict(ruling, event, after)


def _awarded(
    event: TournamentState, user_id: int, round_: int, running: Running
) -> TournamentState:
    entrant, pairing = course.contested(event, user_id, round_)
    event = course.awarded(event, user_id, round_)
    if event.seeded(entrant.seed).playing and not entrant.playing:  # It excused an absence.
        event = _forfeits_reopened(event, entrant.seed, pairing.round, running)
    return _paired_again(event, pairing.round, running)


def _award_undone(
    event: TournamentState, user_id: int, round_: int, running: Running
) -> TournamentState:
    entrant, pairing = course.contested(event, user_id, round_)
    if (pairing.how, pairing.winner) != (Settlement.AWARDED, entrant.seed):
        raise refusals.NothingToUndo()
    how, winner = pairing.overruled, pairing.overruled_winner
    pairing = pairing._replace(overruled=None, overruled_winner=NOBODY)
    if how in (None, Settlement.PLAYED):  # A game may have been voided since.
        return _paired_again(_reopened(event, pairing, running), pairing.round, running)
    if how is Settlement.NO_SHOW:
        event = course.counted_absent(event, entrant.seed)
    restored = event.with_pairing(pairing._replace(how=how, winner=winner))
    return _paired_again(restored, pairing.round, running)


def _readmitted(event: TournamentState, user_id: int, running: Running) -> TournamentState:
    entrant = event.entrant(user_id)
    if entrant is None or entrant.presence is not EntrantStatus.REMOVED:
        raise refusals.NothingToUndo()
    if event.tournament.stage is Stage.SIGN_UP or entrant.seed < 0:  # They never had a seed.
        others = tuple(other for other in event.entrants if other != entrant)
        return course.joined(event._replace(entrants=others), user_id)
    if event.tournament.stage is Stage.CANCELLED:
        raise refusals.TournamentCancelled()
    event = event.with_entrant(entrant._replace(presence=EntrantStatus.PLAYING, removed_in=0))
    if not entrant.removed_in:
        return course.placed(event)
    event = _forfeits_reopened(event, entrant.seed, entrant.removed_in, running)
    return _paired_again(event, entrant.removed_in, running)


def _forfeits_reopened(
    event: TournamentState, seed: int, since: int, running: Running
) -> TournamentState:
    """Reopen what a player has lost, from a round on, only by being out of the tournament."""
    for pairing in event.pairings:
        lost = seed in pairing.seeds and pairing.winner != seed
        if lost and pairing.round >= since and pairing.how in (Settlement.WALKOVER, Settlement.BYE):
            event = _reopened(event, pairing, running)
    return event


def _resumed(event: TournamentState) -> TournamentState:
    tournament = event.tournament
    if tournament.cancelled_for is not CancelledFor.ORGANISER:
        raise refusals.NothingToUndo()
    stage = Stage.RUNNING if tournament.round or tournament.ends_at else Stage.SIGN_UP
    return course.changed(event, stage=stage, cancelled_for=None)


def _start_undone(
    event: TournamentState, rounds: int | None, running: Running, now: float
) -> TournamentState:
    if event.tournament.stage is Stage.SIGN_UP:
        raise refusals.NothingToUndo()
    _require_unplayed(course.require_open(event).pairings, running)
    back = {EntrantStatus.PAUSED: EntrantStatus.PLAYING}
    entrants = tuple(
        e._replace(
            presence=back.get(e.presence, e.presence), seen_in=0, absences=0, free_since=None
        )
        for e in event.entrants
    )
    starts_at = event.tournament.starts_at
    return course.changed(
        TournamentState(event.tournament, entrants),
        stage=Stage.SIGN_UP,
        round=0,
        ends_at=None,
        rounds=rounds,
        starts_at=starts_at if starts_at and starts_at > now else None,
    )


def _reopened(event: TournamentState, pairing: Pairing, running: Running) -> TournamentState:
    pairing = course.as_played(event, pairing)
    return event.with_pairing(pairing._replace(playing=pairing.match_id in running))


def _paired_again(event: TournamentState, round_: int, running: Running) -> TournamentState:
    """Pair again after a round whose result changed, keeping later pairings that come out the same.

    Raises `RoundBuiltUpon` if a pairing that would be dropped has already been played in.
    """
    on_top = [pairing for pairing in event.pairings if pairing.round > round_]
    rewound = event._replace(pairings=tuple(p for p in event.pairings if p.round <= round_))
    rewound = course.placed(course.changed(rewound, stage=Stage.RUNNING, round=round_))
    # Excuse no-shows in pairings that will be dropped, so that those players are paired too.
    for pairing in _dropped(on_top, course.advanced(rewound, on_top)):
        for seed in (
            set(pairing.seeds) - {pairing.winner} if pairing.how is Settlement.NO_SHOW else ()
        ):
            rewound = course.excused(rewound, seed)
    after = course.advanced(rewound, on_top)
    _require_unplayed(_dropped(on_top, after), running)
    return after


def _dropped(pairings: Sequence[Pairing], after: TournamentState) -> list[Pairing]:
    standing = {pairing.meeting for pairing in after.pairings}
    return [pairing for pairing in pairings if pairing.meeting not in standing]


def _require_unplayed(pairings: Sequence[Pairing], running: Running) -> None:
    for pairing in pairings:
        decided = pairing.how and not pairing.unplayed
        if (
            decided
            or pairing.first_wins + pairing.second_wins
            or running.get(pairing.match_id or 0)
        ):
            raise refusals.RoundBuiltUpon(pairing.round)
