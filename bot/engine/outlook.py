"""Which geishas are already decided this round, as far as one viewer can tell."""

from bot.engine.moves import Gift, VeiledPiles
from bot.engine.pieces import Action, Cards, Item, Seat
from bot.engine.scoring import favor_after
from bot.engine.view import View

_CARDS_KEPT = {Action.SECRET: 1, Action.TRADE_OFF: 0, Action.GIFT: 2, Action.COMPETITION: 2}
_CARDS_GIVEN = {Action.SECRET: 0, Action.TRADE_OFF: 0, Action.GIFT: 1, Action.COMPETITION: 2}


def decided(view: View) -> dict[Item, Seat | None]:
    """Where each token must end the round, for the geishas that no card can still sway.

    It errs towards silence: a geisha is listed only if giving either side every card of
    hers that might yet reach it changes nothing.
    """
    settled, unseen = {}, view.unseen
    for item in Item:
        first, second = (view.counted(seat, item) for seat in Seat)
        holder = view.favor[item]
        best = favor_after(holder, first + _reach(view, Seat.FIRST, item, unseen), second)
        worst = favor_after(holder, first, second + _reach(view, Seat.SECOND, item, unseen))
        if best is worst:
            settled[item] = best
    return settled


def _reach(view: View, seat: Seat, item: Item, unseen: Cards) -> int:
    """An upper bound on the further cards of one item that can count for a seat."""
    coming = sum(_CARDS_KEPT[action] for action in view.actions[seat])
    coming += sum(_CARDS_GIVEN[action] for action in view.actions[seat.other])
    coming += seat is not view.seat and Action.SECRET not in view.actions[seat]
    offered = 0
    if isinstance(view.offer, VeiledPiles):
        offered = view.offer.tops.count(item)
        coming += 1
    elif view.offer is not None:
        offered = view.offer.cards.count(item)
    share = 1 if isinstance(view.offer, Gift) and seat is view.mover else 2
    loose = unseen.count(item) + view.own.hand.count(item)
    return min(offered, share) + min(loose, coming)
