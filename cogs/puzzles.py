"""/puzzle: today's, more at a player's level, and the sure wins that they missed."""

from functools import partial

from discord import Interaction, app_commands

from bot.app.practice import Judgement
from bot.delivery.interactions.context import caller_of, server_of
from bot.delivery.live.exercises import Change, raising
from bot.engine.moves import Move
from bot.learning import puzzles
from bot.learning.attempts import Key, Progress, is_over
from bot.screens import puzzle
from bot.screens.position_display import Exercise
from cogs.base import Cog
from cogs.coaching import own_position
from cogs.drafts import drafted, legal, tap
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
        await self._show(interaction, Key.read(key), progress, raising())

    @on_click("card:puzzle", in_place=True)
    async def tap_card(self, interaction: Interaction, key: str, _ply: int, card: str) -> None:
        seen = await self._position(interaction, Key.read(key))
        progress = await self.core.attempts.progress(interaction.user.id)
        await self._show(interaction, Key.read(key), progress, tap(interaction, seen.view, card))

    @on_click("pick:puzzle", "piles:puzzle")
    async def pick(self, interaction: Interaction, key: str, _ply: int, _state: str) -> None:
        seen = await self._position(interaction, Key.read(key))
        progress = await self.core.attempts.progress(interaction.user.id)
        await self._show(
            interaction, Key.read(key), progress, raising(drafted(interaction, seen.view))
        )

    @on_click("play:puzzle")
    async def play(self, interaction: Interaction, name: str, _ply: int, written: str) -> None:
        seen = await self._position(interaction, key := Key.read(name))
        move = legal(seen.view, written)

        async def show(judged: Judgement) -> None:
            if line := judged.refutation:
                end, attempt = puzzles.ending(seen.view, line), judged.progress.at(key)
                refuted = puzzle.refuted(key, seen, end, line.draws, attempt)
                await self.show(interaction, refuted, puzzle.at_rest(key))
            else:
                await self._show_over(interaction, key, seen, judged.progress, move)

        thought = await self.core.practice.answer(caller_of(interaction), key, move)
        self.when_ready(interaction, thought, show)

    @on_click("puzzle-another")
    async def another(self, interaction: Interaction) -> None:
        progress = await self.core.attempts.progress(interaction.user.id)
        choice = await self.core.study.next_puzzle(caller_of(interaction), progress)
        self.when_ready(
            interaction, choice, lambda key: self._show(interaction, key, progress, raising())
        )

    async def _position(self, interaction: Interaction, key: Key) -> Exercise:
        name = f"puzzle:{key}"
        if key.match_id:
            return (await own_position(self, interaction, name, key.match_id, key.number))[0]
        return Exercise(name, await self.core.practice.puzzle(caller_of(interaction), key))

    async def _show(
        self, interaction: Interaction, key: Key, progress: Progress, change: Change
    ) -> None:
        seen, attempt = await self._position(interaction, key), progress.at(key)
        if is_over(attempt):
            solution = await self.core.practice.solution(caller_of(interaction), key)
            show = partial(self._show_over, interaction, key, seen, progress)
            self.when_ready(interaction, solution, show)
        else:
            draw = partial(puzzle.asking, key, seen, attempt=attempt)
            await self.services.exercises.show(interaction, change, draw, puzzle.at_rest(key))

    async def _show_over(
        self, interaction: Interaction, key: Key, seen: Exercise, progress: Progress, win: Move
    ) -> None:
        in_server = server_of(interaction) is not None
        await self.show(interaction, puzzle.over(key, seen, win, progress, in_server))
