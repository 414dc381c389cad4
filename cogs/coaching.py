"""A review's mistakes and other tries at them, and /analyse."""

import asyncio
from functools import partial

from discord import Interaction, app_commands

from bot.ai.advice import Advice, Line
from bot.delivery.interactions.context import caller_of
from bot.engine.moves import Move
from bot.engine.notation import read_move
from bot.engine.pieces import Rules
from bot.learning.analysis import Entry, problem_with, view_of
from bot.model import refusals
from bot.screens import analysis, review, winning_line
from bot.screens.draft import Change, Draft
from bot.screens.parts import control
from bot.screens.position_display import Exercise
from bot.screens.resting import resting
from bot.words import say
from cogs.base import Cog
from cogs.drafts import legal, require_raised, tap
from cogs.handlers import on_click, privately
from cogs.options import choices, picked


async def own_position(
    cog: Cog, interaction: Interaction, name: str, match_id: int, ply: int
) -> tuple[Exercise, Move]:
    """Return a position of a finished match as an exercise, and the move that the caller made."""
    await cog.find_match(interaction, match_id)
    caller = caller_of(interaction)
    view, made = await cog.core.study.own_position(caller, match_id, ply)
    return Exercise(name, view, (await cog.core.views.for_caller(caller, match_id)).colours), made


def show_line(
    cog: Cog,
    interaction: Interaction,
    seen: Exercise,
    thought: asyncio.Future[Line | None],
    step: int,
    leave: str,
    entered: bool = False,
) -> None:
    """Show a step of a position's sure win, once the computer has played it out."""

    async def show(line: Line | None) -> None:
        if line is None:
            raise refusals.NoSuchPosition()
        await cog.show(interaction, winning_line.step(seen, line, step, leave, entered))

    cog.when_ready(interaction, thought, show)


class Coaching(Cog):
    @on_click("mistake", new_message=True)
    async def open_mistake(self, interaction: Interaction, match_id: int, ply: int) -> None:
        await self._judge(interaction, match_id, *await self._position(interaction, match_id, ply))

    @on_click("mistake-again")
    async def return_to_mistake(self, interaction: Interaction, match_id: int, ply: int) -> None:
        await self.open_mistake(interaction, match_id, ply)

    @on_click("line:match")
    async def step_through_missed_win(
        self, interaction: Interaction, match_id: int, ply: int, step: int
    ) -> None:
        seen, _ = await own_position(self, interaction, f"match:{match_id}:{ply}", match_id, ply)
        line = await self.core.study.winning_line(caller_of(interaction), seen.view)
        show_line(self, interaction, seen, line, step, control("mistake-again", match_id, ply))

    @on_click("line:analyse")
    async def step_through_analysis(self, interaction: Interaction, entry: str, step: int) -> None:
        seen = Exercise(f"analyse:{entry}", view_of(Entry.read(entry)))
        line = await self.core.study.winning_line(caller_of(interaction), seen.view, entered=True)
        show_line(self, interaction, seen, line, step, control("analyse", entry), entered=True)

    @on_click("retry")
    async def retry(self, interaction: Interaction, match_id: int, ply: int) -> None:
        seen, _ = await self._position(interaction, match_id, ply)
        await self._show_retry(interaction, match_id, seen, Draft())

    @on_click("card:retry", in_place=True)
    async def tap_card(self, interaction: Interaction, match_id: int, ply: int, card: str) -> None:
        seen, _ = await self._position(interaction, match_id, ply)
        await self._show_retry(interaction, match_id, seen, tap(interaction, seen.view, card))

    @on_click("play:retry")
    async def play(self, interaction: Interaction, match_id: int, ply: int, move: str) -> None:
        seen, _ = await self._position(interaction, match_id, ply)
        require_raised(self.services.exercises.draft(interaction), seen.view, read_move(move))
        await self._judge(interaction, match_id, seen, legal(seen.view, move), retried=True)
        self.services.exercises.note_played(interaction)

    @app_commands.command()
    @app_commands.describe(rules="Which rule set. The server's default if left out")
    @app_commands.choices(rules=choices("rules", Rules))
    @privately
    async def analyse(self, interaction: Interaction, rules: str | None = None) -> None:
        """Get advice on a position from a game at a real table."""
        entry = Entry(rules or (await self.server(interaction)).rules)
        await self.show(interaction, analysis.form(entry))

    @on_click("analyse-form")
    async def open_form(self, interaction: Interaction, entry: str) -> None:
        await self.show(interaction, analysis.form(Entry.read(entry)))

    @on_click("analyse-set")
    async def enter(
        self, interaction: Interaction, field: str, entry: str, refused: int = 0
    ) -> None:
        """Change one menu. A form that was `refused` says what is wrong until nothing is."""
        changed = (before := Entry.read(entry)).changed(field, picked(interaction))
        problem = problem_with(changed) if refused else None
        await self.show(
            interaction,
            analysis.form(
                changed, problem.words if problem else None, before.dropped(changed, field)
            ),
        )

    @on_click("analyse")
    async def advise(self, interaction: Interaction, written: str) -> None:
        entry = Entry.read(written)
        if problem := problem_with(entry):
            await self.show(interaction, analysis.form(entry, problem.words))
            return
        view = view_of(entry)

        async def show(advice: Advice) -> None:
            await self.show(interaction, analysis.advice(entry, Exercise("", view), advice))

        thought = await self.core.study.analyse(caller_of(interaction), view)
        self.when_ready(interaction, thought, show)

    async def _show_retry(
        self, interaction: Interaction, match_id: int, seen: Exercise, raised: Draft | Change
    ) -> None:
        about = f"-# {say('Another try at a move of match #{match}', match=match_id)}"
        at_rest = resting(about, control("retry", match_id, seen.view.ply))
        draw = partial(review.retry, match_id, seen)
        await self.services.exercises.show(interaction, seen, raised, draw, at_rest)

    async def _position(
        self, interaction: Interaction, match_id: int, ply: int
    ) -> tuple[Exercise, Move]:
        return await own_position(self, interaction, f"retry:{match_id}", match_id, ply)

    async def _judge(
        self,
        interaction: Interaction,
        match_id: int,
        seen: Exercise,
        move: Move,
        retried: bool = False,
    ) -> None:
        async def show(advice: Advice) -> None:
            await self.show(interaction, review.mistake(match_id, seen, advice, retried))

        thought = await self.core.study.judge(caller_of(interaction), match_id, seen.view.ply, move)
        self.when_ready(interaction, thought, show)
