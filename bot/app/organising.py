"""Use cases of tournaments: who may create one, run one and enter one."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.app.caller import Caller
from bot.app.play import PlaceCheck, Play
from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.match import Pace
from bot.model.series import Repeat
from bot.model.tournament import Format, Tournament, TournamentState
from bot.players.directory import PlayerDirectory
from bot.runtime.clock import Clock
from bot.series import schedule
from bot.tournaments import course, limits
from bot.tournaments.director import Director
from bot.tournaments.rulings import Ruling, Verdict


class TournamentPlan(NamedTuple):
    """What an organiser asks for. The name and the start are as they typed them."""

    name: str
    format: Format
    rules: Rules
    pace: Pace
    rounds: int | None = None
    starts: str | None = None
    best_of: int = 1
    minutes: int | None = None
    repeat: Repeat | None = None


def may_run(caller: Caller, tournament: Tournament) -> bool:
    return caller.is_admin or caller.user_id == tournament.organiser_id


class Organising:
    """A tournament of another server than the caller's is refused like one that is not there."""

    def __init__(
        self, director: Director, directory: PlayerDirectory, play: Play, clock: Clock
    ) -> None:
        self._director, self._directory, self._play, self._clock = director, directory, play, clock

    async def check(self, caller: Caller, plan: TournamentPlan) -> None:
        """Raise whatever `create` would refuse a plan for, apart from its start and its place."""
        server = await self._directory.server(caller.place.guild_id)
        has_role = server.organiser_role_id in caller.role_ids
        if not (caller.is_admin or server.anyone_organises or has_role) or not caller.server_id:
            raise refusals.MayNotOrganise()
        stray_rounds = plan.rounds and plan.format is not Format.SWISS
        if stray_rounds or (plan.best_of != 1 and plan.format is not Format.KNOCKOUT):
            raise refusals.OptionOfAnotherFormat()
        if plan.minutes and plan.format is not Format.ARENA:
            raise refusals.MinutesAreForAnArena()
        if plan.repeat and not plan.starts:
            raise refusals.SeriesNeedsAStart()
        limits.require_pace(plan.format, plan.pace)
        limits.name_of(plan.name)

    async def create(
        self, caller: Caller, plan: TournamentPlan, check_place: PlaceCheck | None = None
    ) -> Tournament:
        """Open a sign-up in the caller's channel. A time of day is read in the caller's zone."""
        await self.check(caller, plan)
        if check_place:
            await check_place()
        await self._play.note_locales(caller)
        now, zone = self._clock.now(), (await self._directory.player(caller.user_id)).zone
        starts_at, read_in = (
            limits.start_and_zone(plan.starts, now, zone) if plan.starts else (None, None)
        )
        new = Tournament(
            id=0,
            guild_id=caller.place.guild_id,
            channel_id=caller.place.channel_id,
            organiser_id=caller.user_id,
            name=limits.name_of(plan.name),
            format=plan.format,
            rules=plan.rules,
            pace=plan.pace,
            changed_at=now,
            starts_at=starts_at,
            rounds=plan.rounds,
            best_of=plan.best_of,
            minutes=plan.minutes or limits.ARENA_MINUTES if plan.format is Format.ARENA else None,
        )
        if plan.repeat:
            new = replace(new, series=schedule.repeating(new, plan.repeat, read_in or zone, now))
        return await self._director.create(new)

    async def get(self, caller: Caller, number: int) -> Tournament:
        return await self._director.tournament(number, caller.place.guild_id)

    async def state(self, caller: Caller, number: int) -> TournamentState:
        """Return a tournament with its entrants and pairings."""
        return await self._director.state(number, caller.place.guild_id)

    async def managed(self, caller: Caller, number: int) -> Tournament:
        """Return a tournament that the caller may run. Raises `NotTheOrganiser`."""
        tournament = await self.get(caller, number)
        if not may_run(caller, tournament):
            raise refusals.NotTheOrganiser()
        return tournament

    async def join(self, caller: Caller, number: int) -> TournamentState:
        tournament = await self.get(caller, number)
        await self._play.note_locales(caller)
        return await self._director.join(tournament, caller.user_id)

    async def leave(self, caller: Caller, number: int) -> None:
        leave = partial(course.left, user_id=caller.user_id)
        await self._director.change(await self.get(caller, number), leave)

    async def pause(self, caller: Caller, number: int) -> TournamentState:
        pause = partial(course.paused, user_id=caller.user_id)
        return await self._director.change(await self.get(caller, number), pause)

    async def start(self, caller: Caller, number: int) -> None:
        await self._director.start(await self.managed(caller, number))

    async def cancel(self, caller: Caller, number: int) -> None:
        await self._director.cancel(await self.managed(caller, number))

    async def move_here(self, caller: Caller, number: int) -> None:
        """Give a tournament that has lost its channel the caller's."""
        tournament = await self.managed(caller, number)
        if tournament.open and tournament.channel_id is None:
            await self._director.move_to_channel(tournament, caller.place.channel_id)

    async def preview(self, caller: Caller, number: int, ruling: Ruling) -> Verdict:
        """Return what a ruling would do, and change nothing."""
        return await self._director.preview(await self.managed(caller, number), ruling)

    async def rule(self, caller: Caller, number: int, ruling: Ruling, stamp: int) -> Verdict:
        """Apply a ruling. Raises `RulingChanged` if the preview with `stamp` no longer holds."""
        return await self._director.rule(await self.managed(caller, number), ruling, stamp)
