"""/challenge, the answers to it, and Rematch."""

import asyncio
from collections.abc import Awaitable

import discord
from discord import Interaction, app_commands

from bot.ai.levels import Level
from bot.delivery.interactions.answers import acknowledge, clicked_privately, note_filled
from bot.delivery.interactions.context import place_of
from bot.delivery.interactions.replies import UNKNOWN_CONTROL, tell
from bot.matches import access, lifecycle, rematches
from bot.matches.lifecycle import Terms
from bot.matches.rematches import Rematch
from bot.model.match import COMPUTER, DIRECT, Pace
from bot.model.match_state import MatchState
from bot.model.preferences import ServerSettings
from bot.model.refusals import Refusal
from bot.words import lazy_text, say
from cogs.base import Cog, choices, on_click, taking_terms, terms_of, wants_thread

# Only an undeferred reply notifies the opponent, so we wait this long before giving that up.
_PATIENCE = 1.5


class Challenges(Cog):
    @app_commands.command()
    @app_commands.describe(
        opponent="Who to play. Pick me for the computer, or leave it out to challenge anyone",
        level="How well the computer plays",
        rated="False makes a friendly, which changes nobody's rating",
    )
    @app_commands.choices(level=choices("level", Level))
    @taking_terms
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

        async def create() -> MatchState:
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
                opponent_id,
                *terms_of(server, rules, pace),
                (level or Level.NORMAL.value) if opponent_id == COMPUTER else None,
            )
            return await self._create(interaction, server, terms, rated)

        async with self.services.replies.handling(interaction):
            await self._introduce(interaction, create())

    @on_click("accept", new_message=None)
    async def accept(self, interaction: Interaction, match_id: int) -> None:
        listed = clicked_privately(interaction)
        await acknowledge(interaction, new_message=not listed)
        try:
            await self.take_up(interaction, match_id)
            self.panels.open(interaction, match_id, follow_up=listed)
        finally:
            if listed:
                await self.list_matches(interaction)

    @on_click("decline")
    async def decline(self, interaction: Interaction, match_id: int) -> None:
        await self.table(interaction, match_id)
        await self.referee.decline(match_id, interaction.user.id)

    @on_click("withdraw")
    async def withdraw(self, interaction: Interaction, match_id: int) -> None:
        await self.table(interaction, match_id)
        await self.referee.withdraw(match_id, interaction.user.id)

    @on_click("withdraw-listed")
    async def withdraw_listed(self, interaction: Interaction, match_id: int) -> None:
        notice = None
        try:
            await self.withdraw(interaction, match_id)
            notice = say("You withdrew challenge #{match}.", match=match_id)
        finally:
            await self.list_matches(interaction, notice)

    @on_click("rematch", new_message=None)
    async def rematch(self, interaction: Interaction, match_id: int) -> None:
        if clicked_privately(interaction):
            # The answer goes to the panel, or an idle one could never lose its spent button.
            await acknowledge(interaction, new_message=False)
            lifecycle.game_and_seat(await self.table(interaction, match_id), interaction.user.id)
            self.panels.adopt(interaction, match_id)
            self.panels.redraw(match_id, interaction.user.id)
        await self._introduce(interaction, self._rematch(interaction, match_id))

    @on_click("computer", new_message=None)
    async def play_the_computer(self, interaction: Interaction, level: str = Level.NORMAL) -> None:
        async def create() -> MatchState:
            if level not in tuple(Level):
                raise Refusal(UNKNOWN_CONTROL)
            server = await self.server(interaction)
            terms = Terms(COMPUTER, server.rules, server.pace, str(level))
            return await self._create(interaction, server, terms, rated=False)

        await self._introduce(interaction, create())

    async def _rematch(self, interaction: Interaction, match_id: int) -> MatchState:
        old = (await self.table(interaction, match_id, fresh=True)).match
        directory, server = self.services.directory, await self.server(interaction)
        asked = await rematches.request(self.referee, directory, match_id, interaction.user.id)
        if isinstance(asked, MatchState):
            return asked
        if not access.board_may_be_here(old, place_of(interaction), server):
            raise Refusal(lazy_text("The rematch cannot be played here. Ask for it at the board."))
        return await self._create(interaction, server, asked.terms, asked.rated, asked)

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
        rematch: Rematch | None = None,
    ) -> MatchState:
        here = place_of(interaction, wants_thread(interaction, server))
        if problem := await self.unusable(interaction, server, here.wants_thread):
            raise Refusal(problem)
        await self.note_locales(interaction)
        role = interaction.guild and interaction.guild.get_role(server.role_id or 0)
        return await self.referee.challenge(
            rematch.ladder if rematch else here.guild_id or DIRECT,
            interaction.channel_id or 0,
            interaction.user.id,
            terms._replace(pace=Pace.RELAXED) if here.by_token else terms,
            rated=rated,
            tell_first=self.services.boards.expect_reply,
            places=[here, rematch.theirs] if rematch and rematch.theirs else [here],
            role_id=role.id if role else None,
        )

    async def _introduce(self, interaction: Interaction, creating: Awaitable[MatchState]) -> None:
        """Replies in public with a new match; privately if that took too long, or on accepting."""
        answered, task = interaction.response.is_done(), asyncio.ensure_future(creating)
        try:
            await asyncio.wait([task], timeout=_PATIENCE)
            late = not answered and not task.done()
            if late:
                await acknowledge(interaction, new_message=True)
            table = await task
        finally:
            task.cancel()
        match = table.match
        if match.challenger_id != interaction.user.id:
            if not answered and not late:
                await acknowledge(interaction, new_message=True)
            mine = match.at(match.side_of(interaction.user.id))
            self.services.boards.use_token(mine, interaction)
            self.services.boards.redraw_place(mine)
            self.panels.open(interaction, match.id, follow_up=answered)
            return
        message_id = None
        try:
            if late:
                await tell(
                    interaction, say("Match #{match} is on its way to the channel.", match=match.id)
                )
            elif not answered:
                first = await self.services.boards.first_screen(table)
                send = interaction.response.send_message
                message_id = (
                    await self.services.sender.deliver(first, send, edit=False)
                ).message_id
                note_filled(interaction)
            self.services.boards.use_token(match.at(0), interaction, message_id)
            self.panels.open(interaction, match.id, follow_up=True)
        finally:
            await self.services.boards.adopt_reply(table, message_id)
