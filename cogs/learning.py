"""/learn, /puzzle, /analyse, /help, and a review's mistakes."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands

from bot.ai.advice import essence
from bot.ai.levels import Decision
from bot.club.screens import overview
from bot.delivery.faults import DISCORD_ERRORS
from bot.engine.moves import Move
from bot.engine.pieces import Rules
from bot.engine.view import View
from bot.learning import analysis_screens, lesson, puzzle_screens, puzzles, review_screens
from bot.learning import lesson_screens as screens
from bot.learning.analysis import Entry, problem_with, view_of
from bot.learning.attempts import Key, is_over
from bot.learning.puzzle_screens import line_step
from bot.learning.use_cases import Reply
from bot.model.limits import MINUTE
from bot.model.match import NO_SERVER
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.hand import Change
from bot.screens.match_display import Exercise
from bot.screens.parts import control, resting
from bot.store.formats import StoreError
from bot.words import language_of, say, using_language
from cogs.base import Cog, on_click, privately
from cogs.click import Click
from cogs.options import choices
from cogs.panel import legal, require_raised, tap


def confirmed(click: Click, view: View, written: str) -> Move:
    """Return the move of an exercise's confirming button, if its cards are the raised ones."""
    move = legal(view, written)
    require_raised(click.services.exercises.draft(click.interaction), view, move)
    return move


async def show_step(
    click: Click,
    step: int,
    change: Change | None = None,
    wrong: Move | None = None,
    went_own_way: bool = False,
) -> None:
    """Show a step with no card raised, or with a `change` to what was raised before."""
    seen = Exercise("lesson", lesson.view_at(max(step, lesson.FIRST_MOVE)))
    at_rest = screens.at_rest() if lesson.FIRST_MOVE <= step < lesson.SCORING else None
    draw = partial(screens.step, step, seen, wrong=wrong, went_own_way=went_own_way)
    await click.services.exercises.show(click.interaction, seen, change, draw, at_rest)


class Lesson(Cog):
    async def cog_load(self) -> None:
        self._answered: TTLCache[int, bool] = TTLCache(10_000, MINUTE, self.core.clock.now)

    @app_commands.command(name="help")
    @privately
    async def help_command(self, click: Click) -> None:
        """See what I can do."""
        await click.show(overview())

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        """Answer a mention with the help, at most once a minute for a member or a channel."""
        askers, guild = (message.author.id, message.channel.id), message.guild
        if any(asker in self._answered for asker in askers):
            return
        self._answered.update(dict.fromkeys(askers, True))
        guild_id, directory = guild.id if guild else NO_SERVER, self.core.directory
        with suppress(*DISCORD_ERRORS, StoreError):
            player, server = await directory.player(askers[0]), await directory.server(guild_id)
            here = {message.channel.id, getattr(message.channel, "parent_id", None)}
            if server.channels and here.isdisjoint(server.channels):
                return
            locale = guild and guild.preferred_locale
            language = language_of(player.language, player.locale, server.language, locale)
            with using_language(language):
                await self.services.channels.post(guild_id, askers[1], overview(), message.id)

    @app_commands.command()
    @privately
    async def learn(self, click: Click) -> None:
        """Learn the game by playing one guided round, in five minutes."""
        await self.resume(click)

    @on_click("lesson-resume")
    @on_click("learn", new_message=True)
    async def resume(self, click: Click) -> None:
        if step := await self.core.practice.lesson_under_way(click.caller):
            await self.go_to(click, step)
        else:
            await show_step(click, lesson.WELCOME)

    @on_click("lesson")
    async def go_to(self, click: Click, step: int) -> None:
        step = await self.core.practice.reach_lesson_step(click.caller, step)
        await show_step(click, step)

    @on_click("card:lesson", in_place=True)
    async def tap_card(self, click: Click, ply: int, card: str) -> None:
        if view := await self._position(click, ply):
            await show_step(click, _step_at(ply), tap(click, view, card))

    @on_click("play:lesson")
    async def play(self, click: Click, ply: int, written: str) -> None:
        step = _step_at(ply)
        if (view := await self._position(click, ply)) is None:
            return
        move = confirmed(click, view, written)
        if not lesson.is_right(view, move):
            await show_step(click, step, wrong=move)
            return
        await self.core.practice.reach_lesson_step(click.caller, step + 1)
        own_way = essence(move) != essence(lesson.wanted(view))
        await show_step(click, step + 1, went_own_way=own_way)

    async def _position(self, click: Click, ply: int) -> View | None:
        """Return a step's position. If the learner is past it, show where they are instead."""
        step = _step_at(ply)
        if (reached := (await click.player()).lesson_step) <= step:
            return lesson.view_at(step)
        await show_step(click, reached)
        return None


def _step_at(ply: int) -> int:
    if ply not in lesson.PLIES:
        raise Refusal(UNKNOWN_CONTROL)
    return lesson.FIRST_MOVE + lesson.PLIES.index(ply)


async def own_position(click: Click, name: str, match_id: int, ply: int) -> tuple[Exercise, Move]:
    """Return a position of a finished match as an exercise, and the move that the caller made."""
    await click.find_match(match_id)
    caller = click.caller
    view, made = await click.core.study.own_position(caller, match_id, ply)
    return Exercise(name, view, (await click.core.views.for_caller(caller, match_id)).colours), made


class Coaching(Cog):
    @on_click("mistake-again")
    @on_click("mistake", new_message=True)
    async def open_mistake(self, click: Click, match_id: int, ply: int) -> None:
        await self._judge(click, match_id, *await self._position(click, match_id, ply))

    @on_click("line:match")
    async def step_through_missed_win(
        self, click: Click, match_id: int, ply: int, step: int
    ) -> None:
        seen, _ = await own_position(click, f"match:{match_id}:{ply}", match_id, ply)
        line = await self.core.study.winning_line(click.caller, seen.view)
        leave = control("mistake-again", match_id, ply)
        click.show_when_ready(line, partial(line_step, seen, step, leave))

    @on_click("line:analyse")
    async def step_through_analysis(self, click: Click, entry: str, step: int) -> None:
        seen = Exercise(f"analyse:{entry}", view_of(Entry.read(entry)))
        line = await self.core.study.winning_line(click.caller, seen.view, entered=True)
        draw = partial(line_step, seen, step, control("analyse", entry), entered=True)
        click.show_when_ready(line, draw)

    @on_click("retry")
    async def retry(self, click: Click, match_id: int, ply: int) -> None:
        seen, _ = await self._position(click, match_id, ply)
        await self._show_retry(click, match_id, seen, None)

    @on_click("practise", new_message=True)
    @on_click("practise-next")
    async def practise(self, click: Click, kind: Decision, match_id: int = 0, ply: int = 0) -> None:
        found = await self.core.forms.next_mistake(click.caller, kind, (match_id, ply))
        await self.retry(click, *found)

    @on_click("card:retry", in_place=True)
    async def tap_card(self, click: Click, match_id: int, ply: int, card: str) -> None:
        seen, _ = await self._position(click, match_id, ply)
        await self._show_retry(click, match_id, seen, tap(click, seen.view, card))

    @on_click("play:retry")
    async def play(self, click: Click, match_id: int, ply: int, move: str) -> None:
        seen, made = await self._position(click, match_id, ply)
        await self._judge(click, match_id, seen, confirmed(click, seen.view, move), made)
        self.services.exercises.note_played(click.interaction)

    @app_commands.command()
    @app_commands.describe(rules="Which rule set. The server's default if left out")
    @app_commands.choices(rules=choices("rules", Rules))
    @privately
    async def analyse(self, click: Click, rules: str | None = None) -> None:
        """Get advice on a position from a game at a real table."""
        entry = Entry(rules or (await click.server()).rules)
        await click.show(analysis_screens.form(entry))

    @on_click("analyse-form")
    async def open_form(self, click: Click, entry: str) -> None:
        await click.show(analysis_screens.form(Entry.read(entry)))

    @on_click("analyse-set")
    async def enter(self, click: Click, field: str, entry: str, refused: int = 0) -> None:
        """Change one menu. A form that was `refused` says what is wrong until nothing is."""
        changed = (before := Entry.read(entry)).changed(field, click.picked)
        problem = problem_with(changed) if refused else None
        words, dropped = problem.words if problem else None, before.dropped(changed, field)
        await click.show(analysis_screens.form(changed, words, dropped))

    @on_click("analyse")
    async def advise(self, click: Click, written: str) -> None:
        entry = Entry.read(written)
        if problem := problem_with(entry):
            await click.show(analysis_screens.form(entry, problem.words))
            return
        seen = Exercise("", view_of(entry))
        thought = await self.core.study.analyse(click.caller, seen.view)
        click.show_when_ready(thought, partial(analysis_screens.advice, entry, seen))

    async def _show_retry(
        self, click: Click, match_id: int, seen: Exercise, change: Change | None
    ) -> None:
        about = f"-# {say('Another try at a move of match #{match}', match=match_id)}"
        at_rest = resting(about, control("retry", match_id, seen.view.ply))
        draw = partial(review_screens.retry, match_id, seen)
        await self.services.exercises.show(click.interaction, seen, change, draw, at_rest)

    async def _position(self, click: Click, match_id: int, ply: int) -> tuple[Exercise, Move]:
        return await own_position(click, f"retry:{match_id}", match_id, ply)

    async def _judge(
        self, click: Click, match_id: int, seen: Exercise, move: Move, retried: Move | None = None
    ) -> None:
        thought = await self.core.study.judge(click.caller, match_id, seen.view.ply, move)
        draw = partial(review_screens.mistake, match_id, seen, retried=retried)
        click.show_when_ready(thought, draw)


class _Position(NamedTuple):
    key: Key
    start: Exercise
    seen: Exercise

    def moved_to(self, view: View) -> "_Position":
        name = self.start.key + puzzles.write_path(self.start.view, view)
        return self._replace(seen=replace(self.start, key=name, view=view))


class Puzzles(Cog):
    @app_commands.command(name="puzzle")
    @privately
    async def puzzle_command(self, click: Click) -> None:
        """Solve today's puzzle: find the one move that is sure to win."""
        await self.open_new(click)

    @on_click("puzzle", new_message=True)
    async def open_new(self, click: Click, key: str | None = None) -> None:
        easy = None if key else await self.core.practice.warm_up(click.caller)
        await self.open(click, key or str(easy or Key("day", self.core.attempts.today)))

    @on_click("puzzle-open")
    async def open(self, click: Click, key: str) -> None:
        await self._show(click, await self._position(click, key))

    @on_click("card:puzzle", in_place=True)
    async def tap_card(self, click: Click, key: str, _ply: int, card: str) -> None:
        at = await self._position(click, key)
        await self._show(click, at, tap(click, at.seen.view, card))

    @on_click("play:puzzle")
    async def play(self, click: Click, name: str, _ply: int, written: str) -> None:
        key, _, seen = at = await self._position(click, name)

        async def show(reply: Reply) -> None:
            after, progress = at.moved_to(reply.position), reply.progress
            if reply.refuted:
                refuted = puzzle_screens.refuted(
                    key, seen, reply.position, reply.line.draws, progress.at(key)
                )
                await click.show(refuted, puzzle_screens.at_rest(key, seen))
            elif reply.won:
                in_server = click.server_id is not None
                await click.show(
                    puzzle_screens.won(key, seen.view, after.seen, reply.line, progress, in_server)
                )
            else:
                await self._show(click, after)

        move = confirmed(click, seen.view, written)
        thought = await self.core.practice.play(click.caller, key, seen.view, move)
        self.services.exercises.note_played(click.interaction)
        click.when_ready(thought, show)

    @on_click("line:puzzle")
    async def step_through(self, click: Click, name: str, step: int) -> None:
        key, start, _ = await self._position(click, name)
        line = await self.core.practice.winning_line(click.caller, key)
        click.show_when_ready(line, partial(line_step, start, step, control("puzzle-open", key)))

    @on_click("puzzle-another")
    async def another(self, click: Click) -> None:
        if easy := await self.core.practice.warm_up(click.caller):
            await self.open(click, str(easy))
            return
        progress = await self.core.attempts.progress(click.user_id)
        choice = await self.core.study.next_puzzle(click.caller, progress)
        click.when_ready(choice, lambda key: self.open(click, str(key)))

    @on_click("solvers", new_message=True)
    async def open_solvers(self, click: Click) -> None:
        # They may have solved it elsewhere, so looking at the table also enters them.
        guild_id, mine = click.caller.require_server(), await click.player()
        await self.core.solvers.note(mine.user_id, guild_id)
        table, today = await self.core.solvers.table(guild_id), self.core.attempts.today
        await click.show(puzzle_screens.solvers(table, today, mine))

    @on_click("solver")
    async def set_listed(self, click: Click, listed: int) -> None:
        await self.core.solvers.set_listed(click.user_id, bool(listed))
        await self.open_solvers(click)

    async def _position(self, click: Click, written: str) -> _Position:
        """Read a puzzle's key, and after it the moves that have been played since its start."""
        name, tilde, path = written.partition("~")
        key = Key.read(name)
        if key.match_id:
            start, _ = await own_position(click, f"puzzle:{key}", key.match_id, key.number)
        else:
            start = Exercise(f"puzzle:{key}", await self.core.practice.puzzle(click.caller, key))
        return _Position(key, start, start).moved_to(puzzles.read_path(start.view, tilde + path))

    async def _show(self, click: Click, at: _Position, change: Change | None = None) -> None:
        (key, start, seen), progress = at, await self.core.attempts.progress(click.user_id)
        if is_over(attempt := progress.at(key)):
            reveal = partial(puzzle_screens.over, key, start, progress, click.server_id is not None)
            click.show_when_ready(await self.core.practice.solution(click.caller, key), reveal)
            return
        warms_up = key == await self.core.practice.warm_up(click.caller)
        daily = Key("day", progress.today) if warms_up else None
        draw = partial(puzzle_screens.asking, key, start.view, seen, attempt, daily)
        at_rest = puzzle_screens.at_rest(key, seen)
        await self.services.exercises.show(click.interaction, seen, change, draw, at_rest)
