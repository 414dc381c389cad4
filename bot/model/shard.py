"""A shard: the share of the servers that one connection to Discord serves."""

from typing import NamedTuple


class Shard(NamedTuple):
    id: int = 0
    total: int = 1

    def owns(self, guild_id: int) -> bool:
        return (guild_id >> 22) % self.total == self.id
