"""Pictures of a match: the table as a viewer sees it, a round's scoring, and the open table."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from typing import NamedTuple

from bot.art import tiles
from bot.art.colours import GOLD, HAZE, MARKERS
from bot.art.raster import Band, Scene, Tile
from bot.engine.moves import (
    Answer,
    Competition,
    Gift,
    Move,
    Offer,
    Take,
    TakePile,
    VeiledPiles,
    divide,
)
from bot.engine.pieces import ITEMS, Action, Cards, Colour, Favor, Item, Rules, Seat
from bot.engine.scoring import Scoring, charm_held, geishas_held
from bot.engine.view import Private, View
from bot.words import cached_per_language, say_as

Row = Sequence[Tile]


class Seating(NamedTuple):
    """Whose eyes a picture is drawn for. Onlookers sit behind a seat, by default the first."""

    colours: tuple[Colour, Colour]
    viewer: Seat | None = None
    behind: Seat | None = None

    @property
    def near(self) -> Seat:
        return self.viewer or self.behind or Seat.FIRST

    def name(self, seat: Seat) -> str:
        if self.viewer is None:
            return self.colours[seat].label
        return say_as("picture", "You") if seat is self.viewer else say_as("picture", "Opponent")


def table(view: View, seating: Seating) -> Scene:
    bands = _table(view, seating, {} if view.seat is None else {view.seat: view.own})
    bands += _on_offer(view, seating)
    if view.own.hand:
        bands.append(_caption(say_as("picture", "Your hand"), HAZE))
        bands.append(band(_hand(view.own.hand, view.drawn)))
    return Scene(tuple(bands))


def for_player(view: View, seating: Seating, scored: Scoring | None = None) -> Scene:
    """The table and the unseen cards, or a scoring; any offer; and a hand that is not buttons."""
    if scored:
        bands = list(scoring(scored, seating).bands)
    else:
        unseen = _caption(say_as("picture", "Unseen cards"), HAZE), _unseen(view.unseen)
        bands = [*_table(view, seating, {view.me: view.own}), *unseen]
    bands += _on_offer(view, seating)
    if view.own.hand and not (view.my_move and view.offer is None):
        bands += [_caption(say_as("picture", "Your hand"), HAZE), band(_hand(view.own.hand, None))]
    return Scene(tuple(bands))


def with_moves(view: View, seating: Seating, moves: Sequence[tuple[str, Move]]) -> Scene:
    """Each move by its cards, under its caption. The last is the one to make."""
    bands = list(table(view, seating).bands)
    for left, (words, move) in zip(range(len(moves), 0, -1), moves, strict=True):
        bands += [_caption(words, GOLD if left == 1 else MARKERS[Colour.RED]), _move(view, move)]
    return Scene(tuple(bands))


def open_table(views: tuple[View, View], removed: Item, seating: Seating) -> Scene:
    """Both seats' views at once, for the replay of a finished match."""
    giver = views[views[0].log[-1][0]] if views[0].offer else views[0]
    bands = _table(giver, seating, {seat: views[seat].own for seat in Seat})
    bands += _on_offer(giver, seating)
    for seat in (seating.near.other, seating.near):
        if views[seat].own.hand:
            whose = say_as("picture", "{side}’s hand", side=seating.name(seat))
            bands.append(_caption(whose, MARKERS[seating.colours[seat]]))
            bands.append(band(_hand(views[seat].own.hand, views[seat].drawn)))
    words = say_as("picture", "Removed this round: {card}", card=removed.label)
    return Scene((*bands, _caption(words, HAZE)))


def scoring(end: Scoring, seating: Seating) -> Scene:
    def side(seat: Seat) -> list[Band]:
        note = say_as("picture", "winner") if end.outcome and end.outcome.winner is seat else ""
        ticked = [item is end.secrets[seat] for item in Item]
        return [
            _bar(seating, seat, end.after, note, [tiles.turned_secret(end.secrets[seat])]),
            band([tiles.stack(i, end.sides[seat].count(i) - ticked[i], ticked[i]) for i in Item]),
        ]

    header = band(
        [tiles.header(say_as("picture", "Round {round} scoring", round=end.number), tiles.WIDTH)]
    )
    geishas = _geishas(end.after, seating, end.before)
    return Scene((header, *side(seating.near.other), *geishas, *side(seating.near)[::-1]))


def band(row: Row, *under: tuple[int, int, Tile]) -> Band:
    """Tiles side by side, centred, and others `under` them, each with its left and top edge."""
    return _band(tuple(row), under)


@lru_cache(maxsize=10_000)  # Equal rows share one band, and so its strips, of about 3 KB each.
def _band(row: Row, under: tuple[tuple[int, int, Tile], ...]) -> Band:
    widths = [tile.width for tile in row]
    lefts = accumulate(widths, initial=(tiles.WIDTH - sum(widths)) // 2)
    return Band(tiles.WIDTH, [*zip(lefts, repeat(0), row), *under])


def offer_row(offer: Gift | Competition | VeiledPiles) -> Row:
    """A tile for each thing that can be taken."""
    if isinstance(offer, Gift):
        return _hand(offer.cards, None)
    return [tiles.pile(number, cards) for number, cards in _piles(offer)]


def _offer(offer: Gift | Competition | VeiledPiles, veiled: bool = False) -> Band:
    if isinstance(offer, Gift):
        return band(offer_row(offer))
    return band(
        [part for n, cards in _piles(offer) for part in tiles.pile_slices(n, cards, veiled)]
    )


def _move(view: View, move: Move) -> Band:
    if isinstance(move, Competition):
        return _offer(move, veiled=view.rules is Rules.VEILED)
    if isinstance(move, TakePile):
        assert view.offer is not None
        return band([offer_row(view.offer)[move.index]])
    return band(_hand((move.card,) if isinstance(move, Take) else move.cards, None))


def _piles(offer: Competition | VeiledPiles) -> list[tuple[int, Cards]]:
    piles = offer.piles if isinstance(offer, Competition) else [(top,) for top in offer.tops]
    return list(enumerate(piles, 1))


def _table(view: View, seating: Seating, known: dict[Seat, Private]) -> list[Band]:
    def side(seat: Seat) -> list[Band]:
        own = known.get(seat)
        colour = MARKERS[seating.colours[seat]]
        secret = own.secret if own else None
        markers = _markers(view.actions[seat], colour, secret, own.traded if own else (None, None))
        won = view.outcome and view.outcome.winner is seat
        note = say_as("picture", "to move") if view.mover is seat else ""
        note = say_as("picture", "winner") if won else note
        return [
            _bar(seating, seat, view.favor, note, [tiles.held(view.hand_sizes[seat]), *markers]),
            _stacks(view.shown[seat], secret, _just_placed(view, seat)),
        ]

    deck = tiles.deck(view.deck_size)
    header = band(
        [
            tiles.header(
                say_as("picture", "Round {round}", round=view.round_number),
                tiles.WIDTH - deck.width,
            ),
            deck,
        ]
    )
    geishas = _geishas(view.favor, seating)
    return [header, *side(seating.near.other), *geishas, *side(seating.near)[::-1]]


def _on_offer(view: View, seating: Seating) -> list[Band]:
    if view.offer is None or view.mover is None:
        return []
    words = _task(isinstance(view.offer, Gift), view.mover, seating)
    return [_caption(words, GOLD), _offer(view.offer)]


def _task(gift: bool, chooser: Seat, seating: Seating) -> str:
    if chooser is seating.viewer and gift:
        return say_as("picture", "Gift: you take one card")
    if chooser is seating.viewer:
        return say_as("picture", "Competition: you take one pile")
    if gift:
        return say_as("picture", "Gift: {side} takes one card", side=seating.name(chooser))
    return say_as("picture", "Competition: {side} takes one pile", side=seating.name(chooser))


def _just_placed(view: View, seat: Seat) -> Cards:
    """From an answer in this turn or the last: the giver may only look once it is their move."""
    for index in range(max(1, len(view.log) - 2), len(view.log)):
        (_, offer), (chooser, answer) = view.log[index - 1 : index + 1]
        if isinstance(answer, Answer) and isinstance(offer, Offer):
            return divide(offer, answer)[chooser is not seat]
    return ()


@cached_per_language
def _caption(words: str, colour: str) -> Band:
    return band([tiles.caption(words, colour)])


def _bar(seating: Seating, seat: Seat, favor: Favor, note: str, rest: Row) -> Band:
    name = tiles.nameplate(seating.name(seat), MARKERS[seating.colours[seat]], note)
    tally = tiles.tally(geishas_held(favor, seat), charm_held(favor, seat))
    return band([name, *rest], (0, name.height, tally))


@cached_per_language
def _markers(
    left: tuple[Action, ...], colour: str, secret: Item | None, traded: tuple[Item | None, ...]
) -> Row:
    under = {Action.SECRET: (secret,), Action.TRADE_OFF: traded}
    return tuple(
        tiles.action_marker(action, colour, ())
        if action in left
        else tiles.action_marker(action, None, under.get(action, ()))
        for action in Action
    )


@lru_cache(maxsize=10_000)
def _stacks(shown: Cards, secret: Item | None, placed: Cards) -> Band:
    return band([tiles.stack(i, shown.count(i), i is secret, placed.count(i)) for i in ITEMS])


@lru_cache(maxsize=10_000)
def _unseen(cards: Cards) -> Band:
    return band([tiles.unseen(item, cards.count(item)) for item in ITEMS])


@cached_per_language
def _geishas(favor: Favor, seating: Seating, before: Favor | None = None) -> tuple[Band, ...]:
    def side(holder: Seat | None) -> int:
        return 0 if holder is None else 1 if holder is seating.near else -1

    slices = [
        tiles.geisha_slices(
            item,
            side(holder),
            None if holder is None else MARKERS[seating.colours[holder]],
            side(before[item]) if before and before[item] is not holder else None,
        )
        for item, holder in zip(Item, favor, strict=True)
    ]
    return tuple(map(band, zip(*slices, strict=True)))


@cached_per_language
def _hand(cards: Cards, drawn: Item | None) -> Row:
    newest = -1 if drawn is None else cards.index(drawn)
    return tuple(tiles.hand_card(item, index == newest) for index, item in enumerate(cards))
