"""Finds all the matches of each pairing, since a pairing stores only its latest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bot.model.match import Ending, Match, Status
from bot.tournaments.model import Pairing, TournamentState

Games = Mapping[Pairing, Sequence[int]]


def games(event: TournamentState, matches: Iterable[Match] = ()) -> Games:
    """Return the ids of each pairing's matches: those that gave a win, and the latest."""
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
