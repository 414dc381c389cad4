"""/puzzle: today's, more at a player's level, and the sure wins that they missed."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from discord import Interaction, app_commands

from bot.app.practice import Reply
from bot.delivery.interactions.context import caller_of, server_of
from bot.engine.moves import Move
from bot.engine.view import View
from bot.learning import puzzles
from bot.learning.attempts import Key, is_over
from bot.screens import puzzle
from bot.screens.draft import Change, Draft
from bot.screens.parts import control
from bot.screens.position_display import Exercise
from cogs.base import Cog
from cogs.coaching import own_position, show_line
from cogs.drafts import legal, require_raised, tap
from cogs.handlers import on_click, privately
from cogs.options import guild_of


class _Position(NamedTuple):
    key: Key
    start: Exercise
    seen: Exercise

    def moved_to(self, view: View) -> "_Position":
        name = self.start.name + puzzles.write_path(self.start.view, view)
        return self._replace(seen=replace(self.start, name=name, view=view))


class Puzzles(Cog):
    @app_commands.command(name="puzzle")
    @privately
    async def puzzle_command(self, interaction: Interaction) -> None:
        """Solve today's puzzle: find the one move that is sure to win."""
        await self.open_new(interaction)

    @on_click("puzzle", new_message=True)
    async def open_new(self, interaction: Interaction, key: str | None = None) -> None:
        await self.open(interaction, key or str(Key("day", self.core.attempts.today)))

    @on_click("puzzle-open")
    async def open(self, interaction: Interaction, key: str) -> None:
        await self._show(interaction, await self._position(interaction, key), Draft())

    @on_click("card:puzzle", in_place=True)
    async def tap_card(self, interaction: Interaction, key: str, _ply: int, card: str) -> None:
        at = await self._position(interaction, key)
        await self._show(interaction, at, tap(interaction, at.seen.view, card))

    @on_click("play:puzzle")
    async def play(self, interaction: Interaction, name: str, _ply: int, written: str) -> None:
        key, _, seen = at = await self._position(interaction, name)

        async def show(reply: Reply) -> None:
            after, progress = at.moved_to(reply.position), reply.progress
            if reply.refuted:
                refuted = puzzle.refuted(
                    key, seen, reply.position, reply.line.draws, progress.at(key)
                )
                await self.show(interaction, refuted, puzzle.at_rest(key, seen))
            elif reply.won:
                in_server = server_of(interaction) is not None
                await self.show(
                    interaction,
                    puzzle.won(key, seen.view, after.seen, reply.line, progress, in_server),
                )
            else:
                await self._show(interaction, after, Draft())

        move = legal(seen.view, written)
        require_raised(self.services.exercises.draft(interaction), seen.view, move)
        thought = await self.core.practice.play(caller_of(interaction), key, seen.view, move)
        self.services.exercises.note_played(interaction)
        self.when_ready(interaction, thought, show)

    @on_click("line:puzzle")
    async def step_through(self, interaction: Interaction, name: str, step: int) -> None:
        key, start, _ = await self._position(interaction, name)
        line = await self.core.practice.winning_line(caller_of(interaction), key)
        show_line(self, interaction, start, line, step, control("puzzle-open", key))

    @on_click("puzzle-another")
    async def another(self, interaction: Interaction) -> None:
        progress = await self.core.attempts.progress(interaction.user.id)
        choice = await self.core.study.next_puzzle(caller_of(interaction), progress)
        self.when_ready(interaction, choice, lambda key: self.open(interaction, str(key)))

    @on_click("solvers", new_message=True)
    async def open_solvers(self, interaction: Interaction) -> None:
        # They may have solved it elsewhere, so looking at the table also enters them.
        guild_id, mine = guild_of(interaction), await self.player(interaction)
        await self.core.solvers.note(mine.user_id, guild_id)
        table, today = await self.core.solvers.table(guild_id), self.core.attempts.today
        await self.show(interaction, puzzle.solvers(table, today, mine))

    @on_click("solver")
    async def set_listed(self, interaction: Interaction, listed: int) -> None:
        await self.core.solvers.set_listed(interaction.user.id, bool(listed))
        await self.open_solvers(interaction)

    async def _position(self, interaction: Interaction, written: str) -> _Position:
        """Read a puzzle's key, and after it the moves that have been played since its start."""
        name, tilde, path = written.partition("~")
        key = Key.read(name)
        if key.match_id:
            start, _ = await own_position(
                self, interaction, f"puzzle:{key}", key.match_id, key.number
            )
        else:
            start = Exercise(
                f"puzzle:{key}", await self.core.practice.puzzle(caller_of(interaction), key)
            )
        return _Position(key, start, start).moved_to(puzzles.read_path(start.view, tilde + path))

    async def _show(self, interaction: Interaction, at: _Position, raised: Draft | Change) -> None:
        (key, start, seen), progress = at, await self.core.attempts.progress(interaction.user.id)

        async def reveal(win: Move) -> None:
            in_server = server_of(interaction) is not None
            await self.show(interaction, puzzle.over(key, start, win, progress, in_server))

        if is_over(attempt := progress.at(key)):
            solution = await self.core.practice.solution(caller_of(interaction), key)
            self.when_ready(interaction, solution, reveal)
        else:
            draw = partial(puzzle.asking, key, seen, attempt=attempt, start=start.view)
            await self.services.exercises.show(
                interaction, seen, raised, draw, puzzle.at_rest(key, seen)
            )
