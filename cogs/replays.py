"""/replay, a match's record, and the review."""

import json
from functools import partial

from discord import app_commands

from bot.ladder.screens import result_label
from bot.learning import review_screens
from bot.model.match import NO_SERVER, Status
from bot.screens import narration, replay
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Download, screen
from bot.words import say
from cogs.base import Cog, on_click, privately, suggesting
from cogs.click import Click
from cogs.options import match_number, suggested

_SEARCHED = 100
"""How many of a player's latest matches a name is looked for in."""


class Replays(Cog):
    @app_commands.command(name="replay")
    @app_commands.describe(match="The match's number. Your latest are suggested")
    @privately
    async def replay_command(self, click: Click, match: app_commands.Range[str, 1, 100]) -> None:
        """Step through a finished match, with all cards shown."""
        await self.step(click, match_number(match), 0)

    @replay_command.autocomplete("match")
    @suggesting
    async def suggest(self, click: Click, typed: str) -> list[app_commands.Choice[str]]:
        services, guild_id = self.services, click.server_id
        latest = await services.core.archive.latest_of(guild_id, click.user_id, _SEARCHED)
        names = await services.names.of(
            guild_id or NO_SERVER, (result.opponent_id for result in latest)
        )
        labels = {result.match_id: result_label(result, names) for result in latest}
        return await suggested(services, guild_id or NO_SERVER, typed, labels, (Status.FINISHED,))

    @on_click("replay-listed", new_message=True)
    async def open_listed(self, click: Click, _page: int) -> None:
        await self.step(click, match_number(click.choice), 0)

    @on_click("replay", new_message=True)
    @on_click("step")
    async def step(self, click: Click, match_id: int, step: int = 0, _tag: str = "") -> None:
        match = await click.find_match(match_id)
        seen, positions = await self.core.study.replay(click.caller, match_id)
        link = await self.core.table_keys.link(seen.match)
        display = MatchDisplay(seen, match.seat_of(click.user_id), link)
        await click.show(replay.replay(display, positions, step))

    @on_click("record", new_message=True)
    async def record(self, click: Click, match_id: int) -> None:
        await click.find_match(match_id)
        record = await self.core.study.record(click.caller, match_id)
        click.require_files()
        file = Download(f"hanamikoji-{match_id}.json", f"{json.dumps(record)}\n".encode())
        await click.show(screen(say("The record of match #{match}.", match=match_id), file))

    @on_click("review", new_message=True)
    async def review(self, click: Click, match_id: int) -> None:
        await click.find_match(match_id)
        caller = click.caller
        thought = await self.core.study.review(caller, match_id)
        display = MatchDisplay(await self.core.views.for_caller(caller, match_id))
        ending = narration.outcome_words(display.view, display.names)
        draw = partial(review_screens.review, match_id, display.view.rules, ending=ending)
        click.show_when_ready(thought, draw)
