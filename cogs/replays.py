"""/replay, a match's record, and the review."""

import json

from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.ai.levels import Review
from bot.delivery.interactions import caller_of, server_of
from bot.ladder.screens import result_label
from bot.learning import review_screens
from bot.model.match import NO_SERVER, Status
from bot.model.refusals import Refusal
from bot.screens import admin, narration, replay
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Download, screen
from bot.words import say
from cogs.base import Cog, on_click, privately, suggesting
from cogs.options import match_number, picked, suggested

_SEARCHED = 100
"""How many of a player's latest matches a name is looked for in."""


class Replays(Cog):
    @app_commands.command(name="replay")
    @app_commands.describe(match="The match's number. Your latest are suggested")
    @privately
    async def replay_command(
        self, interaction: Interaction, match: app_commands.Range[str, 1, 100]
    ) -> None:
        """Step through a finished match, with all cards shown."""
        await self.step(interaction, match_number(match), 0)

    @replay_command.autocomplete("match")
    @suggesting
    async def suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        services, guild_id = self.services, server_of(interaction)
        latest = await services.core.archive.latest_of(guild_id, interaction.user.id, _SEARCHED)
        names = await services.names.of(
            guild_id or NO_SERVER, (result.opponent_id for result in latest)
        )
        labels = {result.match_id: result_label(result, names) for result in latest}
        return await suggested(services, guild_id or NO_SERVER, typed, labels, (Status.FINISHED,))

    @on_click("replay", new_message=True)
    async def open_replay(self, interaction: Interaction, match_id: int, step: int = 0) -> None:
        await self.step(interaction, match_id, step)

    @on_click("replay-listed", new_message=True)
    async def open_listed(self, interaction: Interaction, _page: int) -> None:
        await self.step(interaction, match_number("".join(picked(interaction))), 0)

    @on_click("step")
    async def step(
        self, interaction: Interaction, match_id: int, step: int, _tag: str = ""
    ) -> None:
        match = await self.find_match(interaction, match_id)
        seen, positions = await self.core.study.replay(caller_of(interaction), match_id)
        display = MatchDisplay.of(seen, behind=match.seat_of(interaction.user.id))
        frames = [replay.Frame(*position) for position in positions]
        await self.show(interaction, replay.replay(display, frames, step))

    @on_click("record", new_message=True)
    async def record(self, interaction: Interaction, match_id: int) -> None:
        await self.find_match(interaction, match_id)
        record = await self.core.study.record(caller_of(interaction), match_id)
        if not interaction.app_permissions.attach_files:
            raise Refusal(admin.missing_permissions(["attach_files"], interaction.channel_id or 0))
        file = Download(f"hanamikoji-{match_id}.json", f"{json.dumps(record)}\n".encode())
        await self.show(
            interaction, screen(say("The record of match #{match}.", match=match_id), file)
        )

    @on_click("review", new_message=True)
    async def review(self, interaction: Interaction, match_id: int) -> None:
        await self.find_match(interaction, match_id)
        caller = caller_of(interaction)
        thought = await self.core.study.review(caller, match_id)
        display = MatchDisplay.of(await self.core.views.for_caller(caller, match_id))

        async def show(found: Review) -> None:
            ending = narration.outcome_words(display.view, display.names)
            await self.show(
                interaction, review_screens.review(match_id, display.view.rules, found, ending)
            )

        self.when_ready(interaction, thought, show)
