"""The caller's own matches: the list of them, and which ones a command could mean."""

from collections.abc import Callable

from discord import Interaction

from bot.delivery.interactions.channel_check import is_here
from bot.delivery.interactions.context import caller_of
from bot.model import refusals
from bot.model.match import Match, Status
from bot.model.match_view import MatchView
from bot.screens import my_matches
from bot.screens.parts import Screen
from cogs.base import Cog

_RECENT_RESULTS = 3


async def candidates(
    cog: Cog, interaction: Interaction, fits: Callable[[Match], bool] = lambda _match: True
) -> tuple[list[MatchView], bool]:
    """Return the caller's running matches here, or else those elsewhere, and whether here."""
    caller = caller_of(interaction)
    running = [s for s in await cog.core.views.of_caller(caller, Status.RUNNING) if fits(s.match)]
    if not running:
        raise refusals.NoMatchRunningInServer() if caller.server_id else refusals.NoMatchRunning()
    here = [seen for seen in running if is_here(interaction, seen.match)]
    return here or running, bool(here)


async def list_matches(cog: Cog, interaction: Interaction, notice: str | None = None) -> None:
    await cog.show(interaction, await listing(cog, interaction, notice), my_matches.at_rest())


async def listing(cog: Cog, interaction: Interaction, notice: str | None = None) -> Screen:
    core, caller = cog.core, caller_of(interaction)
    user_id, guild_id = caller.user_id, caller.server_id
    cancelled = await core.archive.cancelled_lately(guild_id, user_id)
    searching = await core.finder.status(user_id)
    return my_matches.listing(
        user_id,
        await core.views.of_caller(caller, Status.RUNNING),
        [seen.match for seen in await core.views.of_caller(caller, Status.WAITING)],
        await core.archive.latest_of(guild_id, user_id, _RECENT_RESULTS),
        notice,
        await core.views.all_masked(cancelled[-_RECENT_RESULTS:], user_id),
        searching.search if searching else None,
    )
