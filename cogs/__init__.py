"""Slash commands and click handlers. They read an interaction, and choose its answer."""

from discord.ext import commands

from bot.services import Services
from cogs.admin import Admin
from cogs.aftermath import Aftermath
from cogs.challenges import Challenges
from cogs.coaching import Coaching
from cogs.finding import Finding
from cogs.keyboard import Keyboard
from cogs.ladder import Ladder
from cogs.lesson import Lesson
from cogs.panel import Panel
from cogs.personal import Personal
from cogs.presence import Presence
from cogs.puzzles import Puzzles
from cogs.results import Results
from cogs.router import Router
from cogs.table import AtTheTable
from cogs.tournaments import Tournaments


async def install(bot: commands.AutoShardedBot, services: Services) -> None:
    kinds = (
        Challenges,
        Finding,
        AtTheTable,
        Panel,
        Keyboard,
        Aftermath,
        Coaching,
        Lesson,
        Puzzles,
        Ladder,
        Tournaments,
        Results,
        Personal,
        Admin,
        Presence,
    )
    installed = [kind(bot, services) for kind in kinds]
    for cog in (*installed, Router(services, installed)):
        await bot.add_cog(cog, override=True)
