"""How much of a result was the cards: what each deal and draw added to its player's chance."""

from collections.abc import Iterable

from bot.ai import fast_rules as rules
from bot.ai import network
from bot.ai.instinct import weigh_moves
from bot.ai.packing import empty_table, pack_cards, seen_table
from bot.engine.pieces import ACTIONS, HAND_SIZE, Item, Seat
from bot.engine.view import View


def luck(views: Iterable[View], seat: Seat) -> float:
    """Return a seat's luck less its opponent's, from each mover's view of a finished match."""
    net, work, total = network.load(), network.workspace(), 0.0
    for view in views:
        if view.drawn is not None and view.seat is not None:
            own = _of_the_draw(net, work, view, view.seat, view.drawn)
            if view.actions[view.seat] == ACTIONS:
                own += _of_the_deal(net, work, view, view.seat)
            total += own if view.seat is seat else -own
    return total


def _of_the_deal(net: network.Network, work: network.Workspace, view: View, seat: Seat) -> float:
    state = empty_table(view, 0)
    state[rules.HAND + seat] = pack_cards(view.own.received[:HAND_SIZE])
    opening = float(
        net.openings[state[rules.VEILED], network.token_position(state, int(view.starter))]
    )
    expected = opening if seat is view.starter else 1 - opening
    return network.chance(net, work, state, int(seat)) - expected


def _of_the_draw(
    net: network.Network, work: network.Workspace, view: View, seat: Seat, drawn: Item
) -> float:
    state, possible, worths = seen_table(view), (*view.unseen, drawn), {}
    before = state[rules.HAND + seat] - pack_cards([drawn])
    for card in set(possible):
        state[rules.HAND + seat] = before + pack_cards([card])
        worths[card] = float(work.worths[: weigh_moves(net, work, state)].max())
    return worths[drawn] - sum(worths[card] for card in possible) / len(possible)
