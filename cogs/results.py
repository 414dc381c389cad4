"""Results that people see: Share, /playing, spreadsheets, and the end of a season."""

import asyncio
from dataclasses import replace

from cachetools import TTLCache
from discord import Interaction, app_commands
from discord.ext import commands

from bot.delivery import sights
from bot.delivery.interactions.replies import UNKNOWN_CONTROL
from bot.delivery.services import Services
from bot.delivery.transport import permissions
from bot.learning.attempts import Key, is_over
from bot.model.match import Match, Status
from bot.model.match_state import MatchState
from bot.model.refusals import Refusal
from bot.screens import admin, board, ladder, my_matches, puzzle
from bot.screens.match_display import replay_button
from bot.screens.parts import Download, Screen, screen
from bot.screens.phrases import person
from bot.tournaments import spreadsheets
from bot.words import lazy_text, say, using_language
from bot.words import number as counted
from cogs.base import Cog, guild_of, managed_guild, on_click, privately
from cogs.tournaments import require_runs

SHARE_EVERY = 30
_LISTED = 15


class Results(Cog):
    def __init__(self, bot: commands.AutoShardedBot, services: Services) -> None:
        super().__init__(bot, services)
        self._shared: TTLCache[int, bool] = TTLCache(10_000, SHARE_EVERY, services.clock.now)

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    @privately
    async def playing(self, interaction: Interaction) -> None:
        """List the matches being played in this server."""
        await self.list_playing(interaction)

    @on_click("playing")
    async def list_playing(self, interaction: Interaction) -> None:
        guild_id, services = guild_of(interaction), self.services
        running = await services.archive.shown_in(guild_id, Status.RUNNING)
        here = [
            (match, side)
            for match in sorted(running, key=lambda match: -match.moved_at)
            for side, place in enumerate(match.places)
            if place.guild_id == guild_id
            and permissions.caller_can_see(interaction, place.channel_id)
        ]
        if not here:
            raise Refusal(lazy_text("Nobody is playing here just now. `/find` starts a match."))
        links: list[tuple[Match, str]] = []
        for match, side in here[:_LISTED]:
            seen = (await services.directory.seen(MatchState(match), side)).match
            links.append((seen, await services.boards.last_link(seen) or f"<#{seen.channel_id}>"))
        await self.show(
            interaction,
            my_matches.playing_now(links, len(here[_LISTED:])),
            my_matches.playing_at_rest(),
        )

    @on_click("share")
    async def share(self, interaction: Interaction, what: str, number: int) -> None:
        if problem := self.unfit(interaction, await self.server(interaction)):
            raise Refusal(problem)
        if not permissions.member_may_send(interaction):
            raise Refusal(
                lazy_text("You cannot send messages in this channel. Share it in another.")
            )
        shown = await self._signed(interaction, what, number)
        if interaction.user.id in self._shared:
            raise Refusal(lazy_text("You have just shared something. Wait half a minute."))
        self._shared[interaction.user.id] = True
        await self._post(interaction, shown)

    @on_click("season", new_message=True)
    async def ask_to_end_season(self, interaction: Interaction) -> None:
        now = await self.services.archive.leaderboard(managed_guild(interaction), 0)
        await self.show(interaction, admin.confirm_season(now.season))

    @on_click("season-yes")
    async def end_season(self, interaction: Interaction, season: int) -> None:
        await self.services.archive.end_season(managed_guild(interaction), season)
        await self.show(interaction, screen(say("Season {season} has begun.", season=season + 1)))
        await self._post(interaction, await self._signed(interaction, "leaders", season))

    @on_click("sheet", new_message=True)
    async def download(self, interaction: Interaction, number: int) -> None:
        """Of a tournament, or with 0 of the server."""
        if not interaction.app_permissions.attach_files:
            raise Refusal(admin.missing_permissions(["attach_files"], interaction.channel_id or 0))
        async with self.services.exports.turn(interaction.user.id):
            files = await (
                self._tournament_sheets(interaction, number)
                if number
                else self._server_sheet(interaction)
            )
        downloads = (
            Download(f"hanamikoji-{name}.csv", spreadsheets.as_file(text))
            for name, text in files.items()
        )
        limit = (
            None
            if number
            else say("The latest matches, up to {limit}.", limit=counted(spreadsheets.MAX_ROWS))
        )
        await self.show(interaction, screen(limit, *downloads))

    async def _server_sheet(self, interaction: Interaction) -> dict[str, str]:
        guild_id, services = managed_guild(interaction), self.services
        pages = [page async for page in spreadsheets.finished(services.database, guild_id)]
        people = (user for page in reversed(pages) for match in page for user in match.people)
        names, parts = await services.names.fetched(guild_id, people), []
        for page in pages:
            parts.append(
                spreadsheets.as_csv(spreadsheets.match_row(match, names) for match in page)
            )
            await asyncio.sleep(0)
        header = spreadsheets.as_csv([[*spreadsheets.MATCH_COLUMNS, *spreadsheets.NAME_COLUMNS]])
        return {"matches": header + "".join(parts)}

    async def _tournament_sheets(self, interaction: Interaction, number: int) -> dict[str, str]:
        event = await self.services.director.event(number, guild_of(interaction))
        guild_id = require_runs(interaction, event.tournament).guild_id
        names = await self.services.names.fetched(guild_id, (one.user_id for one in event.entrants))
        matches = await self.services.director.matches(number)
        tables = {
            "standings": spreadsheets.standing_rows(event, names),
            "pairings": spreadsheets.pairing_rows(event, names, matches),
            "matches": spreadsheets.match_rows(matches, names),
        }
        return {
            f"tournament-{number}-{name}": spreadsheets.as_csv(rows)
            for name, rows in tables.items()
        }

    async def _post(self, interaction: Interaction, shown: Screen) -> None:
        await self.services.sender.deliver(shown, interaction.followup.send, edit=False)

    async def _signed(self, interaction: Interaction, what: str, number: int) -> Screen:
        with using_language(
            await self.services.directory.language_of_server(guild_of(interaction))
        ):
            shown = await self._public(interaction, what, number)
            by = f"-# {say('Shared by {player}', player=person(interaction.user.id))}"
            return replace(shown, blocks=(*shown.blocks, by))

    async def _public(self, interaction: Interaction, what: str, number: int) -> Screen:
        archive, guild_id = self.services.archive, guild_of(interaction)
        if what == "match":
            table = await self.table(interaction, number, fresh=True)
            if table.match.status is not Status.FINISHED:
                raise Refusal(UNKNOWN_CONTROL)
            sight = await sights.sight_of(self.services.directory, table, None)
            return screen(
                f"**{board.title(number)}**\n{sight.players()}",
                *sight.ending(),
                (replay_button(number),),
            )
        if what == "puzzle":
            key, user_id = Key("day", number), interaction.user.id
            progress = await self.services.attempts.progress(user_id)
            if not is_over(progress.at(key)):
                raise Refusal(UNKNOWN_CONTROL)
            return puzzle.shared(key, progress)
        if what == "stats":
            private = ladder.stats(await archive.stats(guild_id, number, number))
        elif number:
            private = ladder.leaderboard(await archive.final_ladder(guild_id, number))
        else:
            private = ladder.leaderboard(await archive.leaderboard(guild_id, 0))
        return screen(*(block for block in private.blocks if not isinstance(block, tuple)))
