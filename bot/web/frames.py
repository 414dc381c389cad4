"""The frames that a page may send, and the limits on them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from bot.model.refusals import Refusal
from bot.words import lazy_text

MAX_FRAME = 2000
FRAMES_A_SECOND, FRAMES_AT_ONCE = 10, 60


class _Frame(BaseModel):
    model_config = ConfigDict(strict=True)


class Hello(_Frame):
    type: Literal["hello"]
    key: str
    language: str | None = None
    """The browser's, for a spectator or for a player whose own is not known."""


class Play(_Frame):
    type: Literal["move"]
    ply: int
    move: str


class Hint(_Frame):
    type: Literal["hint"]
    ply: int


class GiveTime(_Frame):
    type: Literal["give-time"]
    ply: int
    deadline: int
    seconds: int


class Resign(_Frame):
    type: Literal["resign"]
    as_loss: bool
    """What the player was told that it would count as."""


class Plain(_Frame):
    """A request that needs no facts. `away` and `back` say whether the page is in sight."""

    type: Literal["ask-to-resign", "rematch", "replay", "review", "revoke", "away", "back", "ping"]


Frame = Hello | Play | Hint | GiveTime | Resign | Plain
_FRAME: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])


def read_frame(data: object) -> Frame:
    """Raises a `Refusal` that names what is wrong, and quotes nothing of the frame."""
    if not isinstance(data, str) or len(data) > MAX_FRAME:
        raise Refusal(
            lazy_text("A frame must be text of at most {limit} characters.", limit=MAX_FRAME)
        )
    try:
        return _FRAME.validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
    if first["type"].startswith("union_tag") or len(first["loc"]) > 1:
        field = str(first["loc"][-1]) if first["loc"] else "type"
        raise Refusal(lazy_text("The frame’s “{field}” is missing or wrong.", field=field))
    raise Refusal(lazy_text("A frame must be one JSON object."))
