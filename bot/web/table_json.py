"""A table as the page draws it: of a position, of a scoring, or with every card face up.

Cards are the letters of the records, and "?" is one that the viewer cannot see.
"""

from collections.abc import Mapping
from typing import Any

from bot.engine.notation import write_cards, write_move
from bot.engine.pieces import Action, Favor, Item, Seat
from bot.engine.scoring import Scoring, charm_held, geishas_held
from bot.engine.view import Private, View

Json = dict[str, Any]


def position(view: View, known: Mapping[Seat, Private] | None = None) -> Json:
    """Return a view's table. `known` has the hands to show, by default only the viewer's own."""
    known = known or ({} if view.seat is None else {view.seat: view.own})

    def side(seat: Seat) -> Json:
        own, left = known.get(seat), view.actions[seat]
        return _holdings(view.favor, seat) | {
            "shown": write_cards(view.shown[seat]),
            "actions": [action.value for action in left],
            "hand": write_cards(own.hand) if own else "?" * view.hand_sizes[seat],
            "secret": "" if Action.SECRET in left else _letter(own.secret if own else None),
            "traded": "" if Action.TRADE_OFF in left else write_cards(own.traded) if own else "??",
        }

    return {
        "round": view.round_number,
        "favor": view.favor,
        "mover": view.mover,
        "deck": view.deck_size,
        "offer": view.offer and write_move(view.offer),
        "drawn": None if view.drawn is None else view.drawn.letter,
        "unseen": write_cards(view.unseen),
        "sides": [side(seat) for seat in Seat],
    }


def scoring(end: Scoring) -> Json:
    """Return a scored round's table, with the tokens `before` it and the Secrets turned over."""

    def side(seat: Seat) -> Json:
        shown, secret = write_cards(end.sides[seat]), end.secrets[seat].letter
        cards = {
            "shown": shown.replace(secret, "", 1),
            "secret": secret,
            "traded": "??",
            "hand": "",
        }
        return _holdings(end.after, seat) | cards | {"actions": []}

    return {
        "round": end.number,
        "favor": end.after,
        "before": end.before,
        "mover": None,
        "deck": 0,
        "offer": None,
        "drawn": None,
        "unseen": "",
        "sides": [side(seat) for seat in Seat],
    }


def _holdings(favor: Favor, seat: Seat) -> Json:
    return {"geishas": geishas_held(favor, seat), "charm": charm_held(favor, seat)}


def _letter(card: Item | None) -> str:
    return "?" if card is None else card.letter
