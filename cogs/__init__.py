"""Slash commands and click handlers. They read an interaction, and choose its answer."""

from discord.ext import commands

from bot.delivery.services import Services
from cogs.base import Router
from cogs.challenges import Challenges
from cogs.finding import Finding
from cogs.gateway_events import GatewayEvents
from cogs.ladder import Ladder, Results
from cogs.learning import Coaching, Lesson, Puzzles
from cogs.my_matches import MyMatches
from cogs.panel import Panel
from cogs.players import Admin, Personal
from cogs.replays import Replays
from cogs.tournaments import Managing, Tournaments
from cogs.typed_moves import TypedMoves


async def install(bot: commands.AutoShardedBot, services: Services) -> None:
    kinds = (
        Challenges,
        Finding,
        MyMatches,
        Panel,
        TypedMoves,
        Replays,
        Coaching,
        Lesson,
        Puzzles,
        Ladder,
        Tournaments,
        Managing,
        Results,
        Personal,
        Admin,
        GatewayEvents,
    )
    installed = [kind(bot, services) for kind in kinds]
    for cog in (*installed, Router(services, installed)):
        await bot.add_cog(cog, override=True)
