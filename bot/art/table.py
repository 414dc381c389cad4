"""Pictures of a match: the table as a viewer sees it, a round's scoring, and the open table."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.art import tiles
from bot.art.colours import GOLD, HAZE, MARKERS
from bot.art.raster import Band, Scene, Tile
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


def table(view: View, seating: Seating) -> Scene:
    bands = _table(view, seating, {} if view.seat is None else {view.seat: view.own})
    if view.own.hand:
        bands += [_caption("Your hand", HAZE), band(_hand(view.own.hand, view.drawn))]
    return Scene(tuple(bands))


def open_table(views: tuple[View, View], removed: Item, seating: Seating) -> Scene:
    """Both seats' views at once, for the replay of a finished match."""
    giver = views[views[0].log[-1][0]] if views[0].offer else views[0]
    bands = _table(giver, seating, {seat: views[seat].own for seat in Seat})
    for seat in (seating.near.other, seating.near):
        if views[seat].own.hand:
            bands.append(_caption(f"{seating.name(seat)}’s hand", MARKERS[seating.colours[seat]]))
            bands.append(band(_hand(views[seat].own.hand, views[seat].drawn)))
    return Scene((*bands, _caption(f"Removed this round: {removed.label}", HAZE)))


def scoring(end: Scoring, seating: Seating) -> Scene:
    def side(seat: Seat) -> list[Band]:
        note = "winner" if end.outcome and end.outcome.winner is seat else ""
        ticked = [item is end.secrets[seat] for item in Item]
        return [
            _bar(seating, seat, end.after, note, [tiles.turned_secret(end.secrets[seat])]),
            band([tiles.stack(i, end.sides[seat].count(i) - ticked[i], ticked[i]) for i in Item]),
        ]

    header = band([tiles.header(f"Round {end.number} scoring", tiles.WIDTH)])
    geishas = band(_geishas(end.after, seating, end.before))
    return Scene((header, *side(seating.near.other), geishas, *side(seating.near)[::-1]))


def band(row: Row) -> Band:
    """Tiles side by side, centred."""
    x, placed = (tiles.WIDTH - sum(tile.width for tile in row)) // 2, []
    for tile in row:
        placed.append((x, 0, tile))
        x += tile.width
    return Band(tiles.WIDTH, max(tile.height for tile in row), tuple(placed))


def offer_row(offer: Gift | Competition | VeiledPiles) -> Row:
    if isinstance(offer, Gift):
        return _hand(offer.cards, None)
    piles = offer.piles if isinstance(offer, Competition) else [(top,) for top in offer.tops]
    return [tiles.pile(number, cards) for number, cards in enumerate(piles, 1)]


def _table(view: View, seating: Seating, known: dict[Seat, Private]) -> list[Band]:
    def side(seat: Seat) -> list[Band]:
        own = known.get(seat)
        markers = [_marker(view, seating, seat, action, own) for action in Action]
        won = view.outcome and view.outcome.winner is seat
        note = "winner" if won else "to move" if view.mover is seat else ""
        secret = own.secret if own else None
        return [
            _bar(seating, seat, view.favor, note, [tiles.held(view.hand_sizes[seat]), *markers]),
            band(
                [tiles.stack(item, view.shown[seat].count(item), item is secret) for item in Item]
            ),
        ]

    deck = tiles.deck(view.deck_size)
    header = band([tiles.header(f"Round {view.round_number}", tiles.WIDTH - deck.width), deck])
    geishas = band(_geishas(view.favor, seating))
    bands = [header, *side(seating.near.other), geishas, *side(seating.near)[::-1]]
    if view.offer and view.mover is not None:
        verb = "take" if view.mover is seating.viewer else "takes"
        share = "one card" if isinstance(view.offer, Gift) else "one pile"
        words = f"{view.offer.action.label}: {seating.name(view.mover)} {verb} {share}"
        bands += [_caption(words, GOLD), band(offer_row(view.offer))]
    return bands


def _caption(words: str, colour: str) -> Band:
    return band([tiles.caption(words, colour)])


def _bar(seating: Seating, seat: Seat, favor: Favor, note: str, rest: Row) -> Band:
    name = tiles.nameplate(seating.name(seat), MARKERS[seating.colours[seat]], note)
    tally = tiles.tally(geishas_held(favor, seat), charm_held(favor, seat))
    row = band([name, *rest])
    return row._replace(tiles=(*row.tiles, (0, name.height, tally)))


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
