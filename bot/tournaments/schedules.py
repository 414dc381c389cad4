"""The rounds of a round robin and of a knockout, which follow from the seeds alone."""

from collections.abc import Sequence

from bot.model.tournament import NOBODY, Format, Pairing


def rounds(format_: Format, players: int, wanted: int | None = None) -> int:
    everyone_once, halvings = players - 1 + players % 2, (players - 1).bit_length()
    if format_ is Format.ARENA:
        return 0
    if format_ is Format.ROUND_ROBIN:
        return everyone_once
    return min(wanted, everyone_once) if wanted and format_ is Format.SWISS else halvings


def round_robin(players: int, number: int) -> list[tuple[int, int]]:
    """Return a round's pairs by the circle method, the starter first. Starts even out overall."""
    circle = players - 1 + players % 2
    middle, hub = number - 1, NOBODY if players % 2 else players
    found = [
        (1 + (middle + step) % circle, 1 + (middle - step) % circle)[:: 1 if step % 2 else -1]
        for step in range(1, circle // 2 + 1)
    ]
    odd_one = (middle + 1, hub) if number % 2 or hub == NOBODY else (hub, middle + 1)
    return [*((one, other) for one, other in found), odd_one]


def knockout(players: int, last_round: Sequence[Pairing]) -> list[tuple[int, int]]:
    """Return the next round's pairs in bracket order. Top seeds get the byes, and meet last."""
    if last_round:
        slots = [pairing.winner for pairing in last_round]
    else:
        slots = [1]
        while len(slots) < players:
            slots = [seed for top in slots for seed in (top, 2 * len(slots) + 1 - top)]
        slots = [seed if seed <= players else NOBODY for seed in slots]
    return list(zip(slots[::2], slots[1::2], strict=True))
