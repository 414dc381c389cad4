"""Pictures of a match: the table as a viewer sees it, a round's scoring, and the open table."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.art import tiles
from bot.art.colours import HAZE, MARKERS
from bot.art.raster import Scene, Tile
from bot.engine.moves import Competition, Gift, VeiledPiles
from bot.engine.pieces import Action, Cards, Colour, Favor, Item, Seat
from bot.engine.scoring import Scoring, charm_held, geishas_held
from bot.engine.view import Private, View

Row = Sequence[Tile]


class Seating(NamedTuple):
    """Whose eyes a picture is drawn for. Onlookers sit behind the first seat."""

    colours: tuple[Colour, Colour]
    viewer: Seat | None = None

    @property
    def near(self) -> Seat:
        return self.viewer or Seat.FIRST

    def name(self, seat: Seat) -> str:
        if self.viewer is None:
            return self.colours[seat].title()
        return "You" if seat is self.viewer else "Opponent"


class _Canvas:
    """Lays rows of tiles from the top down, each centred."""

    def __init__(self) -> None:
        self._placed: list[tuple[int, int, Tile]] = []
        self._y = 0

    def row(self, row: Row) -> None:
        x = (tiles.WIDTH - sum(tile.width for tile in row)) // 2
        for tile in row:
            self._placed.append((x, self._y, tile))
            x += tile.width
        self._y += max((tile.height for tile in row), default=0)

    def bar(self, name: Tile, tally: Tile, rest: Row) -> None:
        top = self._y
        self.row([name, *rest])
        self._placed.append((0, top + name.height, tally))

    def scene(self) -> Scene:
        return Scene(tiles.WIDTH, self._y, tuple(self._placed))


def table(view: View, seating: Seating) -> Scene:
    known = {} if view.seat is None else {view.seat: view.own}
    canvas = _table(view, seating, known)
    if view.own.hand:
        canvas.row([tiles.caption("Your hand", HAZE)])
        canvas.row(_hand(view.own.hand, view.drawn))
    return canvas.scene()


def open_table(views: tuple[View, View], removed: Item, seating: Seating) -> Scene:
    """Both seats' views at once, for the replay of a finished match."""
    giver = views[views[0].log[-1][0]] if views[0].offer else views[0]
    canvas = _table(giver, seating, {seat: views[seat].own for seat in Seat}, removed)
    for seat in (seating.near.other, seating.near):
        if views[seat].own.hand:
            words = f"{seating.name(seat)}’s hand"
            canvas.row([tiles.caption(words, MARKERS[seating.colours[seat]])])
            canvas.row(_hand(views[seat].own.hand, views[seat].drawn))
    return canvas.scene()


def scoring(end: Scoring, seating: Seating) -> Scene:
    canvas = _Canvas()
    canvas.row([tiles.header(f"Round {end.number} scoring", tiles.WIDTH)])

    def bar(seat: Seat) -> None:
        note = "winner" if end.outcome and end.outcome.winner is seat else ""
        _bar(canvas, seating, seat, end.after, note, [tiles.turned_secret(end.secrets[seat])])

    def stacks(seat: Seat) -> Row:
        ticked = [item is end.secrets[seat] for item in Item]
        return [tiles.stack(i, end.sides[seat].count(i) - ticked[i], ticked[i]) for i in Item]

    bar(seating.near.other)
    canvas.row(stacks(seating.near.other))
    canvas.row(_geishas(end.after, seating, end.before))
    canvas.row(stacks(seating.near))
    bar(seating.near)
    return canvas.scene()


def rows(*parts: Row) -> Scene:
    canvas = _Canvas()
    for row in parts:
        canvas.row(row)
    return canvas.scene()


def offer_row(offer: Gift | Competition | VeiledPiles) -> Row:
    if isinstance(offer, Gift):
        return _hand(offer.cards, None)
    piles = offer.piles if isinstance(offer, Competition) else [(top,) for top in offer.tops]
    return [tiles.pile(number, cards) for number, cards in enumerate(piles, 1)]


def _table(
    view: View, seating: Seating, known: dict[Seat, Private], removed: Item | None = None
) -> _Canvas:
    canvas = _Canvas()
    deck = tiles.deck(view.deck_size)
    canvas.row([tiles.header(f"Round {view.round_number}", tiles.WIDTH - deck.width), deck])

    def bar(seat: Seat) -> None:
        own = known.get(seat)
        hand = tiles.held(view.hand_sizes[seat])
        markers = [_marker(view, seating, seat, action, own) for action in Action]
        won = view.outcome and view.outcome.winner is seat
        note = "winner" if won else "to move" if view.mover is seat else ""
        _bar(canvas, seating, seat, view.favor, note, [hand, *markers])

    def stacks(seat: Seat) -> Row:
        secret = known[seat].secret if seat in known else None
        return [tiles.stack(item, view.shown[seat].count(item), item is secret) for item in Item]

    bar(seating.near.other)
    canvas.row(stacks(seating.near.other))
    canvas.row(_geishas(view.favor, seating))
    canvas.row(stacks(seating.near))
    bar(seating.near)
    if view.offer and view.mover is not None:
        chooser = seating.name(view.mover)
        verb = "take" if view.mover is seating.viewer else "takes"
        share = "one card" if isinstance(view.offer, Gift) else "one pile"
        canvas.row([tiles.caption(f"{view.offer.action.label}: {chooser} {verb} {share}")])
        canvas.row(offer_row(view.offer))
    if removed is not None:
        canvas.row([tiles.caption(f"Removed this round: {removed.label}", HAZE)])
    return canvas


def _bar(canvas: _Canvas, seating: Seating, seat: Seat, favor: Favor, note: str, rest: Row) -> None:
    name = tiles.nameplate(seating.name(seat), MARKERS[seating.colours[seat]], note)
    canvas.bar(name, tiles.tally(geishas_held(favor, seat), charm_held(favor, seat)), rest)


def _marker(view: View, seating: Seating, seat: Seat, action: Action, own: Private | None) -> Tile:
    if action in view.actions[seat]:
        return tiles.action_marker(action, MARKERS[seating.colours[seat]], ())
    under: tuple[Item | None, ...] = ()
    if action is Action.SECRET:
        under = (own.secret if own else None,)
    elif action is Action.TRADE_OFF:
        under = own.traded if own else (None, None)
    return tiles.action_marker(action, None, under)


def _geishas(favor: Favor, seating: Seating, before: Favor | None = None) -> Row:
    def side(holder: Seat | None) -> int:
        return 0 if holder is None else 1 if holder is seating.near else -1

    return [
        tiles.geisha(
            item,
            side(holder),
            None if holder is None else MARKERS[seating.colours[holder]],
            side(before[item]) if before and before[item] is not holder else None,
        )
        for item, holder in zip(Item, favor, strict=True)
    ]


def _hand(cards: Cards, drawn: Item | None) -> Row:
    newest = -1 if drawn is None else cards.index(drawn)
    return [tiles.hand_card(item, index == newest) for index, item in enumerate(cards)]
