"""Who makes a request, and from where."""

from typing import NamedTuple

from bot.model import refusals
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

    def require_server(self) -> int:
        """Return the server that they are in. Raises `NotInAServer`."""
        if self.server_id is None:
            raise refusals.NotInAServer()
        return self.server_id

    def require_admin(self) -> int:
        """Return the server that they manage. Raises `NotAnAdmin` or `NotInAServer`."""
        if not self.is_admin:
            raise refusals.NotAnAdmin()
        return self.require_server()
