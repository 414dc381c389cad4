"""A tournament's pictures, each with its alt text: a part of the bracket, and the podium."""

from collections.abc import Mapping, Sequence

from bot.art.bracket import Slots, bracket
from bot.art.podium import podium
from bot.model.tournament import NOBODY, Format, Pairing, TournamentState
from bot.screens.parts import Picture, lines
from bot.screens.phrases import comma_separated, name_of_round, plain_name, term_and_meaning, versus

Names = Mapping[int, str]
"""Members' names, by user id."""
_ROUNDS_SHOWN = 3


def bracket_picture(
    event: TournamentState,
    names: Names | None,
    round_: int,
    pairings: Sequence[Pairing] = (),
    reader: int | None = None,
) -> Picture | None:
    """Return the part of a knockout's bracket that has the reader's pairing, or else the first.

    A winner stands in the next round at once, before that round is paired.
    """
    if event.tournament.format is not Format.KNOCKOUT:
        return None
    own, last = event.entrant(reader) if reader else None, event.tournament.rounds or 0
    boards = [p.board for p in pairings if own and own.seed in p.seeds]
    board = next(iter(boards or [pairing.board for pairing in pairings]), 0)
    first = max(1, min(round_, last - _ROUNDS_SHOWN + 1))
    top = min(last, first + _ROUNDS_SHOWN - 1)
    known = {p[:2]: (p.first, p.second, p.winner) for p in event.pairings}

    def slots(number: int, board: int) -> Slots:
        one, other = (known.get((number - 1, 2 * board + n), (NOBODY,))[-1] for n in (0, 1))
        return known.get((number, board), (one, other, NOBODY))

    root = board >> top - round_
    rounds = {
        name_of_round(Format.KNOCKOUT, number, last): [
            slots(number, (root << top - number) + n) for n in range(1 << top - number)
        ]
        for number in range(first, top + 1)
    }
    drawn = {seed for row in rounds.values() for pairing in row for seed in pairing} - {NOBODY}
    if not drawn:
        return None
    users = {seed: event.seeded(seed).user_id for seed in drawn}
    named = {seed: (names or {}).get(user_id, "") for seed, user_id in users.items()}
    spoken = {seed: plain_name(user_id, None, names or {}) for seed, user_id in users.items()}
    alt = lines(
        *(
            term_and_meaning(
                title, comma_separated(versus(*(spoken.get(s, "?") for s in p[:2])) for p in row)
            )
            for title, row in rounds.items()
        )
    )
    drawing = bracket(list(rounds.values()), named, list(rounds), own.seed if own else NOBODY)
    return Picture("bracket.png", drawing, alt, "")


def podium_picture(places: Sequence[tuple[int, int]], names: Names) -> Picture:
    """`places` has a place and a user id for each player with a title."""
    steps = {
        place: [names.get(user_id, "") for other, user_id in places if other == place]
        for place, _ in places
    }
    alt = lines(*(f"{place}. {plain_name(user_id, None, names)}" for place, user_id in places))
    return Picture("podium.png", podium(steps), alt, "")
