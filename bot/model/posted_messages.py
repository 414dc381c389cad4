"""The ids of the public messages that show a match."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PostedMessages:
    """The ids of a match's public messages in one of its places."""

    match_id: int
    board_channel_id: int | None = None
    board_id: int | None = None
    alert_channel_id: int | None = None
    alert_id: int | None = None
    alert_key: str | None = None
    news_channel_id: int | None = None
    news_id: int | None = None
    news_key: str | None = None
    """The last announcement due to the players, "start" or "end", then its language codes."""
    signpost_channel_id: int | None = None
    signpost_id: int | None = None
    """The original challenge message, once the board is in a thread."""
    strays: str = ""
    """Messages that are still to be deleted, each as "channel/message"."""
    refused_at: float | None = None
    """When Discord began to refuse a permission that these messages need."""
    side: int = 0
    board_key: str | None = None
    """The position shown on a board that only an interaction token can edit."""
    called_key: str | None = None
    """The ply for which an unreachable player was last notified by DM."""
