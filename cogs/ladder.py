"""/history, /stats, /leaderboard, /playing, Share, and spreadsheets."""

import asyncio
from dataclasses import replace
from functools import partial

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.ai.levels import Judged
from bot.delivery import permissions
from bot.delivery.interactions import follow_up
from bot.ladder import screens
from bot.learning import progress_screens, puzzle_screens
from bot.learning.attempts import Key, is_over
from bot.model.match import Status
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens import admin, board, my_matches
from bot.screens.match_display import MatchDisplay, replay_button
from bot.screens.parts import Download, Screen, buttons, screen
from bot.screens.phrases import person
from bot.tournaments import spreadsheets
from bot.words import number as counted
from bot.words import say, using_language
from cogs.base import Cog, on_click, privately
from cogs.click import Click

SHARE_EVERY = 30
_LISTED = 15


class Ladder(Cog):
    async def cog_load(self) -> None:
        self._shared: TTLCache[int, bool] = TTLCache(10_000, SHARE_EVERY, self.core.clock.now)

    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    @privately
    async def playing(self, click: Click) -> None:
        """List the matches being played in this server."""
        await self.list_playing(click)

    @on_click("watch", new_message=True)
    @on_click("playing")
    async def list_playing(self, click: Click, tournament_id: int = 0) -> None:
        running = await self.core.results.running(click.caller)
        running = [match for match in running if tournament_id in (0, match.tournament_id)]
        here = [m for m in running if permissions.caller_can_see(click.interaction, m.channel_id)]
        if not here:
            raise Refusal.saying("Nobody is playing here just now. `/find` starts a match.")
        links = [
            (match, await self.services.boards.last_link(match) or f"<#{match.channel_id}>")
            for match in here[:_LISTED]
        ]
        tables = {match.id: await self.core.table_keys.link(match) for match, _ in links}
        await click.show(
            my_matches.playing_now(links, len(here[_LISTED:]), tables), my_matches.playing_at_rest()
        )

    @on_click("share")
    async def share(self, click: Click, what: str, number: int) -> None:
        if problem := permissions.known_problem(click.interaction, await click.server()):
            raise Refusal(problem)
        if not permissions.member_may_send(click.interaction):
            raise Refusal.saying("You cannot send messages in this channel. Share it in another.")
        shown = await self._signed(click, what, number)
        if click.user_id in self._shared:
            raise Refusal.saying("You have just shared something. Wait half a minute.")
        self._shared[click.user_id] = True
        await self._post(click, shown)

    @on_click("season", new_message=True)
    async def ask_to_end_season(self, click: Click) -> None:
        click.caller.require_admin()
        now = await self.core.results.leaderboard(click.caller)
        await click.show(admin.confirm_season(now.season))

    @on_click("season-yes")
    async def end_season(self, click: Click, season: int) -> None:
        await self.core.results.end_season(click.caller, season)
        await click.show(screen(say("Season {season} has begun.", season=season + 1)))
        await self._post(click, await self._signed(click, "leaders", season))

    @on_click("sheet", new_message=True)
    async def download(self, click: Click, number: int) -> None:
        """Send a tournament's spreadsheets, or with the number 0 the server's."""
        click.require_files()
        async with self.core.exports.turn(click.user_id):
            files = await (
                self._tournament_sheets(click, number) if number else self._server_sheet(click)
            )
        downloads = (
            Download(f"hanamikoji-{name}.csv", spreadsheets.as_file(text))
            for name, text in files.items()
        )
        limit = say("The latest matches, up to {limit}.", limit=counted(spreadsheets.MAX_ROWS))
        await click.show(screen(None if number else limit, *downloads))

    async def _server_sheet(self, click: Click) -> dict[str, str]:
        guild_id, services = click.caller.require_admin(), self.services
        pages = [page async for page in spreadsheets.finished(services.core.database, guild_id)]
        people = (user for page in reversed(pages) for match in page for user in match.people)
        names, parts = await services.names.fetched(guild_id, people), []
        for page in pages:
            parts.append(spreadsheets.as_csv(spreadsheets.match_row(one, names) for one in page))
            await asyncio.sleep(0)
        header = spreadsheets.as_csv([[*spreadsheets.MATCH_COLUMNS, *spreadsheets.NAME_COLUMNS]])
        return {"matches": header + "".join(parts)}

    async def _tournament_sheets(self, click: Click, number: int) -> dict[str, str]:
        caller = click.caller
        tournament = await self.core.organising.managed(caller, number)
        event = await self.core.director.state(number)
        series = await self.core.scheduling.table(caller, number) if tournament.series else []
        users = [*(one.user_id for one in event.entrants), *(line.user_id for line in series)]
        names = await self.services.names.fetched(tournament.guild_id, users)
        matches = await self.core.director.matches(number)
        tables = {
            "standings": spreadsheets.standing_rows(event, names),
            "pairings": spreadsheets.pairing_rows(event, names, matches),
            "matches": spreadsheets.match_rows(matches, names),
        }
        if tournament.series:
            tables["series"] = spreadsheets.series_rows(series, names)
        return {
            f"tournament-{number}-{name}": spreadsheets.as_csv(rows)
            for name, rows in tables.items()
        }

    async def _post(self, click: Click, shown: Screen) -> None:
        await self.services.sender.deliver(shown, partial(follow_up, click.interaction), edit=False)

    async def _signed(self, click: Click, what: str, number: int) -> Screen:
        guild_id = click.caller.require_server()
        with using_language(await self.core.directory.language_of_server(guild_id)):
            shown = await self._public(click, what, number)
            by = f"-# {say('Shared by {player}', player=person(click.user_id))}"
            return replace(shown, blocks=(*shown.blocks, by))

    async def _public(self, click: Click, what: str, number: int) -> Screen:
        results, caller = self.core.results, click.caller
        if what == "match":
            match = await click.find_match(number, fresh=True)
            if match.status is not Status.FINISHED:
                raise Refusal(UNKNOWN_CONTROL)
            seen = await self.core.views.for_spectators(number, match.side)
            display = MatchDisplay(seen, table_link=await self.core.table_keys.link(seen.match))
            return screen(
                f"**{board.title(number)}**\n{display.players()}",
                *display.ending(),
                buttons(replay_button(number), display.study_button()),
            )
        if what == "puzzle":
            key, user_id = Key("day", number), click.user_id
            progress = await self.core.attempts.progress(user_id)
            if not is_over(progress.at(key)):
                raise Refusal(UNKNOWN_CONTROL)
            return puzzle_screens.shared(key, progress)
        if what == "stats":
            private = screens.stats(await results.stats(caller._replace(user_id=number), number))
        elif number:
            private = screens.leaderboard(await results.past_season(caller, number))
        else:
            private = screens.leaderboard(await results.leaderboard(caller._replace(user_id=0)))
        return screen(*(block for block in private.blocks if not isinstance(block, tuple)))

    @app_commands.command()
    @app_commands.describe(player="Whose matches. Yours if left out", opponent="Only against them")
    @privately
    async def history(
        self, click: Click, player: discord.User | None = None, opponent: discord.User | None = None
    ) -> None:
        """List finished matches."""
        user_id = self.player_id(player or click.interaction.user)
        await self.turn_history(click, user_id, self.player_id(opponent) if opponent else "")

    @on_click("history")
    async def turn_history(
        self,
        click: Click,
        user_id: int,
        opponent: int | str,
        page: int = 1,
        way: str = "",
        mark: int = 0,
    ) -> None:
        before, after = (mark, None) if way == "before" else (None, mark if page > 1 else None)
        caller, against = click.caller, opponent if isinstance(opponent, int) else None
        found = await self.core.results.history(caller, user_id, against, page, before, after)
        opponents = (result.opponent_id for result in found.results)
        names = await self.services.names.of(caller.place.guild_id, opponents)
        await click.show(screens.history(found, names, caller.server_id is not None))

    @app_commands.command()
    @app_commands.describe(player="Whose record. Yours if left out")
    @privately
    async def stats(self, click: Click, player: discord.User | None = None) -> None:
        """Show a player's rating, wins, streaks and rivals."""
        await self._show_stats(click, self.player_id(player or click.interaction.user))

    @on_click("stats")
    async def own_stats(self, click: Click, scope: str) -> None:
        await self._show_stats(click, click.user_id, scope == "shared")

    @app_commands.command()
    @privately
    async def leaderboard(self, click: Click) -> None:
        """Show this server's ratings, or those across servers."""
        await self.turn_leaders(click, 1)

    @on_click("leaders")
    async def turn_leaders(self, click: Click, page: int, scope: int | str = "server") -> None:
        """Show a page of a leaderboard. A number as the scope is a season that has ended."""
        results, caller = self.core.results, click.caller
        if isinstance(scope, int):
            shown = screens.leaderboard(await results.past_season(caller, scope, page))
        else:
            found = await results.leaderboard(caller, page, scope == "shared")
            shown = screens.leaderboard(found, await results.is_on_both_ladders(caller))
        await click.show(shown)

    async def _show_stats(self, click: Click, user_id: int, shared: bool = False) -> None:
        results, caller = self.core.results, click.caller
        found = await results.stats(caller, user_id, shared)
        both = user_id == caller.user_id and await results.is_on_both_ladders(caller)
        public = screens.stats(found, both)
        if user_id != caller.user_id:
            await click.show(public)
            return

        async def show_again(judged: Judged) -> None:
            await self.core.forms.save(caller, judged)
            await self._show_stats(click, user_id, shared)

        form = await self.core.forms.form(caller)
        thought = await self.core.forms.judge(caller, form)
        await click.show(screen(*public.blocks, *progress_screens.form(form, thought is not None)))
        if thought:
            click.when_ready(thought, show_again)
