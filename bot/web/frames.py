"""The frames that a page may send, and the limits on them."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter, ValidationError

from bot.model.refusals import Refusal

MAX_FRAME = 2000
FRAMES_A_SECOND, FRAMES_AT_ONCE = 10, 60


class _Frame(BaseModel):
    model_config = ConfigDict(strict=True)


class Hello(_Frame):
    type: Literal["hello"]
    key: str
    language: str | None = None
    """The browser's, for a spectator or for a player whose own is not known."""
    idle: bool = False
    """Whether the page came back by itself, with nobody using it."""
    visitor: str | None = None
    """What the Activity gave it, to be told from the others behind Discord's proxy."""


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
    deadline: FiniteFloat
    """As the state gave it."""
    seconds: int


class Resign(_Frame):
    type: Literal["resign"]
    as_loss: bool
    """What the player was told that it would count as."""


class Answer(_Frame):
    """An answer to one offer of a rematch, which it names so that it can mean no other."""

    type: Literal["accept", "decline", "withdraw"]
    match: int = Field(gt=0, lt=2**63)


class Study(_Frame):
    """A line from a finished match. `position` asks for its table, and `study` for advice."""

    type: Literal["study", "position"]
    ply: int
    line: list[str] = []


class Ping(_Frame):
    type: Literal["ping"]
    clock: bool = False
    """Whether the answer should tell the time."""


class Plain(_Frame):
    """A request that needs no facts. `away` and `back` say whether someone is using the page."""

    type: Literal["ask-to-resign", "rematch", "replay", "review", "chart", "revoke", "away", "back"]


Frame = Hello | Play | Hint | GiveTime | Resign | Answer | Study | Ping | Plain
_FRAME: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])


def read_frame(data: object) -> Frame:
    """Raises a `Refusal` that names what is wrong, and quotes nothing of the frame."""
    if not isinstance(data, str) or len(data) > MAX_FRAME:
        raise Refusal.saying("A frame must be text of at most {limit} characters.", limit=MAX_FRAME)
    try:
        return _FRAME.validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
    if first["type"].startswith("union_tag") or len(first["loc"]) > 1:
        field = str(first["loc"][-1]) if first["loc"] else "type"
        raise Refusal.saying("The frame’s “{field}” is missing or wrong.", field=field)
    raise Refusal.saying("A frame must be one JSON object.")
