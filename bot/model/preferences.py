"""What admins choose for their server, and players for themselves."""

from dataclasses import dataclass

from bot.engine.pieces import Colour, Rules
from bot.model.match import Pace


@dataclass(frozen=True, slots=True)
class ServerSettings:
    guild_id: int
    rules: Rules = Rules.VEILED
    pace: Pace = Pace.RELAXED
    channels: tuple[int, ...] = ()
    """The channels where matches may be played. Empty means anywhere."""
    threads: bool = False
    language: str | None = None
    """The language that an admin chose. None means to follow `locale`."""
    locale: str | None = None
    """The server's locale in Discord, as last seen."""
    across_servers: bool = True
    role_id: int | None = None
    """The role that open challenges ping."""
    anyone_organises: bool = False
    organiser_role_id: int | None = None
    puzzle_channel_id: int | None = None


@dataclass(frozen=True, slots=True)
class Preferences:
    user_id: int
    text_mode: bool = False
    pings: bool = True
    colour: Colour | None = None
    blocked: tuple[int, ...] = ()
    language: str | None = None
    """The language that the player chose. None means to follow `locale`."""
    locale: str | None = None
    """Their Discord locale, as last seen in a match. A ping has no interaction to read it from."""
    pings_by_dm: bool = False
    lesson_step: int = 0
    lesson_at: float | None = None
    """When the player reached `lesson_step`."""
    rules: Rules | None = None
    """For the player's own challenges and searches, as is `pace`. None means the server's."""
    pace: Pace | None = None
    zone: str | None = None
    """The time zone in which they type a tournament's start."""
    listed_as_solver: bool = True
