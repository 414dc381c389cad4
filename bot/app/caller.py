"""Who makes a request, and from where."""

from typing import NamedTuple

from bot.model.match import NO_SERVER, Place


class Caller(NamedTuple):
    """A front end vouches for these facts. The core decides what they allow."""

    user_id: int
    place: Place = Place(NO_SERVER, None)
    is_admin: bool = False
    role_ids: tuple[int, ...] = ()
    locale: str | None = None
    server_locale: str | None = None

    @property
    def server_id(self) -> int | None:
        """The server that they are in, or None outside one."""
        return self.place.guild_id or None
