"""/puzzle: today's, more at a player's level, and the sure wins that they missed."""

from discord import Interaction, app_commands

from bot.ai.advice import Advice, Line, essence
from bot.delivery.interactions.context import caller_of, server_of
from bot.engine.moves import Move
from bot.learning import puzzles
from bot.learning.attempts import Key, Progress, is_over
from bot.model.refusals import Refusal
from bot.screens import puzzle
from bot.screens.panel import Draft
from bot.screens.position_display import Exercise
from bot.screens.refusals import UNKNOWN_CONTROL
from cogs.base import Cog
from cogs.coaching import own_position
from cogs.drafts import drafted, legal
from cogs.handlers import on_click, privately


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
        progress = await self.core.attempts.progress(interaction.user.id)
        await self._show(interaction, Key.read(key), progress)

    @on_click("pick:puzzle", "piles:puzzle")
    async def pick(self, interaction: Interaction, key: str, _ply: int, _state: str) -> None:
        seen, _ = await self._position(interaction, Key.read(key))
        progress = await self.core.attempts.progress(interaction.user.id)
        await self._show(interaction, Key.read(key), progress, drafted(interaction, seen.view))

    @on_click("play:puzzle")
    async def play(self, interaction: Interaction, name: str, _ply: int, written: str) -> None:
        key, user_id = Key.read(name), interaction.user.id
        seen, solution = await self._position(interaction, key)
        move = legal(seen.view, written)

        async def judged(line: Line | None) -> None:
            progress = await self.core.attempts.note(user_id, key, move, right=line is None)
            if line is None:
                await self._show_over(interaction, key, seen, move, progress)
                return
            end = puzzles.ending(seen.view, line)
            await self.show(
                interaction,
                puzzle.refuted(key, seen, end, line.draws, progress.at(key)),
                puzzle.at_rest(key),
            )

        if solution and essence(move) == essence(solution):
            await judged(None)
        else:
            thought = self.core.computer.ask(user_id, lambda mind: mind.refute(seen.view, move))
            self.when_ready(interaction, thought, judged)

    @on_click("puzzle-another")
    async def another(self, interaction: Interaction) -> None:
        progress = await self.core.attempts.progress(interaction.user.id)
        choice = await self.core.study.next_puzzle(caller_of(interaction), progress)
        self.when_ready(interaction, choice, lambda key: self._show(interaction, key, progress))

    async def _position(self, interaction: Interaction, key: Key) -> tuple[Exercise, Move | None]:
        """Return a puzzle's position, and its solution if it is a shipped one."""
        name = f"puzzle:{key}"
        if key.match_id:
            return (await own_position(self, interaction, name, key.match_id, key.number))[0], None
        if key.kind == "day" and key.number > self.core.attempts.today:
            raise Refusal(UNKNOWN_CONTROL)
        view, solution = puzzles.puzzle(key.place)
        return Exercise(name, view), solution

    async def _show(
        self, interaction: Interaction, key: Key, progress: Progress, draft: Draft | None = None
    ) -> None:
        (seen, solution), attempt = await self._position(interaction, key), progress.at(key)

        async def reveal(advice: Advice) -> None:
            await self._show_over(interaction, key, seen, advice.best.move, progress)

        if not is_over(attempt):
            await self.show(
                interaction,
                puzzle.asking(key, seen, draft or Draft(), attempt),
                puzzle.at_rest(key),
            )
        elif solution:
            await self._show_over(interaction, key, seen, solution, progress)
        else:
            thought = self.core.computer.ask(interaction.user.id, lambda m: m.advise(seen.view))
            self.when_ready(interaction, thought, reveal)

    async def _show_over(
        self, interaction: Interaction, key: Key, seen: Exercise, win: Move, progress: Progress
    ) -> None:
        in_server = server_of(interaction) is not None
        await self.show(interaction, puzzle.over(key, seen, win, progress, in_server))
