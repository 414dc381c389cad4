"""Released functions and methods whose arguments or results have changed, adapted to today's."""

from collections.abc import Callable
from typing import Any

from discord import Interaction

from bot.app.organising import may_run
from bot.compat.unused import seen_by
from bot.delivery.interactions import channel_check
from bot.delivery.interactions.context import caller_of
from bot.delivery.live.boards import Boards
from bot.delivery.live.panels import Panels
from bot.delivery.live.place_messages import PlaceMessages
from bot.delivery.live.threads import Threads
from bot.engine.game import Game
from bot.engine.moves import Competition, Play
from bot.engine.pieces import Cards
from bot.matches import lifecycle
from bot.model import refusals
from bot.model.match import LADDERS_OUTSIDE_SERVERS, Match, Status
from bot.model.match_state import MatchState
from bot.model.preferences import ServerSettings
from bot.model.tournament import Tournament
from bot.screens.draft import Draft
from bot.screens.hand import confirm_button, hand_controls
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Block, Screen
from bot.screens.position_display import PositionDisplay
from bot.screens.refusals import words_for
from cogs import match_lists
from cogs.base import Cog
from cogs.challenges import accept_challenge

NO_SUCH_TOURNAMENT = words_for(refusals.NoSuchTournament())


def runs(interaction: Interaction, tournament: Tournament) -> bool:
    return may_run(caller_of(interaction), tournament)


def require_runs(interaction: Interaction, tournament: Tournament) -> Tournament:
    if not runs(interaction, tournament):
        raise refusals.NotTheOrganiser()
    return tournament


async def update(self: Any, table: MatchState, posting: PlaceMessages) -> None:
    await self.redraw(await self._views.of(table, table.match.side, with_rematch=True), posting)


async def move_in(self: Threads, table: MatchState, posting: PlaceMessages) -> MatchState:
    moved = await self.move_to_thread(await self._views.of(table, table.match.side), posting)
    return table._replace(match=moved.match)


def changed(self: Panels, table: MatchState) -> None:
    self._changed(lifecycle.summary_of(table))


def expect_reply(self: Boards, table: MatchState) -> None:
    self._paused.add(table.match.id)


async def introduced(self: Boards, table: MatchState, message_id: int | None) -> None:
    if message_id:
        await self.adopt_reply(await self._views.of(table, 0), message_id)
    self._paused.discard(table.match.id)
    self._changed(lifecycle.summary_of(table))


def acting(
    sight: PositionDisplay, picked: Cards, piles: Competition | None
) -> tuple[list[Block | None], Play | None]:
    blocks, move = hand_controls(sight, Draft(sight.view.ply, picked, piles).raised)
    return [*blocks, (confirm_button(sight, move),)] if move else blocks, move


class OldCog(Cog):
    """The methods that `Cog` had. `old_names.toml` puts each back on it."""

    async def table(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> MatchState:
        match = await self.find_match(interaction, match_id, fresh)
        return await self.core.directory.seen(
            await self.core.referee.reader.get(match_id), match.side
        )

    async def my_tables(self, interaction: Interaction, status: Status) -> list[MatchState]:
        caller = caller_of(interaction)
        states = await self.core.referee.reader.of_player(
            caller.user_id, caller.server_id, status, LADDERS_OUTSIDE_SERVERS
        )
        return [await seen_by(self.core.directory, state, caller.user_id) for state in states]

    async def sight(self, interaction: Interaction, table: MatchState) -> MatchDisplay:
        return MatchDisplay.of(
            await self.core.views.of(table, table.match.side, interaction.user.id)
        )

    async def finished(self, interaction: Interaction, match_id: int) -> tuple[MatchState, Game]:
        await self.core.study.record(caller_of(interaction), match_id)  # It may refuse.
        table = await self.table(interaction, match_id)
        assert table.game is not None
        return table, table.game

    async def sit_down(
        self, interaction: Interaction, match_id: int, fresh: bool = False
    ) -> MatchState:
        await self.come_to_match(interaction, match_id, fresh)
        return await self.table(interaction, match_id)

    async def note_locales(self, interaction: Interaction) -> None:
        await self.core.play.note_locales(caller_of(interaction))

    async def candidates(
        self, interaction: Interaction, fits: Callable[[Match], bool] = lambda _match: True
    ) -> tuple[list[MatchState], bool]:
        views, here = await match_lists.candidates(self, interaction, fits)
        return [await self.table(interaction, seen.match.id) for seen in views], here

    async def take_up(self, interaction: Interaction, match_id: int) -> None:
        await accept_challenge(self, interaction, match_id)

    async def my_matches(self, interaction: Interaction, notice: str | None = None) -> Screen:
        return await match_lists.listing(self, interaction, notice)

    def is_here(self, interaction: Interaction, match: Match) -> bool:
        return channel_check.is_here(interaction, match)

    async def unwelcoming(self, interaction: Interaction, match: Match) -> str | None:
        return await channel_check.moving_problem(
            interaction, match, await self.server(interaction)
        )

    async def unusable(
        self,
        interaction: Interaction,
        server: ServerSettings,
        new_thread: bool = False,
        pictures: bool = True,
    ) -> str | None:
        return await channel_check.channel_problem(interaction, server, new_thread, pictures)

    def unfit(
        self,
        interaction: Interaction,
        server: ServerSettings,
        new_thread: bool = False,
        pictures: bool = True,
    ) -> str | None:
        return channel_check.known_problem(interaction, server, new_thread, pictures)
