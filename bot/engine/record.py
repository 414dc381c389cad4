"""The record format, hanamikoji/1: a match as its decks and moves."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from bot.engine.game import Game
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable, read_cards, read_move, write_cards, write_move
from bot.engine.pieces import Rules, Seat
from bot.engine.scoring import Reason

MAX_ROUNDS = 200


def _seat_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a seat is 0 or 1")
    return value


Folded = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
SeatNumber = Annotated[Seat, BeforeValidator(_seat_number)]


class Document(BaseModel):
    """JSON from outside. Keys may be in any case, and unknown ones are passed over."""

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise ValueError("expected a JSON object")
        folded = {key.strip().lower(): value for key, value in data.items()}
        if len(folded) < len(data):
            raise ValueError("a key stands twice, in different capitals")
        return folded


class RoundRecord(Document):
    deck: str
    moves: list[str]


class Forfeit(Document):
    seat: SeatNumber
    reason: Annotated[Literal["resignation", "timeout"], Folded]


class Record(Document):
    format: Annotated[Literal["hanamikoji/1"], Folded]
    rules: Annotated[Rules, Folded]
    rounds: list[RoundRecord] = Field(min_length=1, max_length=MAX_ROUNDS)
    forfeit: Forfeit | None = None


D = TypeVar("D", bound=Document)


def validated(kind: type[D], data: object) -> D:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        place = place.replace("rounds ", "round ").replace(" moves ", ", move ")
        cause = first["msg"].removeprefix("Value error, ")
        raise Unreadable(f"{place}: {cause}." if place else f"{cause}.") from None


def read_record(data: object) -> Game:
    """Plays a record through the rules. Errors name the round and the move."""
    record = validated(Record, data)
    game, place = None, ""
    try:
        for number, round_ in enumerate(record.rounds, 1):
            place = f"round {number}, deck"
            deck = read_cards(round_.deck)
            game = game.deal(deck) if game else Game.start(record.rules, deck)
            for index, text in enumerate(round_.moves, 1):
                place = f"round {number}, move {index} ({text[:40]!r})"
                game = game.play(game.mover or Seat.FIRST, read_move(text))
        assert game is not None
        if record.forfeit:
            place = "forfeit"
            game = game.forfeit(record.forfeit.seat, Reason(record.forfeit.reason))
    except (Unreadable, IllegalMove) as error:
        raise type(error)(f"{place}: {error}") from None
    return game


def write_record(game: Game) -> dict[str, Any]:
    record: dict[str, Any] = {
        "format": "hanamikoji/1",
        "rules": game.rules.value,
        "rounds": [
            {
                "deck": write_cards(round_.deck),
                "moves": [write_move(move) for _, move in round_.log],
            }
            for round_ in game.rounds
        ],
    }
    if game.outcome and not game.outcome.by_play:
        loser = game.outcome.winner.other
        record["forfeit"] = {"seat": loser.value, "reason": game.outcome.reason.value}
    return record


def summary(game: Game) -> dict[str, Any]:
    return {
        "winner": game.outcome.winner if game.outcome else None,
        "reason": game.outcome.reason if game.outcome else None,
        "favor": list(game.favor),
        "rounds": len(game.rounds),
    }
