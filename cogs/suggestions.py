"""Suggestions for an option that names a match."""

from collections.abc import Mapping
from contextlib import suppress

from discord.app_commands import Choice

from bot.delivery.services import Services
from bot.model.match import Match, Status
from bot.model.refusals import Refusal
from bot.screens.ladder import match_label
from bot.screens.spelling import normalised
from cogs.options import match_number

MOST = 25


async def suggested(
    services: Services,
    guild_id: int,
    typed: str,
    labels: Mapping[int, str],
    statuses: tuple[Status, ...],
) -> list[Choice[str]]:
    """Suggest the match with the typed number, and then those of `labels` that fit the text."""
    found: dict[int, str] = {}
    wanted = normalised(typed).strip()
    with suppress(Refusal):
        number = match_number(typed)
        wanted = f"#{number}"
        match = await services.core.archive.numbered(guild_id, number)
        if match and match.status in statuses:
            found = await labelled(services, guild_id, [match])
    found |= {number: label for number, label in labels.items() if wanted in normalised(label)}
    return [Choice(name=label, value=str(number)) for number, label in found.items()][:MOST]


async def labelled(services: Services, guild_id: int, matches: list[Match]) -> dict[int, str]:
    names = await services.names.of(guild_id, (user for match in matches for user in match.people))
    return {
        match.id: match_label(match, names)
        for match in await services.core.views.all_masked(matches)
    }
