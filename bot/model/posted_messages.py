"""The ids of the public messages that show a match."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PostedMessages:
    """Where a match's public messages stand, in one of its places."""

    match_id: int
    board_channel_id: int | None = None
    board_id: int | None = None
    alert_channel_id: int | None = None
    alert_id: int | None = None
    alert_key: str | None = None
    news_channel_id: int | None = None
    news_id: int | None = None
    news_key: str | None = None
    """The last news that the players were owed, "start" or "end", then its languages."""
    signpost_channel_id: int | None = None
    signpost_id: int | None = None
    """The challenge's own message, once the board stands in a thread."""
    strays: str = ""
    """Messages that are still to be deleted, each as "channel/message"."""
    refused_at: float | None = None
    """Since when Discord has forbidden something that these messages need."""
    side: int = 0
    board_key: str | None = None
    """The position on a board that only a token can edit."""
    called_key: str | None = None
    """The move for which a player out of reach was told by DM."""
