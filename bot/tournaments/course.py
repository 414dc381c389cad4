"""The rules of a tournament, from sign-up to podium. Pure: a state in, a state out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.matches import lifecycle
from bot.model import refusals
from bot.model.match import Ending, Match, Status
from bot.model.match_state import MatchState
from bot.tournaments import arena, schedules, standings
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW, MAX_PLAYERS
from bot.tournaments.model import (
    NOBODY,
    CancelledFor,
    Entrant,
    EntrantStatus,
    Format,
    Games,
    Pairing,
    Settlement,
    Stage,
    TournamentState,
)


def changed(event: TournamentState, **changes: Any) -> TournamentState:
    return event._replace(tournament=replace(event.tournament, **changes))


def may_join(event: TournamentState) -> bool:
    """Return whether joining is open: in sign-up, in an arena, or before a Swiss's last round."""
    tournament = event.tournament
    rounds_to_come = tournament.round < (tournament.rounds or 0)
    late = tournament.is_arena or (tournament.format is Format.SWISS and rounds_to_come)
    return tournament.stage is Stage.SIGN_UP or (tournament.stage is Stage.RUNNING and late)


def joined(event: TournamentState, user_id: int) -> TournamentState:
    """Enter a player, or bring them back. During a check-in, this also checks them in."""
    entrant, limit = event.entrant(user_id), MAX_PLAYERS[event.tournament.format]
    is_here = event.tournament.checking_in
    if entrant and entrant.playing and event.tournament.open:
        return event.with_entrant(entrant._replace(checked_in=True)) if is_here else event
    if not may_join(event):
        raise refusals.SignUpClosed()
    if entrant and entrant.presence is EntrantStatus.REMOVED:
        raise refusals.YouWereRemoved()
    if len(event.playing) >= limit:
        raise refusals.TournamentFull(limit)
    if entrant:
        back = entrant._replace(presence=EntrantStatus.PLAYING, absences=0, checked_in=is_here)
        return event.with_entrant(back)
    seed = 1 + max([NOBODY, *(entrant.seed for entrant in event.entrants)])
    return event._replace(entrants=(*event.entrants, Entrant(seed, user_id, checked_in=is_here)))


def left(event: TournamentState, user_id: int) -> TournamentState:
    """Withdraw a player at their own request. A match that they have begun is played to its end."""
    entrant = require_open(event).entrant(user_id)
    if entrant is None or entrant.presence in (EntrantStatus.LEFT, EntrantStatus.REMOVED):
        raise refusals.YouAreNotEntered()
    if event.tournament.stage is Stage.SIGN_UP:
        return event._replace(entrants=tuple(e for e in event.entrants if e != entrant))
    return event.with_entrant(entrant._replace(presence=EntrantStatus.LEFT))


def paused(event: TournamentState, user_id: int) -> TournamentState:
    """Stop pairing an arena's player until they join again."""
    gone = left(event, user_id)
    if not (event.tournament.is_arena and event.tournament.stage is Stage.RUNNING):
        raise refusals.OnlyAnArenaPauses()
    (entrant,) = (entrant for entrant in gone.entrants if entrant.user_id == user_id)
    return event.with_entrant(entrant._replace(presence=EntrantStatus.PAUSED))


def removed(event: TournamentState, user_id: int) -> TournamentState:
    """Remove a player. If the tournament is over, they lose their place and title."""
    entrant, tournament = event.entrant(user_id), event.tournament
    if tournament.stage is Stage.CANCELLED:
        raise refusals.TournamentCancelled()
    if entrant is None or entrant.presence is EntrantStatus.REMOVED:
        raise refusals.MemberNotEntered()
    under_way = tournament.round if tournament.open and not tournament.is_arena else 0
    event = event.with_entrant(
        entrant._replace(presence=EntrantStatus.REMOVED, removed_in=under_way)
    )
    pairing = event.pairing_of(user_id)
    if pairing and not pairing.how:
        return _settled(event, pairing, Settlement.WALKOVER, pairing.other(entrant.seed))
    return placed(event)


def awarded(event: TournamentState, user_id: int, round_: int | None = None) -> TournamentState:
    """Award a player their pairing, by default this round's, even if their opponent has won it."""
    entrant, pairing = contested(event, user_id, round_)
    if pairing.winner == entrant.seed:
        raise refusals.PairingAlreadyWon(pairing.round)
    if entrant.presence is EntrantStatus.REMOVED or (
        pairing.how is Settlement.WALKOVER and not entrant.playing
    ):
        raise refusals.EntrantIsOut()
    if pairing.how is Settlement.NO_SHOW:
        event = excused(event, entrant.seed)
    pairing = pairing._replace(overruled=pairing.how, overruled_winner=pairing.winner)
    return _settled(event, pairing, Settlement.AWARDED, entrant.seed)


def counted_absent(event: TournamentState, seed: int) -> TournamentState:
    """Count a missed round, and withdraw the player after `ABSENCES_TO_WITHDRAW` in a row."""
    entrant = event.seeded(seed)
    gone = entrant.playing and entrant.absences + 1 >= ABSENCES_TO_WITHDRAW
    presence = EntrantStatus.LEFT if gone else entrant.presence
    return event.with_entrant(entrant._replace(absences=entrant.absences + 1, presence=presence))


def excused(event: TournamentState, seed: int) -> TournamentState:
    """Take back a missed round, and the withdrawal that it may have led to."""
    entrant = event.seeded(seed)
    if entrant.presence is EntrantStatus.LEFT and entrant.absences == ABSENCES_TO_WITHDRAW:
        entrant = entrant._replace(presence=EntrantStatus.PLAYING)
    return event.with_entrant(entrant._replace(absences=max(0, entrant.absences - 1)))


def contested(event: TournamentState, user_id: int, round_: int | None) -> tuple[Entrant, Pairing]:
    """Return a player's entry and pairing. Raises `NoOpponentInRound` if they had no opponent."""
    if event.tournament.stage is Stage.CANCELLED:
        raise refusals.TournamentCancelled()
    if event.tournament.stage is Stage.SIGN_UP:
        raise refusals.TournamentNotStarted()
    if event.tournament.is_arena:
        raise refusals.ArenaHasNoAwards()
    entrant, pairing = event.entrant(user_id), event.pairing_of(user_id, round_)
    if entrant is None:
        raise refusals.MemberNotEntered()
    if pairing is None or len(pairing.seeds) < 2:
        raise refusals.NoOpponentInRound(round_ or event.tournament.round)
    return entrant, pairing


def cancelled(
    event: TournamentState, cause: CancelledFor = CancelledFor.ORGANISER
) -> TournamentState:
    return changed(require_open(event), stage=Stage.CANCELLED, cancelled_for=cause)


def may_start(event: TournamentState) -> bool:
    """Return whether there are enough players. An arena can wait for them."""
    return event.tournament.is_arena or len(event.playing) >= 2


def started(event: TournamentState, ratings: Mapping[int, float]) -> TournamentState:
    """Start a tournament, seeding the players by rating and then by who joined first."""
    tournament = require_sign_up(event).tournament
    if not may_start(event):
        raise refusals.TooFewEntrants()
    ranked = sorted(event.playing, key=lambda entrant: -ratings[entrant.user_id])
    entrants = [entrant._replace(seed=seed) for seed, entrant in enumerate(ranked, 1)]
    # Those removed at sign-up keep a row, so that they cannot join late, but no seed.
    barred = (entrant for entrant in event.entrants if entrant.presence is EntrantStatus.REMOVED)
    entrants[:0] = [entrant._replace(seed=-n) for n, entrant in enumerate(barred, 1)][::-1]
    rounds = schedules.rounds(tournament.format, len(ranked), tournament.rounds) or None
    return changed(event._replace(entrants=tuple(entrants)), stage=Stage.RUNNING, rounds=rounds)


def next_round(event: TournamentState) -> TournamentState:
    """Close a round that is settled, and pair the next or end the tournament."""
    event = _attendance_noted(event)
    return with_round(event, next_pairings(event, [entrant.seed for entrant in event.playing]))


def next_pairings(event: TournamentState, field: Sequence[int]) -> list[Pairing]:
    """Return the next round's pairings, if there is one. A Swiss pairs the seeds in `field`."""
    tournament, number = event.tournament, event.tournament.round + 1
    players, left = sum(e.seed > 0 for e in event.entrants), (tournament.rounds or 0) - number + 1
    if left < 1:
        pairs = None
    elif tournament.format is Format.KNOCKOUT:
        pairs = schedules.knockout(players, event.current)
    elif tournament.format is Format.ROUND_ROBIN:
        pairs = schedules.round_robin(players, number)
    else:
        pairs = schedules.swiss(field, event.pairings, left) if len(field) > 1 else None
    return [Pairing(number, board, *pair) for board, pair in enumerate(pairs or ())]


def with_round(event: TournamentState, pairings: Sequence[Pairing]) -> TournamentState:
    """Begin a round of these pairings or, if there are none, end the tournament."""
    if not pairings:
        return placed(changed(event, stage=Stage.FINISHED))
    return changed(event._replace(pairings=(*event.pairings, *pairings)), round=pairings[0].round)


def advanced(
    event: TournamentState, following: Callable[[TournamentState], TournamentState] = next_round
) -> TournamentState:
    """Settle byes and walkovers, and pair new rounds, until a match is needed or the end comes.

    An arena has no rounds to wait for: `timetable` moves it on.
    """
    while event.tournament.stage is Stage.RUNNING and not event.tournament.is_arena:
        for pairing in event.current:
            there = [seed for seed in pairing.seeds if event.seeded(seed).playing]
            if not pairing.how and not pairing.playing and len(there) < 2:
                event = _unopposed(event, pairing, there[0] if there else NOBODY)
        if any(not pairing.how for pairing in event.current):
            break
        event = following(event)
    return event


def dealt(event: TournamentState, pairing: Pairing, match_id: int) -> TournamentState:
    return event.with_pairing(pairing._replace(match_id=match_id, playing=True))


def starter(event: TournamentState, pairing: Pairing) -> int:
    """Return the seed that moves first. In a knockout it alternates by round, board and game."""
    turns = pairing.round + pairing.board + pairing.first_wins + pairing.second_wins
    in_bracket = event.tournament.format is Format.KNOCKOUT
    return pairing.second if in_bracket and turns % 2 else pairing.first


def match_ended(event: TournamentState, state: MatchState) -> TournamentState:
    """Score a match. One that ends with no result, or is voided in its round, is played again."""
    match = state.match
    if match.status is Status.VOIDED and not event.tournament.is_arena:
        return _voided(event, match)
    pairing = next((p for p in event.pairings if p.match_id == match.id), None)
    if pairing is None:
        return event
    if event.tournament.is_arena:
        return placed(arena.match_ended(event, pairing, state))
    pairing = pairing._replace(playing=False)
    event = event.with_pairing(pairing)
    if pairing.how or state.game is None or not event.tournament.open:
        return event
    seeds = {e.user_id: e.seed for e in map(event.seeded, pairing.seeds)}
    for seat in lifecycle.seats_that_moved(state.game, match.forced):
        entrant = event.seeded(seeds[match.player(seat)])
        came = entrant._replace(seen_in=pairing.round, opened=match.id, absences=0)
        event = event.with_entrant(came)
    if match.winner is not None:
        return _won_a_game(event, pairing, seeds[match.player(match.winner)])
    if match.ending is Ending.RESIGNATION and match.quitter is not None:
        return _won_a_game(event, pairing, seeds[match.player(match.quitter.other)])
    if match.ending in (Ending.TIMEOUT, Ending.OUT_OF_REACH) and state.game.mover is not None:
        return _no_show(event, pairing, seeds[match.player(state.game.mover)])
    return event


def as_played(event: TournamentState, pairing: Pairing) -> Pairing:
    """Return a pairing settled by its game wins alone: won, or still to be played."""
    first, second = pairing.first_wins, pairing.second_wins
    if 2 * max(first, second) < event.tournament.best_of:
        return pairing._replace(how=None, winner=NOBODY)
    return pairing._replace(how=Settlement.PLAYED, winner=_leader(pairing))


def lines(event: TournamentState) -> list[standings.Line]:
    """Return the standings, with the unranked last. Every screen and download shows these."""
    worked_out = _ranked(event)
    if event.tournament.stage is not Stage.FINISHED:
        return worked_out
    # Use the stored places: they gave the titles, and an earlier release may have ranked otherwise.
    final = (line._replace(place=event.seeded(line.seed).place) for line in worked_out)
    return sorted(final, key=lambda line: (line.place is None, line.place))


def placed(event: TournamentState) -> TournamentState:
    """Give everyone their final place, or none while the tournament is not over."""
    over = event.tournament.stage is Stage.FINISHED
    places = {line.seed: line.place for line in _ranked(event)} if over else {}
    entrants = tuple(entrant._replace(place=places.get(entrant.seed)) for entrant in event.entrants)
    return event._replace(entrants=entrants)


def require_open(event: TournamentState) -> TournamentState:
    if not event.tournament.open:
        raise refusals.TournamentOver()
    return event


def require_sign_up(event: TournamentState) -> TournamentState:
    if require_open(event).tournament.stage is not Stage.SIGN_UP:
        raise refusals.TournamentStarted()
    return event


def _attendance_noted(event: TournamentState) -> TournamentState:
    """Reset the absences of those who showed up, even if their pairing ended before they moved."""
    met = {seed for p in event.current if p.how is not Settlement.NO_SHOW for seed in p.seeds}
    entrants = (
        e._replace(absences=0) if e.seed in met and e.seen_in == event.tournament.round else e
        for e in event.entrants
    )
    return event._replace(entrants=tuple(entrants))


def _ranked(event: TournamentState) -> list[standings.Line]:
    tournament, entrants = event.tournament, [e for e in event.entrants if e.seed > 0]
    over, scorers = tournament.stage is Stage.FINISHED, {p.winner for p in event.pairings}
    unranked = {e.seed for e in entrants if not _earns_a_place(e, e.seed in scorers or not over)}
    if over and tournament.is_arena:  # Or a match cut short would earn a title.
        scored = (p for p in event.pairings if p.how is Settlement.PLAYED)
        unranked |= {e.seed for e in entrants} - {seed for p in scored for seed in p.seeds}
    table = standings.table(tournament.format, (e.seed for e in entrants), event.pairings, unranked)

    def place(line: standings.Line) -> int | None:
        if line.place is None or line.seed in unranked:
            return None
        return max(line.place, 2) if over and not _may_be_champion(event, line) else line.place

    return [line._replace(place=place(line)) for line in table]


def _earns_a_place(entrant: Entrant, scores: bool) -> bool:
    """Return whether an entrant is ranked. A removed one never is.

    One who never showed up is ranked only if they scored, or still may, and missed no match.
    """
    took_part = entrant.seen_in or (scores and not entrant.absences)
    return bool(took_part) and entrant.presence is not EntrantStatus.REMOVED


def _may_be_champion(event: TournamentState, line: standings.Line) -> bool:
    """Return whether a player may be first: with a point, or in a knockout from a decided final."""
    if event.tournament.format is not Format.KNOCKOUT:
        return line.points > 0
    (final,) = event.current
    return line.seed in final.seeds and final.winner != NOBODY


def _voided(event: TournamentState, match: Match) -> TournamentState:
    """Take back a voided match's win, so that it is replayed if its round is still going.

    If it is too late for that, the winner loses the point, unless a knockout has moved on from it.
    """
    tournament = event.tournament
    pairing = event.pairing_of(match.challenger_id, match.tournament_round)
    winner = None if match.winner is None else event.entrant(match.player(match.winner))
    loser = None if match.winner is None else event.entrant(match.player(match.winner.other))
    if not (pairing and winner and loser and {winner.seed, loser.seed} == set(pairing.seeds)):
        return event
    recounted, latest = _with_wins(pairing, winner.seed, -1), pairing.round == tournament.round
    by_lead = pairing.how is Settlement.NO_SHOW and pairing.winner == winner.seed
    if latest and by_lead and winner.opened != pairing.match_id:
        return placed(_settled(event, recounted, Settlement.NO_SHOW, _leader(recounted)))
    if pairing.how not in (None, Settlement.PLAYED):
        return event.with_pairing(recounted)
    recounted = as_played(event, recounted)
    if recounted.how or (latest and tournament.open):
        return advanced(event.with_pairing(recounted))
    if tournament.format is Format.KNOCKOUT and not latest:
        return event
    return placed(_settled(event, recounted, Settlement.VOIDED, NOBODY))


def _unopposed(event: TournamentState, pairing: Pairing, seed: int) -> TournamentState:
    if len(pairing.seeds) == 2:
        return _settled(event, pairing, Settlement.WALKOVER, seed)
    rests = event.tournament.format is Format.ROUND_ROBIN  # Everyone rests once: no point.
    return _settled(event, pairing, Settlement.BYE, NOBODY if rests else seed)


def _no_show(event: TournamentState, pairing: Pairing, seed: int) -> TournamentState:
    """Settle a pairing that `seed` missed: the opponent wins if present, else the series leader."""
    other = event.seeded(pairing.other(seed))
    there = other.opened == pairing.match_id
    event = counted_absent(event, seed)
    event = (
        event.with_entrant(other._replace(absences=0))
        if there
        else counted_absent(event, other.seed)
    )
    return _settled(event, pairing, Settlement.NO_SHOW, other.seed if there else _leader(pairing))


def _won_a_game(event: TournamentState, pairing: Pairing, seed: int) -> TournamentState:
    return event.with_pairing(as_played(event, _with_wins(pairing, seed, 1)))


def _with_wins(pairing: Pairing, seed: int, more: int) -> Pairing:
    first = max(0, pairing.first_wins + more * (seed == pairing.first))
    second = max(0, pairing.second_wins + more * (seed == pairing.second))
    return pairing._replace(first_wins=first, second_wins=second)


def _leader(pairing: Pairing) -> int:
    if pairing.first_wins == pairing.second_wins:
        return NOBODY
    return pairing.first if pairing.first_wins > pairing.second_wins else pairing.second


def _settled(
    event: TournamentState, pairing: Pairing, how: Settlement, winner: int
) -> TournamentState:
    return event.with_pairing(pairing._replace(how=how, winner=winner))


def games(event: TournamentState, matches: Iterable[Match] = ()) -> Games:
    """Return the ids of each pairing's matches: its latest, and those that gave a win."""
    scored = defaultdict(set)
    for match in matches:
        resigned = match.status is Status.CANCELLED and match.ending is Ending.RESIGNATION
        if match.status is Status.FINISHED or resigned:
            players = frozenset((match.challenger_id, match.opponent_id))
            scored[match.tournament_round, players].add(match.id)
    users = {entrant.seed: entrant.user_id for entrant in event.entrants}
    return {
        pairing: sorted(scored[pairing.round, frozenset(map(users.get, pairing.seeds))] | {latest})
        for pairing in event.pairings
        if (latest := pairing.match_id)
    }
