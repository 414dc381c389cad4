"""/challenge, the answers to it, and Rematch."""

import asyncio
from collections.abc import Awaitable, Iterable

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.ai.levels import Level
from bot.delivery.replies import acknowledge, clicked_privately, tell
from bot.engine.pieces import Rules
from bot.matches import lifecycle
from bot.matches.limits import Refusal
from bot.matches.referee import Terms
from bot.screens.commands import CHOICES
from bot.store.rows import COMPUTER, Pace, Server, Status, Table
from bot.words import later, say
from cogs.base import Cog, guild_of, on_click, wants_thread

# Only an undeferred reply notifies the opponent, so we wait this long before giving that up.
_PATIENCE = 1.5


def _choices(option: str, values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=CHOICES[option](value), value=str(value)) for value in values]


class Challenges(Cog):
    @app_commands.command()
    @app_commands.describe(
        opponent="Who to play. Pick me for the computer, or leave it out to challenge anyone",
        rules="Which rule set. The server's default if left out",
        pace="How long each move may take. The server's default if left out",
        level="How well the computer plays",
    )
    @app_commands.choices(
        rules=_choices("rules", Rules), pace=_choices("pace", Pace), level=_choices("level", Level)
    )
    async def challenge(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        rules: str | None = None,
        pace: str | None = None,
        level: str | None = None,
    ) -> None:
        """Start a match of Hanamikoji."""

        async def create() -> Table:
            opponent_id = self._opponent(interaction, opponent, level)
            server = await self.services.directory.server(guild_of(interaction))
            terms = Terms(
                opponent_id,
                Rules(rules or server.rules),
                Pace(pace or server.pace),
                (level or Level.NORMAL.value) if opponent_id == COMPUTER else None,
            )
            return await self._create(interaction, server, terms)

        async with self.services.replies.guarding(interaction):
            await self._introduce(interaction, create())

    @on_click("accept", new_message=None)
    async def accept(self, interaction: Interaction, match_id: int) -> None:
        listed = clicked_privately(interaction)
        await acknowledge(interaction, new_message=not listed)
        try:
            match = (await self.table(interaction, match_id)).match
            here = match.status is Status.WAITING and match.channel_id == interaction.channel_id
            # The challenge was allowed here when it was made; only permissions can have changed.
            if here and (problem := await self.unusable(interaction, Server(match.guild_id))):
                raise Refusal(problem)
            if match.opponent_id in (None, interaction.user.id):
                await self.note_locales(interaction)
            await self.referee.accept(match_id, interaction.user.id)
            self.panels.open(interaction, match_id, follow_up=listed)
        finally:
            if listed:
                await self.show(interaction, await self.my_matches(interaction))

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
            await self.show(interaction, await self.my_matches(interaction, notice))

    @on_click("rematch", new_message=None)
    async def rematch(self, interaction: Interaction, match_id: int) -> None:
        if clicked_privately(interaction):
            # The answer goes to the panel, or an idle one could never lose its spent button.
            await acknowledge(interaction, new_message=False)
            lifecycle.seated(await self.table(interaction, match_id), interaction.user.id)
            self.panels.adopt(interaction, match_id)
            self.panels.redraw(match_id, interaction.user.id)
        await self._introduce(interaction, self._rematch(interaction, match_id))

    async def _rematch(self, interaction: Interaction, match_id: int) -> Table:
        user_id, old = interaction.user.id, await self.table(interaction, match_id, fresh=True)
        match = old.match
        if match.seat_of(user_id) is None:
            raise Refusal(
                later("A rematch is for the match's players. Start your own with `/challenge`.")
            )
        _, seat = lifecycle.seated(old, user_id)
        if match.active:
            raise Refusal(later("Match #{match} is not over yet. Finish it first.", match=match_id))
        opponent_id = match.player(seat.other)
        if opponent_id < COMPUTER:
            raise Refusal(
                later("Your opponent is a former player now. Find another with `/challenge`.")
            )
        for offer in await self.referee.tables_of(user_id, match.guild_id, Status.WAITING):
            if offer.match.rematch_of == match_id and offer.match.opponent_id == user_id:
                return await self.referee.accept(offer.match.id, user_id)
        terms = Terms(opponent_id, match.rules, match.pace, match.level, seat.other, match_id)
        server = await self.services.directory.server(match.guild_id)
        return await self._create(interaction, server, terms, match.rated)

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
                later("Other bots cannot play. Pick a member, or pick me to play the computer.")
            )
        if level:
            raise Refusal(
                later(
                    "`level` is for playing the computer. Leave it out, or pick me as the opponent."
                )
            )
        if not isinstance(opponent, discord.Member):
            raise Refusal(
                later(
                    "{player} is not in this server. Pick one of its members.",
                    player=opponent.mention,
                )
            )
        allowed = opponent.resolved_permissions
        if allowed is not None and not allowed.view_channel:
            raise Refusal(
                later(
                    "{player} cannot see this channel. Try one that you share.",
                    player=opponent.mention,
                )
            )
        return opponent.id

    async def _create(
        self, interaction: Interaction, server: Server, terms: Terms, rated: bool = True
    ) -> Table:
        in_thread = wants_thread(interaction, server)
        if problem := await self.unusable(interaction, server, in_thread):
            raise Refusal(problem)
        await self.note_locales(interaction)
        return await self.referee.challenge(
            server.guild_id,
            interaction.channel_id or 0,
            interaction.user.id,
            terms,
            in_thread,
            rated=rated,
            tell_first=self.services.boards.expect_reply,
        )

    async def _introduce(self, interaction: Interaction, creating: Awaitable[Table]) -> None:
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
                    await self.services.painter.deliver(first, send, edit=False)
                ).message_id
            self.panels.open(interaction, match.id, follow_up=True)
        finally:
            await self.services.boards.introduced(table, message_id)
