"""An organiser's decisions, and undoing them. Pure: a state in, a state out.

A ruling and its Undo leave the event as if neither had happened, but for a stopped match being
dealt afresh. So the Undo puts back what the ruling overwrote, and keeps what has happened since.
"""

from collections.abc import Collection, Iterable, Mapping, Set
from enum import StrEnum
from itertools import count
from typing import NamedTuple
from zlib import crc32

from bot.matches.turn_clock import is_due
from bot.model import refusals
from bot.tournaments import arena, course, news
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW
from bot.tournaments.model import (
    NOBODY,
    CancelledFor,
    Entrant,
    EntrantStatus,
    Meeting,
    Pairing,
    Settlement,
    Stage,
    TournamentState,
    UndoRecord,
)

Running = Mapping[int, int]
"""The number of moves made in each running match of a tournament, by match id."""
_NOTHING_KEPT = UndoRecord()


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

    def subject(self, event: TournamentState) -> str:
        """Return the key under which the record for this Undo is kept."""
        entrant = event.entrant(self.user_id)
        return f"{self.action} {entrant.seed} {self.round}" if entrant else self.action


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


def undo_record(before: TournamentState, after: TournamentState) -> UndoRecord:
    """Return what must be kept to undo a change."""
    ruled_on = {entrant.user_id: entrant._replace(user_id=0) for entrant in after.entrants}
    entrants = tuple(
        (entrant._replace(user_id=0), ruled_on[entrant.user_id])
        for entrant in before.entrants
        if entrant.user_id in ruled_on
    )
    return UndoRecord(
        entrants, tuple(before.current if before.tournament.is_arena else before.pairings)
    )


def ruled(
    event: TournamentState,
    ruling: Ruling,
    running: Running,
    now: float,
    record: UndoRecord = _NOTHING_KEPT,
) -> Verdict:
    """Apply a ruling and all its consequences. Raises a refusal if it does not apply.

    An Undo takes the `record` of the change that it undoes.
    """
    action, user_id, round_ = ruling
    match action:
        case Action.AWARD:
            after = _awarded(event, user_id, round_, running)
        case Action.UNDO_AWARD:
            after = _award_undone(event, user_id, round_, running, record)
        case Action.REMOVE:
            after = course.advanced(course.removed(event, user_id))
        case Action.READMIT:
            after = _readmitted(event, user_id, running, now, record)
        case Action.RESUME:
            after = _resumed(event, record)
        case Action.UNDO_START:
            after = _start_undone(event, round_ or None, running, now, record)
    if after.tournament.open and not event.tournament.open:
        # An erasure withdraws a player only from the tournaments that are open.
        for erased in (entrant for entrant in after.playing if entrant.user_id < 0):
            after = course.left(after, erased.user_id)
        after = course.advanced(after)
    if _is_a_running_arena(after, now):
        after = arena.paired(after, now)  # At once, so that its Undo knows what it must drop.
    return Verdict(ruling, event, after)


def _awarded(
    event: TournamentState, user_id: int, round_: int, running: Running
) -> TournamentState:
    entrant, pairing = course.contested(event, user_id, round_)
    event = course.awarded(event, user_id, round_)
    back = {entrant.seed} if event.seeded(entrant.seed).playing and not entrant.playing else set()
    forfeits = (p for p in event.pairings if p.round > pairing.round)
    event = _forfeits_reopened(event, back, forfeits, running)
    return _paired_again(event, pairing.round, running, back)


def _award_undone(
    event: TournamentState, user_id: int, round_: int, running: Running, record: UndoRecord
) -> TournamentState:
    entrant, award = course.contested(event, user_id, round_)
    if (award.how, award.winner) != (Settlement.AWARDED, entrant.seed):
        raise refusals.NothingToUndo()
    plain = award._replace(overruled=None, overruled_winner=NOBODY)
    was = next((p for p in record.pairings if p.meeting == award.meeting), plain)
    pairing = award._replace(
        how=award.overruled,
        winner=award.overruled_winner,
        overruled=was.overruled,
        overruled_winner=was.overruled_winner,
    )
    if pairing.how in (None, Settlement.PLAYED):  # A game may have been voided since.
        pairing = _reopened(event, pairing, running)
    return _paired_again(event.with_pairing(pairing), award.round, running, (), record)


def _readmitted(
    event: TournamentState, user_id: int, running: Running, now: float, record: UndoRecord
) -> TournamentState:
    entrant, tournament = event.entrant(user_id), event.tournament
    if entrant is None or entrant.presence is not EntrantStatus.REMOVED:
        raise refusals.NothingToUndo()
    if tournament.stage is Stage.SIGN_UP or entrant.seed < 0:
        others = tuple(other for other in event.entrants if other != entrant)
        late = course.joined(event._replace(entrants=others), user_id)  # There may be no room.
        back = event.with_entrant(entrant._replace(presence=EntrantStatus.PLAYING))
        return back if tournament.stage is Stage.SIGN_UP else late
    if tournament.stage is Stage.CANCELLED:
        raise refusals.TournamentCancelled()
    seed, since = entrant.seed, entrant.removed_in
    was = next((old for old, _ in record.entrants if old.seed == seed), Entrant(seed, 0))
    event = event.with_entrant(entrant._replace(presence=was.presence, removed_in=0))
    if _is_a_running_arena(event, now):
        return _dealt_afresh(event, seed, running, record)
    if not since:
        return course.placed(event)
    settled = {pairing.meeting for pairing in record.pairings if pairing.how}
    forfeits = (p for p in event.pairings if p.round >= since and p.meeting not in settled)
    event = _forfeits_reopened(event, {seed}, forfeits, running)
    return _paired_again(event, since, running, {seed}, record)


def _dealt_afresh(
    event: TournamentState, seed: int, running: Running, record: UndoRecord
) -> TournamentState:
    """Reopen the arena pairing that a removal stopped, unless those it set free have played on."""
    waited = {old.seed: old.free_since for old, _ in record.entrants if old.free_since}
    for stopped in (pairing for pairing in record.pairings if seed in pairing.seeds):
        since = [
            p
            for p in event.pairings
            if p.round > stopped.round
            and (stopped.other(seed) in p.seeds or (not p.how and waited.keys() >= set(p.seeds)))
        ]
        if not any(pairing.how or _is_played(pairing, running) for pairing in since):
            pairings = tuple(
                _reopened(event, p, running) if p.meeting == stopped.meeting else p
                for p in event.pairings
                if p not in since
            )
            event = event._replace(pairings=pairings)
    entrants = (e._replace(free_since=e.free_since or waited.get(e.seed)) for e in event.entrants)
    return event._replace(entrants=tuple(entrants))


def _resumed(event: TournamentState, record: UndoRecord) -> TournamentState:
    tournament = event.tournament
    if tournament.cancelled_for is not CancelledFor.ORGANISER:
        raise refusals.NothingToUndo()
    for pairing in event.current:
        if pairing.how is Settlement.VOIDED and pairing not in record.pairings:
            event = event.with_pairing(course.as_played(event, pairing))  # There is time after all.
    stage = Stage.RUNNING if tournament.round or tournament.ends_at else Stage.SIGN_UP
    return course.changed(event, stage=stage, cancelled_for=None)


def _start_undone(
    event: TournamentState, rounds: int | None, running: Running, now: float, record: UndoRecord
) -> TournamentState:
    if event.tournament.stage is Stage.SIGN_UP:
        raise refusals.NothingToUndo()
    if any(_is_played(pairing, running) for pairing in course.require_open(event).pairings):
        raise refusals.PlayHasBegun()
    starts_at = event.tournament.starts_at
    sign_up = course.changed(
        TournamentState(event.tournament),
        stage=Stage.SIGN_UP,
        round=0,
        ends_at=None,
        rounds=rounds,
        starts_at=starts_at if starts_at and starts_at > now else None,
    )
    signed_up = {then.seed: old for old, then in record.entrants}
    latecomers = count(1 + max((old.seed for old in signed_up.values()), default=0))
    entrants = []
    for entrant in event.entrants:
        was = signed_up.get(entrant.seed) or Entrant(
            next(latecomers), 0, checked_in=sign_up.tournament.checking_in
        )
        removed = entrant.presence is EntrantStatus.REMOVED
        if entrant.presence is not EntrantStatus.LEFT or entrant.absences >= ABSENCES_TO_WITHDRAW:
            presence = EntrantStatus.REMOVED if removed else EntrantStatus.PLAYING
            entrants.append(was._replace(user_id=entrant.user_id, presence=presence))
    return sign_up._replace(entrants=tuple(sorted(entrants)))


def _reopened(event: TournamentState, pairing: Pairing, running: Running) -> Pairing:
    return course.as_played(event, pairing)._replace(playing=pairing.match_id in running)


def _forfeits_reopened(
    event: TournamentState, seeds: Set[int], among: Iterable[Pairing], running: Running
) -> TournamentState:
    """Reopen what some players have lost only by being out of the tournament."""
    for pairing in among:
        lost = seeds & set(pairing.seeds) - {pairing.winner}
        if lost and pairing.how in (Settlement.WALKOVER, Settlement.BYE):
            event = event.with_pairing(_reopened(event, pairing, running))
    return event


def _paired_again(
    event: TournamentState,
    round_: int,
    running: Running,
    back: Collection[int],
    record: UndoRecord = _NOTHING_KEPT,
) -> TournamentState:
    """Pair again after a round whose result changed, keeping later pairings that come out the same.

    `back` are the seeds that the change lets in again. Raises `RoundBuiltUpon` if a pairing that
    would be dropped has already been played in.
    """
    on_top = [pairing for pairing in event.pairings if pairing.round > round_]
    rewound = event._replace(pairings=tuple(p for p in event.pairings if p.round <= round_))
    rewound = course.placed(course.changed(rewound, stage=Stage.RUNNING, round=round_))
    out = {old.seed for old, then in record.entrants if then.playing and not old.playing}
    recorded = {p.meeting: p._replace(playing=p.match_id in running) for p in record.pairings}
    # Whoever was let in by the ruling that is undone forfeits again what it reopened.
    known = recorded | {
        p.meeting: p for p in on_top if out.isdisjoint(p.seeds) or _same(p, recorded)
    }

    def following(state: TournamentState) -> TournamentState:
        number = state.tournament.round + 1
        pairings = [pairing for pairing in record.pairings if pairing.round == number]
        field = {seed for p in pairings or on_top if p.round == number for seed in p.seeds}
        # The same results lead to the same round as before the ruling, or to the same end.
        if not all(_same(pairing, recorded) for pairing in state.pairings):
            if not field:
                return course.next_round(state)
            # The field is as it was, whoever has joined or left since.
            field = (field - out) | {seed for seed in back if state.seeded(seed).playing}
            pairings = course.next_pairings(state, sorted(field))
        kept = [known.get(p.meeting, p)._replace(board=p.board) for p in pairings]
        return course.with_round(state, kept)

    # Who is in decides the walkovers, and depends on which pairings stand, which a trial shows.
    in_doubt = [pairing for pairing in on_top if not _same(pairing, recorded)]
    trial = course.advanced(_with_attendance(rewound, event, in_doubt, record), following)
    rewound = _with_attendance(rewound, event, _dropped(on_top, trial, known), record)
    after = course.advanced(rewound, following)
    for pairing in _dropped(on_top, after, known):
        if _is_played(pairing, running):
            raise refusals.RoundBuiltUpon(pairing.round)
    return after


def _with_attendance(
    rewound: TournamentState,
    event: TournamentState,
    dropped: Collection[Pairing],
    record: UndoRecord,
) -> TournamentState:
    """Take back what the dropped pairings, and the ruling on record, did to the players."""
    for pairing in (pairing for pairing in dropped if pairing.how is Settlement.NO_SHOW):
        for seed in set(pairing.seeds) - {pairing.winner}:
            rewound = course.excused(rewound, seed)
    recorded = {pairing.meeting: pairing for pairing in record.pairings}
    decided_since = [
        p
        for p in event.pairings
        if p.how in (Settlement.PLAYED, Settlement.NO_SHOW, Settlement.AWARDED)
        and not (p in dropped or _same(p, recorded))
    ]
    played_on = {seed for pairing in decided_since for seed in pairing.seeds}
    stopped = {pairing.match_id for pairing in dropped if pairing.match_id}
    for was, then in record.entrants:
        entrant = rewound.seeded(was.seed)
        if entrant.opened in stopped:
            entrant = _without_visit(
                entrant, was, [p for p in decided_since if was.seed in p.seeds]
            )
        rejoined = then.presence is EntrantStatus.LEFT and entrant.playing
        if was.presence is not then.presence is entrant.presence:
            entrant = entrant._replace(presence=was.presence, absences=was.absences)
        elif was.seed not in played_on and not rejoined:
            entrant = entrant._replace(absences=was.absences)
        rewound = rewound.with_entrant(entrant)
    return rewound


def _without_visit(entrant: Entrant, was: Entrant, since: Iterable[Pairing]) -> Entrant:
    """Forget that a player came to a dropped match, but not what they did in those that stand."""
    for pairing in since:
        if pairing.how is Settlement.PLAYED or pairing.winner == was.seed:
            was = was._replace(seen_in=pairing.round, opened=pairing.match_id, absences=0)
        elif pairing.how is Settlement.NO_SHOW:
            was = was._replace(absences=was.absences + 1)
    return entrant._replace(seen_in=was.seen_in, opened=was.opened, absences=was.absences)


def _same(pairing: Pairing, recorded: Mapping[Meeting, Pairing]) -> bool:
    """Return whether a pairing has the result on record. A later void pairs nobody again."""
    was = recorded.get(pairing.meeting)
    if was is None or was.how is None:
        return False
    same = was.how == pairing.how and was.winner == pairing.winner
    return same or pairing.how is Settlement.VOIDED


def _dropped(
    pairings: Iterable[Pairing], after: TournamentState, known: Mapping[Meeting, Pairing]
) -> list[Pairing]:
    standing = {pairing.meeting for pairing in after.pairings}
    return [p for p in pairings if p.meeting not in standing or known.get(p.meeting) != p]


def _is_a_running_arena(event: TournamentState, now: float) -> bool:
    tournament = event.tournament
    running = tournament.is_arena and tournament.stage is Stage.RUNNING
    return running and not is_due(tournament.ends_at, now)


def _is_played(pairing: Pairing, running: Running) -> bool:
    decided = pairing.how and not pairing.unplayed
    return bool(
        decided or pairing.first_wins + pairing.second_wins or running.get(pairing.match_id or 0)
    )
