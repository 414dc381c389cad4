"""/find, and the buttons of a search."""

from collections.abc import Callable
from functools import partial

from discord import Interaction, app_commands

from bot.delivery.interactions.context import place_of, server_of
from bot.delivery.transport import permissions
from bot.model.match import Match, Status
from bot.model.refusals import Refusal
from bot.screens import finding
from bot.screens.parts import Screen
from bot.words import lazy_text
from cogs.base import (
    Cog,
    choices,
    guild_of,
    on_click,
    privately,
    taking_terms,
    terms_of,
    wants_thread,
)

_CHALLENGES_SEARCHED = 100


class Finding(Cog):
    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
    @app_commands.describe(where="Where to look. In any server if left out")
    @app_commands.choices(where=choices("where", finding.WHERE))
    @taking_terms
    @privately
    async def find(
        self,
        interaction: Interaction,
        rules: str | None = None,
        pace: str | None = None,
        where: str | None = None,
    ) -> None:
        """Wait for an opponent, in this server or any other."""
        services, server = self.services, await self.server(interaction)
        here = place_of(interaction, wants_thread(interaction, server))
        if here.by_token:
            raise Refusal(lazy_text("I could not ping you here. Use `/find` in your DM with me."))
        if where == "server":
            guild_of(interaction)  # Refuses outside one.
        if problem := await self.unusable(interaction, server, here.wants_thread):
            raise Refusal(problem)
        await self.note_locales(interaction)
        terms = terms_of(server, rules, pace)
        anywhere = where != "server" and server.across_servers
        with services.search_messages.tracking(interaction, await self._running(interaction)):
            search = await services.finder.search(interaction.user.id, here, *terms, anywhere)
        services.reschedule(here.guild_id)
        await services.finder.pair(search)
        await services.search_messages.show(interaction, partial(self._lobby, interaction))

    @on_click("search")
    async def refresh(self, interaction: Interaction) -> None:
        running = await self._running(interaction)
        if await self.services.finder.status(interaction.user.id) is None:
            await self.show(interaction, finding.over())
            return
        with self.services.search_messages.tracking(interaction, running):
            await self.services.search_messages.show(interaction, partial(self._lobby, interaction))

    @on_click("search-cancel")
    async def cancel(self, interaction: Interaction) -> None:
        cancelled = await self._stop(interaction, finding.cancelled)
        await self.show(interaction, finding.cancelled() if cancelled else finding.over())

    @on_click("join")
    async def join(self, interaction: Interaction, match_id: int) -> None:
        await self.take_up(interaction, match_id)
        await self._stop(interaction, partial(finding.found, match_id))
        await self.show(interaction, finding.found(match_id))
        self.panels.open(interaction, match_id, follow_up=True)

    async def _stop(self, interaction: Interaction, last_words: Callable[[], Screen]) -> bool:
        if cancelled := await self.services.finder.cancel(interaction.user.id):
            self.services.search_messages.close(interaction.user.id, last_words)
        return cancelled

    async def _running(self, interaction: Interaction) -> frozenset[int]:
        tables = await self.referee.tables_of(interaction.user.id, None, Status.RUNNING)
        return frozenset(table.match.id for table in tables)

    async def _lobby(self, interaction: Interaction) -> Screen:
        found = await self.services.finder.status(interaction.user.id)
        if found is None:
            return finding.over()
        confined = not (await self.server(interaction)).across_servers
        pings = (await self.services.directory.player(interaction.user.id)).pings
        return finding.lobby(found, await self._open_challenges(interaction), confined, pings)

    async def _open_challenges(self, interaction: Interaction) -> list[Match]:
        """Those of others, in channels that the caller can see."""
        guild_id, member = server_of(interaction), interaction.user
        if guild_id is None:
            return []
        waiting = await self.services.archive.latest(guild_id, Status.WAITING, _CHALLENGES_SEARCHED)
        unwanted = {member.id, *(await self.services.directory.player(member.id)).blocked}
        offers = (match for match in waiting if match.opponent_id is None)
        return [
            match
            for match in offers
            if match.challenger_id not in unwanted
            and permissions.caller_can_see(interaction, match.channel_id)
        ]
