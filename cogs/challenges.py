"""/challenge, the answers to it, and Rematch."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

import discord
from discord import Interaction, app_commands

from bot.ai.levels import Level
from bot.app.play import OnCreated
from bot.delivery.interactions import acknowledge, answer_to, caller_of, clicked_privately
from bot.delivery.permissions import require_usable
from bot.delivery.replies import tell
from bot.matches.lifecycle import Terms
from bot.model import refusals
from bot.model.match import COMPUTER, Status
from bot.model.match_view import MatchView
from bot.model.preferences import ServerSettings
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.words import lazy_text, say
from cogs.base import Cog, on_click
from cogs.my_matches import list_matches
from cogs.options import choices, taking_own_terms, terms_of, wants_thread

# Only an undeferred reply notifies the opponent, so we wait this long before giving that up.
_PATIENCE = 1.5


async def accept_challenge(cog: Cog, interaction: Interaction, match_id: int) -> None:
    """Accept a challenge, from its own message or from a list."""
    match = await cog.find_match(interaction, match_id)
    if match.status is Status.WAITING and match.channel_id == interaction.channel_id:
        # The challenge was allowed here when it was made, so only permissions can have changed.
        await require_usable(interaction, ServerSettings(match.place.guild_id))
    await cog.core.play.accept(caller_of(interaction), match_id)


class Challenges(Cog):
    @app_commands.command()
    @app_commands.describe(
        opponent="Who to play. Pick me for the computer, or leave it out to challenge anyone",
        level="How well the computer plays",
        rated="False makes a friendly, which changes nobody's rating",
    )
    @app_commands.choices(level=choices("level", Level))
    @taking_own_terms
    async def challenge(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        rules: str | None = None,
        pace: str | None = None,
        level: str | None = None,
        rated: bool = True,
    ) -> None:
        """Start a match of Hanamikoji."""

        async def create(on_created: OnCreated) -> MatchView:
            opponent_id = self._opponent(interaction, opponent, level)
            if opponent_id != COMPUTER and interaction.context.dm_channel:
                raise Refusal(
                    lazy_text(
                        "Only you and I are here. Pick me to play the computer, or use `/find`. "
                        "To play a friend, use `/challenge` in your DM with them."
                    )
                )
            server = await self.server(interaction)
            terms = Terms(
                opponent_id, *terms_of(server, rules, pace, await self.player(interaction)), level
            )
            return await self._create(interaction, server, terms, rated, on_created)

        async with self.services.replies.handling(interaction):
            await self._introduce(interaction, create)

    @on_click("accept", new_message=None)
    async def accept(self, interaction: Interaction, match_id: int) -> None:
        listed = clicked_privately(interaction)
        await acknowledge(interaction, new_message=not listed)
        try:
            await accept_challenge(self, interaction, match_id)
            self.panels.open(interaction, match_id, follow_up=listed)
        finally:
            if listed:
                await list_matches(self, interaction)

    @on_click("decline")
    async def decline(self, interaction: Interaction, match_id: int) -> None:
        await self.find_match(interaction, match_id)
        await self.core.play.decline(caller_of(interaction), match_id)

    @on_click("withdraw")
    async def withdraw(self, interaction: Interaction, match_id: int) -> None:
        await self.find_match(interaction, match_id)
        await self.core.play.withdraw(caller_of(interaction), match_id)

    @on_click("withdraw-listed")
    async def withdraw_listed(self, interaction: Interaction, match_id: int) -> None:
        notice = None
        try:
            await self.withdraw(interaction, match_id)
            notice = say("You withdrew challenge #{match}.", match=match_id)
        finally:
            await list_matches(self, interaction, notice)

    @on_click("rematch", new_message=None)
    async def rematch(
        self, interaction: Interaction, match_id: int, offer_id: int | None = None
    ) -> None:
        """Ask for a rematch, or with `offer_id` accept that very offer and do nothing else."""
        if clicked_privately(interaction):
            # The answer goes to the panel, or an idle one could never lose its spent button.
            await acknowledge(interaction, new_message=False)
            if (await self.find_match(interaction, match_id)).seat_of(interaction.user.id) is None:
                raise refusals.NotAPlayer()
            self.panels.adopt(interaction, match_id)
            self.panels.redraw(match_id, interaction.user.id)
        await self._introduce(interaction, partial(self._rematch, interaction, match_id, offer_id))

    @on_click("computer", new_message=None)
    async def play_the_computer(self, interaction: Interaction, level: str = Level.NORMAL) -> None:
        async def create(on_created: OnCreated) -> MatchView:
            if level not in tuple(Level):
                raise Refusal(UNKNOWN_CONTROL)
            server = await self.server(interaction)
            terms = Terms(
                COMPUTER, *terms_of(server, None, None, await self.player(interaction)), str(level)
            )
            return await self._create(interaction, server, terms, False, on_created)

        await self._introduce(interaction, create)

    async def _rematch(
        self, interaction: Interaction, match_id: int, offer_id: int | None, on_created: OnCreated
    ) -> MatchView:
        await self.find_match(interaction, match_id)
        if offer_id is not None:
            await self.core.play.accept(caller_of(interaction), offer_id)
            return await self.core.views.for_player(offer_id, interaction.user.id)
        server = await self.server(interaction)
        in_thread = wants_thread(interaction, server)
        check = partial(require_usable, interaction, server, in_thread)
        caller = caller_of(interaction, in_thread)
        return await self.core.play.rematch(caller, match_id, check, on_created)

    def _opponent(
        self,
        interaction: Interaction,
        opponent: discord.User | discord.Member | None,
        level: str | None,
    ) -> int | None:
        if opponent is None:
            return COMPUTER if level else None
        if self.player_id(opponent) == COMPUTER:
            return COMPUTER
        if opponent.bot:
            raise Refusal(
                lazy_text("Other bots cannot play. Pick a member, or pick me to play the computer.")
            )
        if level:
            raise Refusal(
                lazy_text(
                    "`level` is for playing the computer. Leave it out, or pick me as the opponent."
                )
            )
        if interaction.guild_id is None:
            return opponent.id
        if not isinstance(opponent, discord.Member):
            raise Refusal(
                lazy_text(
                    "{player} is not in this server. Pick one of its members.",
                    player=opponent.mention,
                )
            )
        allowed = opponent.resolved_permissions
        if allowed is not None and not allowed.view_channel:
            raise Refusal(
                lazy_text(
                    "{player} cannot see this channel. Try one that you share.",
                    player=opponent.mention,
                )
            )
        return opponent.id

    async def _create(
        self,
        interaction: Interaction,
        server: ServerSettings,
        terms: Terms,
        rated: bool,
        on_created: OnCreated,
    ) -> MatchView:
        in_thread = wants_thread(interaction, server)
        await require_usable(interaction, server, in_thread)
        role = interaction.guild and interaction.guild.get_role(server.role_id or 0)
        caller, role_id = caller_of(interaction, in_thread), role.id if role else None
        return await self.core.play.challenge(caller, terms, rated, role_id, on_created)

    async def _introduce(
        self, interaction: Interaction, create: Callable[[OnCreated], Awaitable[MatchView]]
    ) -> None:
        """Create a match and announce it in the public reply, or if that takes too long, apart."""
        boards, answered = self.services.boards, interaction.response.is_done()
        with ExitStack() as until_announced:
            # No board is posted meanwhile, since the reply may become the board.
            creating = create(lambda number: until_announced.enter_context(boards.paused([number])))
            task = asyncio.ensure_future(creating)
            try:
                await asyncio.wait([task], timeout=_PATIENCE)
                late = not answered and not task.done()
                if late:
                    await acknowledge(interaction, new_message=True)
                seen = await task
            finally:
                task.cancel()
            match = seen.match
            if match.challenger_id != interaction.user.id:  # It accepted the opponent's rematch.
                if not answered and not late:
                    await acknowledge(interaction, new_message=True)
                boards.use_token(match, interaction)
                boards.redraw_place(match)
                self.panels.open(interaction, match.id, follow_up=answered)
                return
            message_id = None
            if late:
                words = say("Match #{match} is on its way to the channel.", match=match.id)
                await tell(interaction, words)
            elif not answered:
                first, send = await boards.first_screen(seen), interaction.response.send_message
                sent = await self.services.sender.deliver(first, send, edit=False)
                message_id = sent.message_id
                answer_to(interaction).filled.set()
            boards.use_token(match, interaction, message_id)
            self.panels.open(interaction, match.id, follow_up=True)
            if message_id:
                await boards.adopt_reply(seen, message_id)
