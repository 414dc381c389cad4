"""An arena's pairing, results and end. Pure: a state and the time in, a state out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from bot.matches import lifecycle
from bot.matches.turn_clock import is_due
from bot.model.limits import MINUTE
from bot.model.match import Ending, Pace, Status
from bot.model.match_state import MatchState
from bot.tournaments import standings
from bot.tournaments.limits import MOVES_TO_SCORE
from bot.tournaments.model import (
    NOBODY,
    CancelledFor,
    Entrant,
    EntrantStatus,
    Format,
    Pairing,
    Settlement,
    Stage,
    TournamentState,
)
from bot.tournaments.schedules import best_matching

REMATCH_AFTER = {Pace.QUICK: 6 * MINUTE, Pace.LIVE: 10 * MINUTE}
"""How long two who have just met wait for another match to end. Most end sooner."""
_NEIGHBOURS = 4
"""How many of the free players below someone in the standings are candidates to meet them."""
_ABSENT = (Ending.TIMEOUT, Ending.OUT_OF_REACH)


class Past(NamedTuple):
    """What pairing needs of a long arena's history, so that it is not read for every match."""

    round: int = 0
    """It covers the pairings up to this one, which has a result, and so will not be dropped."""
    starts: Mapping[int, int] = {}
    """How much more often each seed has moved first than second."""
    last_opponents: Mapping[int, int] = {}
    ranks: Mapping[int, int] = {}


def past_of(event: TournamentState) -> Past:
    last = max((pairing.round for pairing in event.pairings if pairing.how), default=0)
    earlier = [pairing for pairing in event.pairings if pairing.round <= last]
    return _followed_by(Past(), earlier)._replace(round=last, ranks=_ranks(event))


def free(event: TournamentState) -> list[Entrant]:
    busy = {seed for pairing in event.current for seed in pairing.seeds}
    return [entrant for entrant in event.playing if entrant.seed not in busy]


def held(event: TournamentState) -> list[Entrant]:
    """Return the two who are free but not paired, because they have just met, if there are any."""
    waiting = [entrant for entrant in event.playing if entrant.free_since]
    return waiting if len(waiting) == 2 and event.tournament.stage is Stage.RUNNING else []


def rematch_time(event: TournamentState) -> float | None:
    """Return when the two who are held meet again, unless someone else is free first."""
    since = [entrant.free_since or 0 for entrant in held(event)]
    return max(since) + REMATCH_AFTER[event.tournament.pace] if since else None


def next_wake(event: TournamentState) -> float | None:
    times = [event.tournament.ends_at, rematch_time(event)]
    return min(filter(None, times), default=None)


def paired(event: TournamentState, now: float, past: Past | None = None) -> TournamentState:
    """Pair those who are free, each pair on the lowest board that is.

    The event may lack the settled pairings that a `past` covers.
    """
    event = _with_waits(_without_abandoned(event), now)
    past = _followed_by(past or Past(), event.pairings)
    if not (pairs := _pairs(event, now, past)):
        return event
    taken, pairings = {pairing.board for pairing in event.current}, list(event.pairings)
    boards = (board for board in count() if board not in taken)
    for pair in pairs:
        number = pairings[-1].round + 1 if pairings else 1
        first, second = sorted(pair, key=lambda seed: past.starts.get(seed, 0))
        pairings.append(Pairing(number, next(boards), first, second))
    tournament = replace(event.tournament, round=pairings[-1].round)
    return _with_waits(TournamentState(tournament, event.entrants, tuple(pairings)), now)


def match_ended(event: TournamentState, pairing: Pairing, state: MatchState) -> TournamentState:
    """Settle a match's pairing, and pause whoever missed the match or left it early."""
    match, game, pairing = state.match, state.game, pairing._replace(playing=False)
    if match.status is Status.VOIDED and pairing.how is Settlement.PLAYED:
        return event.with_pairing(pairing._replace(how=Settlement.VOIDED, winner=NOBODY))
    if pairing.how or not event.tournament.open:
        return event.with_pairing(pairing)
    if is_due(event.tournament.ends_at, match.moved_at):
        return event.with_pairing(pairing._replace(how=Settlement.UNFINISHED))
    lost = match.quitter if match.winner is None else match.winner.other
    if game and match.ending is Ending.OUT_OF_REACH:
        lost = game.mover
    if game is None or lost is None:
        return event.with_pairing(pairing._replace(how=Settlement.VOIDED))
    moved = {match.player(seat) for seat in lifecycle.seats_that_moved(game, match.forced)}
    scores = match.status is Status.FINISHED and game.ply >= MOVES_TO_SCORE
    for entrant in map(event.seeded, pairing.seeds):
        if entrant.user_id in moved:
            entrant = entrant._replace(seen_in=pairing.round, opened=match.id)
        if entrant.user_id == match.player(lost):
            missed = match.ending in _ABSENT or not scores
        else:
            missed = match.ending in _ABSENT and entrant.opened != match.id
            pairing = pairing._replace(winner=entrant.seed)
        if missed and entrant.playing:
            entrant = entrant._replace(presence=EntrantStatus.PAUSED, absences=1)
        event = event.with_entrant(entrant)
    if not scores:
        return event.with_pairing(pairing._replace(how=Settlement.CUT_SHORT))
    first_wins = int(pairing.winner == pairing.first)
    return event.with_pairing(
        pairing._replace(how=Settlement.PLAYED, first_wins=first_wins, second_wins=1 - first_wins)
    )


def ended(event: TournamentState) -> TournamentState:
    """End an arena. One in which nobody was paired was empty, and is cancelled."""
    pairings = tuple(p if p.how else p._replace(how=Settlement.UNFINISHED) for p in event.pairings)
    tournament = replace(event.tournament, stage=Stage.FINISHED)
    if not pairings:
        tournament = replace(tournament, stage=Stage.CANCELLED, cancelled_for=CancelledFor.TOO_FEW)
    return TournamentState(tournament, event.entrants, pairings)


def _without_abandoned(event: TournamentState) -> TournamentState:
    """Drop the pairings that a player left before they were dealt."""
    there = {entrant.seed for entrant in event.playing}
    kept = tuple(p for p in event.pairings if p.how or p.playing or there.issuperset(p.seeds))
    tournament = replace(event.tournament, round=kept[-1].round if kept else 0)
    return TournamentState(tournament, event.entrants, kept)


def _with_waits(event: TournamentState, now: float) -> TournamentState:
    since = {entrant.seed: entrant.free_since or now for entrant in free(event)}
    entrants = (entrant._replace(free_since=since.get(entrant.seed)) for entrant in event.entrants)
    return event._replace(entrants=tuple(entrants))


def _followed_by(past: Past, pairings: Sequence[Pairing]) -> Past:
    starts, last = Counter(past.starts), dict(past.last_opponents)
    for number, _, first, second, *_ in pairings:
        if number > past.round:
            starts[first] += 1
            starts[second] -= 1
            last[first], last[second] = second, first
    return past._replace(starts=starts, last_opponents=last)


def _ranks(event: TournamentState) -> dict[int, int]:
    lines = standings.table(Format.ARENA, (e.seed for e in event.entrants), event.pairings)
    return {line.seed: index for index, line in enumerate(lines)}


def _pairs(event: TournamentState, now: float, past: Past) -> list[tuple[int, int]]:
    """Pair as many as can be, near in rank. The odd one out is whoever has waited least."""
    waiting = free(event)
    if len(waiting) < 2:
        return []
    last = past.last_opponents
    if len(waiting) == 2:
        first, second = (entrant.seed for entrant in waiting)
        have_met = last.get(first) == second or last.get(second) == first
        must_wait = have_met and event.current and not is_due(rematch_time(event), now)
        return [] if must_wait else [(first, second)]
    ranks = past.ranks or _ranks(event)
    rank = {entrant.seed: ranks.get(entrant.seed, len(ranks)) for entrant in event.entrants}
    waiting.sort(key=lambda entrant: rank[entrant.seed])
    possible = []
    for index, one in enumerate(waiting):
        for offset, other in enumerate(waiting[index + 1 :][:_NEIGHBOURS], 1):
            if last.get(one.seed) != other.seed and last.get(other.seed) != one.seed:
                # Any wait outweighs rank, so that nobody is the odd one out twice running.
                waited = sum(e.free_since != now for e in (one, other))
                gap = rank[other.seed] - rank[one.seed]
                possible.append((index, index + offset, (1 + waited) * len(rank) - gap))
    matching = best_matching(len(waiting), possible)
    return [(waiting[one].seed, waiting[other].seed) for one, other in matching]
