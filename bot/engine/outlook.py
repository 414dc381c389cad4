"""Which geishas are already decided this round, as far as one viewer can tell."""

from bot.engine.moves import Gift, VeiledPiles
from bot.engine.pieces import ITEMS, SEATS, Action, Item, Seat
from bot.engine.scoring import favor_after
from bot.engine.view import View

_CARDS_KEPT = {Action.SECRET: 1, Action.TRADE_OFF: 0, Action.GIFT: 2, Action.COMPETITION: 2}
_CARDS_GIVEN = {Action.SECRET: 0, Action.TRADE_OFF: 0, Action.GIFT: 1, Action.COMPETITION: 2}


def decided(view: View) -> dict[Item, Seat | None]:
    """Where each token must end the round, for the geishas that no card can still sway.

    It errs towards silence: a geisha is listed only if giving either side every card of
    hers that might yet reach it changes nothing.
    """
    settled, hidden = {}, view.unseen + view.own.hand
    coming = [_coming(view, seat) for seat in SEATS]
    for item in ITEMS:
        first, second = (view.counted(seat, item) for seat in SEATS)
        holder = view.favor[item]
        loose = hidden.count(item)
        more = [_offered(view, seat, item) + min(loose, coming[seat]) for seat in SEATS]
        best = favor_after(holder, first + more[Seat.FIRST], second)
        worst = favor_after(holder, first, second + more[Seat.SECOND])
        if best is worst:
            settled[item] = best
    return settled


def _coming(view: View, seat: Seat) -> int:
    """An upper bound on the further cards that can count for a seat, besides those on show."""
    coming = sum(_CARDS_KEPT[action] for action in view.actions[seat])
    coming += sum(_CARDS_GIVEN[action] for action in view.actions[seat.other])
    coming += seat is not view.seat and Action.SECRET not in view.actions[seat]
    return coming + isinstance(view.offer, VeiledPiles)


def _offered(view: View, seat: Seat, item: Item) -> int:
    """The most cards of one item that a seat can get from those that an open offer shows."""
    if view.offer is None:
        return 0
    shown = view.offer.tops if isinstance(view.offer, VeiledPiles) else view.offer.cards
    return min(shown.count(item), 1 if isinstance(view.offer, Gift) and seat is view.mover else 2)
