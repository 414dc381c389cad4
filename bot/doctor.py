"""Where the check of a database was first released."""

from bot.host.database_check import problems

__all__ = ["problems"]
