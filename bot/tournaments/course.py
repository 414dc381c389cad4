"""How a tournament goes from sign-up to podium. Pure: an event in, an event out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.store.rows import Ending, Status, Table
from bot.store.tournament_rows import NOBODY, Entrant, Event, Format, How, Pairing, Presence, Stage
from bot.tournaments import schedules, standings, swiss
from bot.tournaments.limits import ABSENCES_TO_WITHDRAW, MAX_PLAYERS
from bot.words import later


def changed(event: Event, **changes: Any) -> Event:
    return event._replace(tournament=replace(event.tournament, **changes))


def may_join(event: Event) -> bool:
    """A Swiss takes latecomers while a round is still to come."""
    tournament = event.tournament
    late = tournament.format is Format.SWISS and tournament.round < (tournament.rounds or 0)
    return tournament.stage is Stage.SIGN_UP or (tournament.stage is Stage.RUNNING and late)


def joined(event: Event, user_id: int) -> Event:
    entrant, limit = event.entrant(user_id), MAX_PLAYERS[event.tournament.format]
    if entrant and entrant.playing and event.tournament.open:
        return event
    if not may_join(event):
        raise Refusal(later("This tournament takes no more players."))
    if entrant and entrant.presence is Presence.REMOVED:
        raise Refusal(later("The organiser removed you from this tournament."))
    if len(event.playing) >= limit:
        raise Refusal(later("This tournament is full, with {limit} players.", limit=limit))
    if entrant:
        return _with_entrant(event, entrant._replace(presence=Presence.PLAYING, absences=0))
    seed = 1 + max((entrant.seed for entrant in event.entrants), default=0)
    return event._replace(entrants=(*event.entrants, Entrant(seed, user_id)))


def left(event: Event, user_id: int) -> Event:
    """A match that they have begun is played to its end."""
    entrant = _require_playing(event, user_id, later("You are not in this tournament."))
    if event.tournament.stage is Stage.SIGN_UP:
        return event._replace(entrants=tuple(e for e in event.entrants if e != entrant))
    return _with_entrant(event, entrant._replace(presence=Presence.LEFT))


def removed(event: Event, user_id: int) -> Event:
    entrant = _require_playing(event, user_id, later("That member is not in this tournament."))
    event = _with_entrant(event, entrant._replace(presence=Presence.REMOVED))
    pairing = event.pairing_of(user_id)
    if pairing and not pairing.how:
        return _settled(event, pairing, How.WALKOVER, pairing.other(entrant.seed))
    return event


def awarded(event: Event, user_id: int) -> Event:
    """This round's pairing, even one that has a result."""
    pairing, entrant = require_open(event).pairing_of(user_id), event.entrant(user_id)
    if not pairing or not entrant or len(pairing.seeds) < 2:
        raise Refusal(later("That member has no opponent in this round."))
    return _settled(event, pairing, How.AWARDED, entrant.seed)


def cancelled(event: Event) -> Event:
    return changed(require_open(event), stage=Stage.CANCELLED)


def started(event: Event, ratings: Mapping[int, float]) -> Event:
    """Seeds go by rating, and then by who joined first."""
    tournament = require_open(event).tournament
    if tournament.stage is not Stage.SIGN_UP:
        raise Refusal(later("This tournament has started already."))
    if len(event.playing) < 2:
        raise Refusal(later("A tournament needs at least two players."))
    ranked = sorted(event.playing, key=lambda entrant: -ratings[entrant.user_id])
    entrants = [entrant._replace(seed=seed) for seed, entrant in enumerate(ranked, 1)]
    # Those removed at sign-up keep a row, so that they cannot join late, but no seed.
    barred = (entrant for entrant in event.entrants if entrant.presence is Presence.REMOVED)
    entrants[:0] = [entrant._replace(seed=-n) for n, entrant in enumerate(barred, 1)][::-1]
    rounds = schedules.rounds(tournament.format, len(ranked), tournament.rounds)
    return changed(event._replace(entrants=tuple(entrants)), stage=Stage.RUNNING, rounds=rounds)


def advanced(event: Event) -> Event:
    """Settles what needs no match, and goes on until a round has one to play, or to the end."""
    while event.tournament.stage is Stage.RUNNING:
        for pairing in event.current:
            there = [seed for seed in pairing.seeds if event.seeded(seed).playing]
            if not pairing.how and not pairing.playing and len(there) < 2:
                event = _unopposed(event, pairing, there[0] if there else NOBODY)
        if any(not pairing.how for pairing in event.current):
            break
        event = _next_round(_attendance_noted(event))
    return event


def dealt(event: Event, pairing: Pairing, match_id: int) -> Event:
    return _with_pairing(event, pairing._replace(match_id=match_id, playing=True))


def starter(event: Event, pairing: Pairing) -> int:
    """A bracket's order says nothing of turns, so there they go by the board, and alternate."""
    games = pairing.round + pairing.board + pairing.first_wins + pairing.second_wins
    in_bracket = event.tournament.format is Format.KNOCKOUT
    return pairing.second if in_bracket and games % 2 else pairing.first


def match_ended(event: Event, table: Table) -> Event:
    """A match that ends with no result, or is voided in its own round, is played again."""
    match = table.match
    pairing = event.pairing_of(match.challenger_id)
    current = (
        event.tournament.stage is Stage.RUNNING and match.tournament_round == event.tournament.round
    )
    if not pairing or not current:
        return event
    seeds = {e.user_id: e.seed for e in map(event.seeded, pairing.seeds)}
    if match.status is Status.VOIDED:
        if match.winner is None or pairing.how not in (None, How.PLAYED):
            return event
        return _scored(event, pairing, seeds[match.player(match.winner)], -1)
    pairing = pairing._replace(playing=False)
    event = _with_pairing(event, pairing)
    if pairing.how or table.game is None:
        return event
    for seat in lifecycle.turned_up(table.game, match.forced):
        entrant = event.seeded(seeds[match.player(seat)])
        event = _with_entrant(event, entrant._replace(seen_in=pairing.round, absences=0))
    if match.winner is not None:
        return _scored(event, pairing, seeds[match.player(match.winner)], 1)
    if match.ending is Ending.RESIGNATION and match.quitter is not None:
        return _scored(event, pairing, seeds[match.player(match.quitter.other)], 1)
    if match.ending in (Ending.TIMEOUT, Ending.OUT_OF_REACH) and table.game.mover is not None:
        return _no_show(event, pairing, seeds[match.player(table.game.mover)])
    return event


def lines(event: Event) -> list[standings.Line]:
    """Those who were removed come last."""
    seeds = (entrant.seed for entrant in event.entrants if entrant.seed > 0)
    out = {entrant.seed for entrant in event.entrants if entrant.presence is Presence.REMOVED}
    return standings.table(event.tournament.format, seeds, event.pairings, out)


def require_open(event: Event) -> Event:
    if not event.tournament.open:
        raise Refusal(later("This tournament is over."))
    return event


def _attendance_noted(event: Event) -> Event:
    """Coming breaks a row of absences, even if the pairing was settled before they could move."""
    met = {seed for p in event.current if p.how is not How.NO_SHOW for seed in p.seeds}
    entrants = (
        e._replace(absences=0) if e.seed in met and e.seen_in == event.tournament.round else e
        for e in event.entrants
    )
    return event._replace(entrants=tuple(entrants))


def _next_round(event: Event) -> Event:
    tournament, number = event.tournament, event.tournament.round + 1
    players = sum(entrant.seed > 0 for entrant in event.entrants)
    if number > (tournament.rounds or 0):
        pairs = None
    elif tournament.format is Format.KNOCKOUT:
        pairs = schedules.knockout(players, event.current)
    elif tournament.format is Format.ROUND_ROBIN:
        pairs = schedules.round_robin(players, number)
    else:
        seeds = [entrant.seed for entrant in event.playing]
        pairs = swiss.pairs(seeds, event.pairings) if len(seeds) > 1 else None
    if pairs is None:
        return _finished(event)
    new = (Pairing(number, board, *pair) for board, pair in enumerate(pairs))
    return changed(event._replace(pairings=(*event.pairings, *new)), round=number)


def _finished(event: Event) -> Event:
    """A final that nobody won has no first."""
    places = {
        line.seed: line.place
        for line in lines(event)
        if _earns_a_place(event.seeded(line.seed), line.points)
    }
    final = event.current[0] if event.tournament.format is Format.KNOCKOUT else None
    if final and final.winner == NOBODY:
        places = {seed: max(place, 2) for seed, place in places.items()}
    entrants = tuple(entrant._replace(place=places.get(entrant.seed)) for entrant in event.entrants)
    return changed(event._replace(entrants=entrants), stage=Stage.FINISHED)


def _earns_a_place(entrant: Entrant, points: float) -> bool:
    """Someone who never came has one only if they scored and missed no match."""
    took_part = entrant.seen_in or (points and not entrant.absences)
    return bool(took_part) and entrant.presence is not Presence.REMOVED


def _unopposed(event: Event, pairing: Pairing, seed: int) -> Event:
    if len(pairing.seeds) == 2:
        return _settled(event, pairing, How.WALKOVER, seed)
    rests = event.tournament.format is Format.ROUND_ROBIN  # Everyone does once, so it is no point.
    return _settled(event, pairing, How.BYE, NOBODY if rests else seed)


def _no_show(event: Event, pairing: Pairing, seed: int) -> Event:
    """The other wins only if they came."""
    other = event.seeded(pairing.other(seed))
    there = other.seen_in == pairing.round
    for entrant in (event.seeded(seed), other):
        absences = 0 if there and entrant is other else entrant.absences + 1
        gone = entrant.playing and absences >= ABSENCES_TO_WITHDRAW
        presence = Presence.LEFT if gone else entrant.presence
        event = _with_entrant(event, entrant._replace(absences=absences, presence=presence))
    return _settled(event, pairing, How.NO_SHOW, other.seed if there else NOBODY)


def _scored(event: Event, pairing: Pairing, seed: int, wins: int) -> Event:
    first = pairing.first_wins + wins * (seed == pairing.first)
    second = pairing.second_wins + wins * (seed == pairing.second)
    pairing = pairing._replace(first_wins=first, second_wins=second, how=None, winner=NOBODY)
    if 2 * max(first, second) < event.tournament.best_of:
        return _with_pairing(event, pairing)
    return _settled(event, pairing, How.PLAYED, pairing.first if first > second else pairing.second)


def _settled(event: Event, pairing: Pairing, how: How, winner: int) -> Event:
    return _with_pairing(event, pairing._replace(how=how, winner=winner))


def _require_playing(event: Event, user_id: int, otherwise: str) -> Entrant:
    entrant = require_open(event).entrant(user_id)
    if entrant is None or not entrant.playing:
        raise Refusal(otherwise)
    return entrant


def _with_entrant(event: Event, new: Entrant) -> Event:
    return event._replace(entrants=tuple(new if e.seed == new.seed else e for e in event.entrants))


def _with_pairing(event: Event, new: Pairing) -> Event:
    return event._replace(pairings=tuple(new if p[:2] == new[:2] else p for p in event.pairings))
