"""/challenge, the answers to it, and Rematch."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

import discord
from discord import app_commands

from bot.ai.levels import Level
from bot.app.play import OnCreated
from bot.club.screens import USUAL_LEVEL
from bot.delivery.interactions import answer_to, caller_of, respond
from bot.delivery.permissions import require_usable
from bot.delivery.replies import NEW_MESSAGE
from bot.matches.lifecycle import Terms
from bot.model.match import COMPUTER, Status
from bot.model.match_view import MatchView
from bot.model.preferences import ServerSettings
from bot.model.refusals import UNKNOWN_CONTROL, NotAPlayer, Refusal
from bot.words import say
from cogs.base import Cog, on_click, publicly
from cogs.click import Click
from cogs.my_matches import list_matches
from cogs.options import choices, taking_own_terms, terms_of, wants_thread

# Only an undeferred reply notifies the opponent, so we wait this long before giving that up.
_PATIENCE = 1.5


async def accept_challenge(click: Click, match_id: int) -> None:
    """Accept a challenge, from its own message or from a list."""
    match = await click.find_match(match_id)
    if match.status is Status.WAITING and match.channel_id == click.interaction.channel_id:
        # The challenge was allowed here when it was made, so only permissions can have changed.
        await require_usable(click.interaction, ServerSettings(match.place.guild_id))
    await click.core.play.accept(click.caller, match_id)


class Challenges(Cog):
    @app_commands.command()
    @app_commands.describe(
        opponent="Who to play. Pick me for the computer, or leave it out to challenge anyone",
        level="How well the computer plays",
        rated="False makes a friendly, which changes nobody's rating",
    )
    @app_commands.choices(level=choices("level", Level))
    @taking_own_terms
    @publicly
    async def challenge(
        self,
        click: Click,
        opponent: discord.User | None = None,
        rules: str | None = None,
        pace: str | None = None,
        level: str | None = None,
        rated: bool = True,
    ) -> None:
        """Start a match of Hanamikoji."""

        async def create(on_created: OnCreated) -> MatchView:
            opponent_id = self._opponent(click, opponent, level)
            if opponent_id != COMPUTER and click.interaction.context.dm_channel:
                raise Refusal.saying(
                    "Only you and I are here. Pick me to play the computer, or use `/find`. "
                    "To play a friend, use `/challenge` in your DM with them."
                )
            server = await click.server()
            terms = Terms(opponent_id, *terms_of(server, rules, pace, await click.player()), level)
            return await self._create(click, server, terms, rated, on_created)

        await self._introduce(click, create)

    @on_click("accept", new_message=None)
    async def accept(self, click: Click, match_id: int) -> None:
        listed = click.in_private
        await click.acknowledge(new_message=not listed)
        try:
            await accept_challenge(click, match_id)
            self.panels.open(click.interaction, match_id, follow_up=listed)
        finally:
            if listed:
                await list_matches(click)

    @on_click("decline")
    async def decline(self, click: Click, match_id: int) -> None:
        await click.find_match(match_id)
        await self.core.play.decline(click.caller, match_id)

    @on_click("withdraw")
    async def withdraw(self, click: Click, match_id: int) -> None:
        await click.find_match(match_id)
        await self.core.play.withdraw(click.caller, match_id)

    @on_click("withdraw-listed")
    async def withdraw_listed(self, click: Click, match_id: int) -> None:
        notice = None
        try:
            await self.withdraw(click, match_id)
            notice = say("You withdrew challenge #{match}.", match=match_id)
        finally:
            await list_matches(click, notice)

    @on_click("rematch", new_message=None)
    async def rematch(self, click: Click, match_id: int, offer_id: int | None = None) -> None:
        """Ask for a rematch, or with `offer_id` accept that very offer and do nothing else."""
        if click.in_private:
            # The answer goes to the panel, or an idle one could never lose its spent button.
            await click.acknowledge(new_message=False)
            if (await click.find_match(match_id)).seat_of(click.user_id) is None:
                raise NotAPlayer()
            self.panels.adopt(click.interaction, match_id)
            self.panels.redraw(match_id, click.user_id)
        await self._introduce(click, partial(self._rematch, click, match_id, offer_id))

    @on_click("computer", new_message=None)
    async def play_the_computer(self, click: Click, level: str = Level.NORMAL) -> None:
        async def create(on_created: OnCreated) -> MatchView:
            nonlocal level
            if level == USUAL_LEVEL:
                latest = await self.core.archive.latest_of(click.server_id, click.user_id, 20)
                level = next((result.level for result in latest if result.level), Level.EASY)
            if level not in tuple(Level):
                raise Refusal(UNKNOWN_CONTROL)
            server = await click.server()
            terms = Terms(COMPUTER, *terms_of(server, None, None, await click.player()), str(level))
            return await self._create(click, server, terms, False, on_created)

        await self._introduce(click, create)

    async def _rematch(
        self, click: Click, match_id: int, offer_id: int | None, on_created: OnCreated
    ) -> MatchView:
        await click.find_match(match_id)
        if offer_id is not None:
            await self.core.play.accept(click.caller, offer_id)
            return await self.core.views.for_player(offer_id, click.user_id)
        server = await click.server()
        in_thread = wants_thread(click, server)
        check = partial(click.require_usable, in_thread)
        caller = caller_of(click.interaction, in_thread)
        return await self.core.play.rematch(caller, match_id, check, on_created)

    def _opponent(
        self, click: Click, opponent: discord.User | discord.Member | None, level: str | None
    ) -> int | None:
        if opponent is None:
            return COMPUTER if level else None
        if self.player_id(opponent) == COMPUTER:
            return COMPUTER
        if opponent.bot:
            raise Refusal.saying(
                "Other bots cannot play. Pick a member, or pick me to play the computer."
            )
        if level:
            raise Refusal.saying(
                "`level` is for playing the computer. Leave it out, or pick me as the opponent."
            )
        if click.interaction.guild_id is None:
            return opponent.id
        if not isinstance(opponent, discord.Member):
            raise Refusal.saying(
                "{player} is not in this server. Pick one of its members.", player=opponent.mention
            )
        allowed = opponent.resolved_permissions
        if allowed is not None and not allowed.view_channel:
            raise Refusal.saying(
                "{player} cannot see this channel. Try one that you share.", player=opponent.mention
            )
        return opponent.id

    async def _create(
        self, click: Click, server: ServerSettings, terms: Terms, rated: bool, on_created: OnCreated
    ) -> MatchView:
        in_thread = wants_thread(click, server)
        await click.require_usable(in_thread)
        role = click.interaction.guild and click.interaction.guild.get_role(server.role_id or 0)
        caller, role_id = caller_of(click.interaction, in_thread), role.id if role else None
        return await self.core.play.challenge(caller, terms, rated, role_id, on_created)

    async def _introduce(
        self, click: Click, create: Callable[[OnCreated], Awaitable[MatchView]]
    ) -> None:
        """Create a match and announce it in the public reply, or if that takes too long, apart."""
        boards, answered = self.services.boards, answer_to(click.interaction).kind is not None
        with ExitStack() as until_announced:
            # No board is posted meanwhile, since the reply may become the board.
            creating = create(lambda number: until_announced.enter_context(boards.paused([number])))
            task = asyncio.ensure_future(creating)
            try:
                await asyncio.wait([task], timeout=_PATIENCE)
                late = not answered and not task.done()
                if late:
                    await click.acknowledge(new_message=True)
                seen = await task
            finally:
                task.cancel()
            match = seen.match
            if match.challenger_id != click.user_id:  # It accepted the opponent's rematch.
                if not answered and not late:
                    await click.acknowledge(new_message=True)
                boards.use_token(match, click.interaction)
                boards.redraw_place(match)
                self.panels.open(click.interaction, match.id, follow_up=answered)
                return
            message_id = None
            if late:
                words = say("Match #{match} is on its way to the channel.", match=match.id)
                await click.tell(words)
            elif not answered:
                first = await boards.first_screen(seen)
                send = partial(respond, click.interaction, NEW_MESSAGE)
                message_id = await self.services.sender.deliver(first, send, edit=False)
                answer_to(click.interaction).filled.set()
            boards.use_token(match, click.interaction, message_id)
            self.panels.open(click.interaction, match.id, follow_up=True)
            if message_id:
                await boards.adopt_reply(seen, message_id)
