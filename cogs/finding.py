"""/find, and the buttons of a search."""

from collections.abc import Callable
from functools import partial

from discord import app_commands

from bot.app.caller import Caller
from bot.delivery import permissions
from bot.delivery.interactions import caller_of
from bot.finding import screens
from bot.model.match import Status
from bot.model.refusals import Refusal
from bot.screens.parts import Screen
from cogs.base import Cog, on_click, privately
from cogs.challenges import accept_challenge
from cogs.click import Click
from cogs.options import choices, taking_own_terms, terms_of, wants_thread


class Finding(Cog):
    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
    @app_commands.describe(where="Where to look. In any server if left out")
    @app_commands.choices(where=choices("where", screens.WHERE))
    @taking_own_terms
    @privately
    async def find(
        self,
        click: Click,
        rules: str | None = None,
        pace: str | None = None,
        where: str | None = None,
    ) -> None:
        """Wait for an opponent, in this server or any other."""
        await self._search(click, rules, pace, where)

    @on_click("find", new_message=True)
    async def play_someone(self, click: Click) -> None:
        await self._search(click, None, None, None)

    async def _search(
        self, click: Click, rules: str | None, pace: str | None, where: str | None
    ) -> None:
        messages, server = self.services.search_messages, await click.server()
        caller = caller_of(click.interaction, wants_thread(click, server))
        if caller.place.by_token:
            raise Refusal.saying("I could not ping you here. Use `/find` in your DM with me.")
        await click.require_usable(caller.place.wants_thread)
        terms = terms_of(server, rules, pace, await click.player())
        with messages.tracking(click.interaction, await self._running(click)):
            await self.core.searching.start(caller, *terms, anywhere=where != "server")
        await messages.show(click.interaction, partial(self._status, click))

    @on_click("search")
    async def refresh(self, click: Click) -> None:
        messages, running = self.services.search_messages, await self._running(click)
        if await self.core.searching.status(click.user_id) is None:
            await click.show(screens.over())
            return
        with messages.tracking(click.interaction, running):
            await messages.show(click.interaction, partial(self._status, click))

    @on_click("search-cancel")
    async def cancel(self, click: Click) -> None:
        cancelled = await self._stop(click, screens.cancelled)
        await click.show(screens.cancelled() if cancelled else screens.over())

    @on_click("join")
    async def join(self, click: Click, match_id: int) -> None:
        await accept_challenge(click, match_id)
        await self._stop(click, partial(screens.found, match_id))
        await click.show(screens.found(match_id))
        self.panels.open(click.interaction, match_id, follow_up=True)

    async def _stop(self, click: Click, last_words: Callable[[], Screen]) -> bool:
        if cancelled := await self.core.searching.cancel(click.user_id):
            self.services.search_messages.close(click.user_id, last_words)
        return cancelled

    async def _running(self, click: Click) -> frozenset[int]:
        everywhere = await self.core.views.of_caller(Caller(click.user_id), Status.RUNNING)
        return frozenset(seen.match.id for seen in everywhere)

    async def _status(self, click: Click) -> Screen:
        found = await self.core.searching.status(click.user_id)
        if found is None:
            return screens.over()
        confined = not (await click.server()).across_servers
        pings = (await click.player()).pings
        offers = await self.core.searching.open_challenges(click.caller)
        in_sight = [
            m for m in offers if permissions.caller_can_see(click.interaction, m.channel_id)
        ]
        return screens.search_status(found, in_sight, confined, pings)
