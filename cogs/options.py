"""Suggests values for commands' options, and reads what someone typed or picked."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.delivery.registration import CHOICES
from bot.delivery.services import Services
from bot.engine.pieces import Rules
from bot.ladder.screens import match_label
from bot.model.match import Match, Pace, Status
from bot.model.preferences import Preferences, ServerSettings
from bot.model.refusals import Refusal
from bot.screens.phrases import quoted
from bot.screens.spelling import normalised
from cogs.click import Click

T = TypeVar("T")

_MATCH_NUMBER = re.compile(
    r"(?:match)?\s*#?\s*([0-9]{1,3}(?:[,. '’][0-9]{3}){1,4}|[0-9]{1,15})(?!\w)\D*"
)
MOST = 25


def choices(option: str, values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=CHOICES[option](value), value=str(value)) for value in values]


def taking_terms(command: T) -> T:
    """Describe a command's `rules` and `pace`, which `terms_of` reads."""
    described = app_commands.describe(
        rules="Which rule set. The server's default if left out",
        pace="How long each move may take. The server's default if left out",
    )
    offered = app_commands.choices(rules=choices("rules", Rules), pace=choices("pace", Pace))
    return described(offered(command))


def taking_own_terms(command: T) -> T:
    """Describe `rules` and `pace` for a command that follows its caller's preferences."""
    described = app_commands.describe(
        rules="Which rule set. Your preference, or else the server's, if left out",
        pace="How long each move may take. Your preference, or else the server's, if left out",
    )
    return described(taking_terms(command))


def terms_of(
    server: ServerSettings, rules: str | None, pace: str | None, player: Preferences | None = None
) -> tuple[Rules, Pace]:
    """Return the terms that were typed, or else the player's, or else the server's."""
    player = player or Preferences(0)
    return Rules(rules or player.rules or server.rules), Pace(pace or player.pace or server.pace)


def wants_thread(click: Click, server: ServerSettings) -> bool:
    kind = getattr(click.interaction.channel, "type", None)
    return server.threads and kind is discord.ChannelType.text


def match_number(typed: str) -> int:
    """Return the number in a text such as "match #1,234", or in a suggestion's label."""
    text = unicodedata.normalize("NFKC", typed).lower().partition("·")[0].strip()
    found = _MATCH_NUMBER.fullmatch(text)
    if not found:
        raise Refusal.saying(
            "{typed} is not a match number. Pick a suggestion, or type one like 12.",
            typed=quoted(typed),
        )
    return int(re.sub(r"\D", "", found[1]))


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
