"""Slash commands and click handlers. They read a click, and choose its answer."""

from discord.ext import commands

from bot.delivery.services import Services
from cogs.base import Router
from cogs.challenges import Challenges
from cogs.finding import Finding
from cogs.gateway_events import GatewayEvents
from cogs.ladder import Ladder
from cogs.learning import Coaching, Lesson, Puzzles
from cogs.my_matches import MyMatches
from cogs.panel import Panel
from cogs.players import Players
from cogs.replays import Replays
from cogs.tournaments import Tournaments
from cogs.typed_moves import TypedMoves

_MATCH = Challenges, MyMatches, Panel, TypedMoves, Replays, GatewayEvents
_FEATURES = Finding, Coaching, Lesson, Puzzles, Ladder, Tournaments, Players


async def install(bot: commands.AutoShardedBot, services: Services) -> None:
    installed = [kind(bot, services) for kind in (*_MATCH, *_FEATURES)]
    for cog in (*installed, Router(services, installed)):
        await bot.add_cog(cog, override=True)
