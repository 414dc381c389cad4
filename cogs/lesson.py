"""/learn, /help, and the answer to a mention."""

from contextlib import suppress
from functools import partial

import discord
from cachetools import TTLCache
from discord import Interaction, app_commands
from discord.ext import commands

from bot.ai.advice import essence
from bot.delivery.interactions.context import caller_of
from bot.delivery.services import Services
from bot.delivery.transport.faults import DISCORD_ERRORS
from bot.engine.moves import Move
from bot.engine.view import View
from bot.learning import lesson
from bot.model.limits import MINUTE
from bot.model.match import NO_SERVER
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens import guide
from bot.screens import lesson as screens
from bot.screens.draft import Change, Draft
from bot.screens.position_display import Exercise
from bot.store.formats import StoreError
from bot.words import language_of, using_language
from cogs.base import Cog
from cogs.drafts import legal, require_raised, tap
from cogs.handlers import on_click, privately


async def show_step(
    cog: Cog,
    interaction: Interaction,
    step: int,
    draft: Draft | None = None,
    wrong: Move | None = None,
    change: Change | None = None,
    went_own_way: bool = False,
) -> None:
    """Show a step with `draft` raised, or with a `change` to what was raised before."""
    seen = Exercise("lesson", lesson.view_at(max(step, lesson.FIRST_MOVE)))
    at_rest = screens.at_rest() if lesson.FIRST_MOVE <= step < lesson.SCORING else None
    draw = partial(screens.step, step, seen, wrong=wrong, went_own_way=went_own_way)
    await cog.services.exercises.show(interaction, seen, change or draft or Draft(), draw, at_rest)


class Lesson(Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        super().__init__(bot, services)
        self._answered: TTLCache[int, bool] = TTLCache(10_000, MINUTE, services.core.clock.now)

    @app_commands.command(name="help")
    @privately
    async def help_command(self, interaction: Interaction) -> None:
        """See what I can do."""
        await self.show(interaction, guide.overview())

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Answer a mention with the help, at most once a minute for a member or a channel."""
        askers, guild = (message.author.id, message.channel.id), message.guild
        if any(asker in self._answered for asker in askers):
            return
        self._answered.update(dict.fromkeys(askers, True))
        guild_id, directory = guild.id if guild else NO_SERVER, self.core.directory
        with suppress(*DISCORD_ERRORS, StoreError):
            player, server = await directory.player(askers[0]), await directory.server(guild_id)
            here = {message.channel.id, getattr(message.channel, "parent_id", None)}
            if server.channels and here.isdisjoint(server.channels):
                return
            locale = guild and guild.preferred_locale
            with using_language(
                language_of(player.language, player.locale, server.language, locale)
            ):
                await self.services.channels.post(guild_id, askers[1], guide.overview(), message.id)

    @app_commands.command()
    @privately
    async def learn(self, interaction: Interaction) -> None:
        """Learn the game by playing one guided round, in five minutes."""
        await self.resume(interaction)

    @on_click("learn", new_message=True)
    async def resume(self, interaction: Interaction) -> None:
        if step := await self.core.practice.lesson_under_way(caller_of(interaction)):
            await self.go_to(interaction, step)
        else:
            await show_step(self, interaction, lesson.WELCOME)

    @on_click("lesson-resume")
    async def resume_in_place(self, interaction: Interaction) -> None:
        await self.resume(interaction)

    @on_click("lesson")
    async def go_to(self, interaction: Interaction, step: int) -> None:
        step = await self.core.practice.reach_lesson_step(caller_of(interaction), step)
        await show_step(self, interaction, step)

    @on_click("card:lesson", in_place=True)
    async def tap_card(self, interaction: Interaction, ply: int, card: str) -> None:
        if view := await self._position(interaction, ply):
            await show_step(self, interaction, _step_at(ply), change=tap(interaction, view, card))

    @on_click("play:lesson")
    async def play(self, interaction: Interaction, ply: int, written: str) -> None:
        step = _step_at(ply)
        if (view := await self._position(interaction, ply)) is None:
            return
        move = legal(view, written)
        require_raised(self.services.exercises.draft(interaction), view, move)
        if not lesson.is_right(view, move):
            await show_step(self, interaction, step, wrong=move)
            return
        await self.core.practice.reach_lesson_step(caller_of(interaction), step + 1)
        own_way = essence(move) != essence(lesson.wanted(view))
        await show_step(self, interaction, step + 1, went_own_way=own_way)

    async def _position(self, interaction: Interaction, ply: int) -> View | None:
        """Return a step's position. If the learner is past it, show where they are instead."""
        step = _step_at(ply)
        if (reached := (await self.player(interaction)).lesson_step) <= step:
            return lesson.view_at(step)
        await show_step(self, interaction, reached)
        return None


def _step_at(ply: int) -> int:
    if ply not in lesson.PLIES:
        raise Refusal(UNKNOWN_CONTROL)
    return lesson.FIRST_MOVE + lesson.PLIES.index(ply)
