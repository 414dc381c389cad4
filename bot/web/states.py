"""The frames that show a match: its whole state, a table, a hint and a review.

Cards are the letters of the records, and "?" is one that the viewer cannot see.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.ai.advice import Advice
from bot.ai.levels import Review, accuracy
from bot.engine.notation import write_cards, write_move
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Favor, Item, Seat, without
from bot.engine.scoring import Scoring, charm_held, geishas_held
from bot.engine.view import Private, View
from bot.learning import advice_screens, review_screens
from bot.model.limits import MORE_TIME, TIMINGS
from bot.model.match import COMPUTER, Status
from bot.model.match_view import MatchView
from bot.screens import narration, panel
from bot.screens.match_display import MatchDisplay, rating_and_change
from bot.screens.parts import lines
from bot.screens.phrases import duration, position, rules_in_full, sentence
from bot.web.wording import plain
from bot.words import current_language, lazy_text, say, translate

Json = dict[str, Any]


def table_json(view: View, known: Mapping[Seat, Private] | None = None) -> Json:
    """Return a view's table. `known` has the hands to show, by default only the viewer's own."""
    known = known or ({} if view.seat is None else {view.seat: view.own})
    others = (own for seat, own in known.items() if seat is not view.seat)
    shown = (card for own in others for card in (*own.hand, *own.traded, own.secret))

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
        "decided": {item.letter: seat for item, seat in decided(view).items()},
        "mover": view.mover,
        "deck": view.deck_size,
        "offer": view.offer and write_move(view.offer),
        "drawn": None if view.drawn is None else view.drawn.letter,
        "unseen": write_cards(without(view.unseen, (c for c in shown if c is not None))),
        "sides": [side(seat) for seat in Seat],
    }


def scoring_json(end: Scoring) -> Json:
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
        "decided": {},
        "winner": end.outcome and end.outcome.winner,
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


Names = Mapping[int, str]
_OWN_OFFER = {
    Status.WAITING: lazy_text("You have offered a rematch."),
    Status.DECLINED: lazy_text("Your opponent declined the rematch."),
    Status.EXPIRED: lazy_text("Your offer of a rematch has expired."),
}


def state(seen: MatchView, names: Names, ratings: Sequence[int | None]) -> Json:
    """Return all that a page needs to draw a match, so that reconnecting needs no history."""
    match, display = seen.match, MatchDisplay(seen)
    view, running = display.view, match.status is Status.RUNNING
    may_give_time = running and seen.seat is not None and not view.my_move and match.takes_more_time
    gifts = MORE_TIME[match.pace] if may_give_time and match.deadline else ()
    frame = seen.to_json() | {
        "type": "state",
        "language": current_language().code,
        # Anyone can be given a spectator's link, so names stand in for the players' ids.
        "players": [_name(display, seat, names) for seat in Seat],
        "colours": seen.colours,
        "ratings": ratings,
        "near": match.seat_of(match.reader) if seen.seat is None and match.reader else seen.seat,
        "rules": plain(rules_in_full(match.rules)),
        "ticking": running and match.timed and match.held_at is None,
        "seconds_a_move": TIMINGS[match.pace].move if match.timed else None,
        "computer": match.seat_of(COMPUTER),
        "table": table_json(view),
        "told": [plain(line, names) for line in display.move_lines()],
        "scoring": _last_scoring(display, names) if view.scorings else None,
        "hints": match.against_computer and seen.seat is not None,
        "more_time": [[seconds, duration(seconds)] for seconds in gifts],
    }
    if running:
        return frame
    own = (
        r
        for r in seen.results
        if r.rated and seen.seat is not None and r.user_id == match.player(seen.seat)
    )
    new_rating = next(map(rating_and_change, own), None)
    ending = {"headline": _headline(display, names), "new_rating": new_rating}
    return frame | _result(seen, display, names) | ending


def _headline(display: MatchDisplay, names: Names) -> str | None:
    winner, seat = display.match.winner, display.view.seat
    if winner is None or display.match.status is not Status.FINISHED:
        return None
    if winner is seat:
        return say("You win!")
    return say("{player} wins", player=_name(display, winner, names))


def hint(view: View, advice: Advice) -> Json:
    words = plain(panel.hint_words(view, advice.best.move, advice))
    return {"type": "hint", "ply": view.ply, "move": write_move(advice.best.move), "words": words}


def reviewed(view: View, found: Review) -> Json:
    mistakes = [
        {
            "ply": slip.ply,
            "title": sentence(position(slip.round_number, slip.ply + 1)),
            "words": plain(
                f"{advice_screens.fall(slip)}\n{advice_screens.compared(slip, view.rules)}"
            ),
        }
        for slip in sorted(found.slips, key=lambda slip: slip.ply)
    ]
    return {
        "type": "review",
        "words": plain(review_screens.summary(found)),
        "accuracy": round(accuracy(found.choices), 1),
        "mistakes": mistakes,
    }


def _last_scoring(display: MatchDisplay, names: Names) -> Json:
    end = display.view.scorings[-1]
    return {
        "table": scoring_json(end),
        "words": plain(narration.verdict(end, display.names), names),
        "last_move": plain(lines(*display.last_turn(end)), names),
    }


def _result(seen: MatchView, display: MatchDisplay, names: Names) -> Json:
    """Return how a match ended, and for a player what they can do about a rematch."""
    match, offer = seen.match, seen.rematch or seen.unplayed_rematch
    if seen.seat is None:
        return {"result": plain(display.result_words(), names), "rematch": None}
    mine = offer is not None and offer.challenger_id == match.player(seen.seat)
    after: str | None = _OWN_OFFER.get(offer.status) if offer and mine else None
    if match.tournament_id:
        after = say("If you are paired again, the match is offered here.")
    button = None if match.tournament_id else display.rematch_button()
    waits = offer is not None and offer.status is Status.WAITING
    return {
        "result": plain(lines(display.result_words(), after and translate(after)), names),
        "rematch": button and button.label,
        "offer": {"match": offer.id, "mine": mine} if offer and waits else None,
    }


def _name(display: MatchDisplay, seat: Seat, names: Names) -> str:
    """Return a player's name, or their colour if Discord has not told it."""
    user_id = display.match.player(seat)
    if user_id > 0 and not names.get(user_id):
        return plain(display.colours[seat].label)
    return plain(sentence(display.mention(seat)), names)
