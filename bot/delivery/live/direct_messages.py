"""Send pings by direct message to the players who ask for that."""

from cachetools import LRUCache, TTLCache

from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.transport.channels import ChannelClient
from bot.delivery.transport.faults import DISCORD_ERRORS, Fault, fault_of
from bot.model.limits import HOUR
from bot.runtime.clock import Clock
from bot.screens.parts import Screen


class DirectMessages:
    """Sends DMs, and remembers which are open and which were refused.

    Discord limits how fast DMs are opened, and bans a bot that is refused too often.
    """

    def __init__(self, clock: Clock) -> None:
        self._opened: LRUCache[int, int] = LRUCache(10_000)
        self._refused: TTLCache[int, bool] = TTLCache(10_000, HOUR, clock.now)

    async def post(
        self, messages: PlaceMessages, user_id: int, screen: Screen, identity: object
    ) -> tuple[int, int] | None:
        """Send a DM. Return its channel id and message id, or None if their DMs are closed."""
        if user_id in self._refused:
            return None
        try:
            channel_id = await self._open(messages.channels, user_id)
            return channel_id, await messages.post(channel_id, screen, identity)
        except DISCORD_ERRORS as error:
            if fault_of(error) is Fault.PASSING:
                raise
        self._refused[user_id] = True
        return None

    async def _open(self, channels: ChannelClient, user_id: int) -> int:
        if user_id not in self._opened:
            await channels.wait_for_rate_limit()
            opened = await channels.client.http.start_private_message(user_id)
            self._opened[user_id] = int(opened["id"])
        return self._opened[user_id]
