"""/tournament, and the buttons of a tournament's messages."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.app_commands import Choice

from bot.app.caller import Caller
from bot.delivery import permissions
from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.limits import DAY
from bot.model.match import Pace
from bot.model.refusals import UNKNOWN_CONTROL, Refusal
from bot.screens.parts import screen
from bot.screens.phrases import sentences
from bot.screens.spelling import normalised
from bot.tournaments import course, limits, news_screens, organiser_screens, screens, zones
from bot.tournaments.model import (
    NO_HISTORY,
    EntrantStatus,
    Format,
    Repeat,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.rulings import Action, Ruling
from bot.tournaments.use_cases import TournamentPlan, may_run
from bot.words import listed, say, say_n, timestamp
from cogs import options
from cogs.base import Cog, on_click, privately, suggesting
from cogs.click import Click
from cogs.options import choices, taking_terms, terms_of

Then = Callable[[Click, str | None], Awaitable[None]]
"""Goes on with a start that needs no time zone, if there is one."""
T = TypeVar("T")
Name = app_commands.Range[str, 1, 100]
_SIGN_UP_PATIENCE = 3


class _Question(NamedTuple):
    typed: str
    then: Then
    zone: str | None = None
    """The zone that was typed with the start, which a series then follows."""


def _with_name_option(command: T) -> T:
    return app_commands.describe(name="Which tournament, if the server has several")(command)


def _with_zone_option(command: T) -> T:
    return app_commands.describe(zone="Your time zone, which I remember")(command)


def _organiser(click: Click) -> Caller:
    roles = tuple(role.id for role in getattr(click.interaction.user, "roles", ()))
    return click.caller._replace(role_ids=roles)


def _named(known: list[tuple[int, str, bool]], typed: str) -> list[tuple[int, str, bool]]:
    """Return those that a text fits best: as a suggestion, a name, or last of all a number."""
    text, number = typed.strip(), limits.number_in(typed)
    with suppress(Refusal):
        text = limits.name_of(typed)
    return (
        [one for one in known if screens.numbered_name(*one[:2]) == text]
        or [one for one in known if one[1] == text]
        or [one for one in known if normalised(one[1]) == normalised(text)]
        or [one for one in known if one[0] == number]
    )


class Tournaments(Cog):
    async def cog_load(self) -> None:
        # A control's id has no room for a whole plan, so it names the command that asked.
        self._questions = TTLCache[tuple[int, int], _Question](1000, DAY, self.core.clock.now)

    async def with_start(
        self, click: Click, typed: str | None, zone: str | None, then: Then
    ) -> None:
        if zone:
            meant = zones.one_of(zones.named(zone), (await click.player()).zone)
            await self.core.scheduling.set_zone(click.caller, meant)
        if typed:
            await self._ask_about(click, click.interaction.id, _Question(typed, then))
        else:
            await then(click, None)

    @on_click("zone")
    async def choose_zone(self, click: Click, number: int, _old: str) -> None:
        await self.core.scheduling.set_zone(click.caller, click.choice)
        await self._ask_about(click, number, self._question(click, number))

    @on_click("start-ok")
    async def confirm_start(self, click: Click, number: int, starts_at: int) -> None:
        question, key = self._question(click, number), (click.user_id, number)
        del self._questions[key]  # So a double tap acts once.
        start = timestamp(starts_at)
        if zone := question.zone:
            start = f"{datetime.fromtimestamp(starts_at, ZoneInfo(zone)):%Y-%m-%d %H:%M} {zone}"
        try:
            await question.then(click, start)
        except Refusal:
            self._questions[key] = question
            raise

    async def _ask_about(self, click: Click, number: int, question: _Question) -> None:
        now = self.core.clock.now()
        try:
            read = await self.core.scheduling.understand(click.caller, question.typed)
        except refusals.TimeZoneNeeded:
            asking = organiser_screens.ask_for_zone(number, now)
        else:
            if read is None:
                await question.then(click, question.typed)
                return
            question = question._replace(zone=read[1] if limits.has_zone(question.typed) else None)
            asking = organiser_screens.understood(number, *read, now, is_own=not question.zone)
        self._questions[click.user_id, number] = question
        await click.show(asking)

    def _question(self, click: Click, number: int) -> _Question:
        if (question := self._questions.get((click.user_id, number))) is None:
            raise Refusal.saying(
                "That is done, or I have restarted since. If need be, type it again."
            )
        return question

    group = app_commands.Group(
        name="tournament",
        description="Run a tournament, or follow one.",
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=False, private_channel=False
        ),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    @group.command()
    @app_commands.rename(format_="format")
    @app_commands.describe(
        name="What it is called",
        format_="How players are paired",
        rounds="For a Swiss. If left out, enough that at most one player wins them all",
        starts="A time such as Friday 20:00, or a delay such as 2h. On your word if left out",
        best_of="For a knockout",
        repeat="Have it come back by itself",
        minutes="How long an arena runs. An hour if left out",
    )
    @app_commands.choices(
        format_=choices("format", Format),
        best_of=choices("best_of", "13"),
        repeat=choices("repeat", Repeat),
    )
    @_with_zone_option
    @taking_terms
    @privately
    async def create(
        self,
        click: Click,
        name: Name,
        format_: str,
        pace: str | None = None,
        rules: str | None = None,
        rounds: app_commands.Range[int, 1, limits.MAX_ROUNDS] | None = None,
        starts: Name | None = None,
        best_of: str = "1",
        repeat: str | None = None,
        minutes: app_commands.Range[int, 1, limits.MAX_ARENA_MINUTES] | None = None,
        zone: Name | None = None,
    ) -> None:
        """Post a sign-up for a new tournament."""
        click.caller.require_server()  # Refuses outside a server.
        server, kind = await click.server(), Format(format_)
        terms = terms_of(server, rules, pace or (Pace.QUICK if kind is Format.ARENA else None))
        again = Repeat(repeat) if repeat else None
        plan = TournamentPlan(name, kind, *terms, rounds, starts, int(best_of), minutes, again)
        await self.core.organising.check(_organiser(click), plan)
        await self.with_start(click, starts, zone, partial(self._create, plan))

    async def _create(self, plan: TournamentPlan, click: Click, starts: str | None) -> None:
        plan, caller = plan._replace(starts=starts), _organiser(click)
        number = (await self.core.organising.create(caller, plan, click.require_usable)).id
        posting = self.services.tournament_messages.redraws.request(number)
        await asyncio.wait([posting], timeout=_SIGN_UP_PATIENCE)
        created, blocked, crowded = await self.core.organising.get(caller, number), None, None
        if created.name_blocked:
            blocked = say(
                "This server’s AutoMod blocked the sign-up, so I try it without its name."
            )
        if not permissions.may_open_thread(self.bot, click.interaction.channel_id or 0):
            crowded = say("I cannot open threads here, so its boards will stand in this channel.")
        done = say("The sign-up is on its way. `/tournament start` starts it at any time.")
        in_utc = created.series and created.series.zone == "UTC" and not (await click.player()).zone
        question = organiser_screens.series_zone(number, self.core.clock.now()) if in_utc else ()
        await click.show(screen(sentences([done, blocked, crowded]), *question))

    @group.command()
    @app_commands.describe(starts="A time such as Friday 20:00, or a delay such as 2h")
    @_with_name_option
    @_with_zone_option
    @privately
    async def edit(
        self,
        click: Click,
        starts: Name | None = None,
        name: Name | None = None,
        zone: Name | None = None,
    ) -> None:
        """Move a tournament's start, or correct the time zone of its series."""
        event, caller = await self._state_for_organiser(click, name), click.caller
        tournament = (course.require_sign_up(event) if starts else event).tournament
        if zone and not starts:
            chosen = zones.one_of(zones.named(zone))
            tournament = await self.core.scheduling.rezone(caller, tournament.id, chosen)
        if starts:
            await self.with_start(click, starts, zone, partial(self._move, tournament.id))
        else:
            now, knows_zone = self.core.clock.now(), bool((await click.player()).zone)
            await click.show(organiser_screens.controls(tournament, now, knows_zone))

    async def _move(self, number: int, click: Click, starts: str | None) -> None:
        moved = await self.core.scheduling.move(click.caller, number, starts or "")
        await click.show(organiser_screens.moved(moved))

    @group.command()
    @_with_name_option
    @privately
    async def start(self, click: Click, name: Name | None = None) -> None:
        """Start a tournament now."""
        await self.start_now(click, (await self._find_tournament(click, name)).id)

    @on_click("start-now")
    async def start_now(self, click: Click, number: int) -> None:
        before = await self.core.organising.get(click.caller, number)
        await self.core.organising.start(click.caller, number)
        rounds, fewer = (await self.core.organising.get(click.caller, number)).rounds or 0, None
        if before.rounds and rounds < before.rounds:
            fewer = say_n(
                "With so few players it has only {n} round.",
                "With so few players it has only {n} rounds.",
                rounds,
            )
        words = sentences([say("The first round is being dealt."), fewer])
        if before.is_arena:
            words = say("The arena is open.")
        await self._done(click, before, words, Ruling(Action.UNDO_START, round=before.rounds or 0))

    @group.command(name="show")
    @_with_name_option
    @privately
    async def show_command(self, click: Click, name: Name | None = None) -> None:
        """Show a tournament's pairings and standings."""
        tournament = await self._find_tournament(click, name)
        caller = click.caller
        if tournament.open and tournament.channel_id is None and may_run(caller, tournament):
            await click.require_usable()
            await self.core.organising.move_here(caller, tournament.id)
        await self.turn_details(click, tournament.id, 0, 0)
        self.services.tournament_messages.force_redraw(tournament.id)

    @group.command()
    @_with_name_option
    @privately
    async def leave(self, click: Click, name: Name | None = None) -> None:
        """Withdraw from a tournament."""
        await self.withdraw(click, (await self._find_tournament(click, name)).id)

    @group.command()
    @app_commands.rename(round_="round")
    @app_commands.describe(
        player="Who wins", round_="An earlier round to correct. This one if left out"
    )
    @_with_name_option
    @privately
    async def award(
        self,
        click: Click,
        player: discord.User,
        name: Name | None = None,
        round_: app_commands.Range[int, 1, limits.MAX_PLAYERS[Format.ROUND_ROBIN]] | None = None,
    ) -> None:
        """Give a player their pairing, or correct a result, after a confirmation."""
        event = await self._state_for_organiser(click, name)
        entrant, pairing = course.contested(event, player.id, round_)
        ruling = Ruling(Action.AWARD, player.id, pairing.round)
        if (pairing.how, pairing.winner) == (Settlement.AWARDED, entrant.seed):
            words = say(
                "They have won their pairing of round {round} already.", round=pairing.round
            )
            await self._done(click, event.tournament, words, ruling.undoing)
        else:
            await self._ask(click, event.tournament, ruling)

    @group.command()
    @app_commands.describe(player="Who is removed")
    @_with_name_option
    @privately
    async def remove(self, click: Click, player: discord.User, name: Name | None = None) -> None:
        """Take a player out of a tournament, or take their title away, after a confirmation."""
        event = await self._state_for_organiser(click, name)
        ruling = Ruling(Action.REMOVE, player.id)
        if (entrant := event.entrant(player.id)) and entrant.presence is EntrantStatus.REMOVED:
            words = say("{player} is out of the tournament.", player=player.mention)
            await self._done(click, event.tournament, words, ruling.undoing)
        else:
            await self._ask(click, event.tournament, ruling)

    @group.command()
    @_with_name_option
    @privately
    async def cancel(self, click: Click, name: Name | None = None) -> None:
        """Cancel a tournament, after a confirmation."""
        await self.ask_to_cancel(click, (await self._find_tournament(click, name)).id)

    @on_click("ask-call-off")
    async def ask_to_cancel(self, click: Click, number: int) -> None:
        tournament = await self.core.organising.managed(click.caller, number)
        course.require_open(TournamentState(tournament))
        await click.show(screens.confirm_cancelling(tournament))

    @create.autocomplete("zone")
    @edit.autocomplete("zone")
    @suggesting
    async def suggest_zone(self, _click: Click, typed: str) -> list[Choice[str]]:
        fitting = zones.suggested(typed)[: options.MOST]
        return [Choice(name=zones.label(zone), value=zone) for zone in fitting]

    @edit.autocomplete("name")
    @start.autocomplete("name")
    @show_command.autocomplete("name")
    @leave.autocomplete("name")
    @award.autocomplete("name")
    @remove.autocomplete("name")
    @cancel.autocomplete("name")
    @suggesting
    async def suggest(self, click: Click, typed: str) -> list[Choice[str]]:
        known = await self.core.director.names_in(click.caller.require_server())
        labels = (screens.numbered_name(number, name) for number, name, _ in known)
        fitting = (label for label in labels if normalised(typed) in normalised(label))
        return [Choice(name=label, value=label) for label in islice(fitting, options.MOST)]

    @on_click("enter", new_message=True)
    async def join(self, click: Click, number: int) -> None:
        tournament = await self.core.organising.get(click.caller, number)
        # Each of their matches would wait for them, and the round with it.
        channel_id = tournament.channel_id
        if channel_id and not permissions.caller_can_see(click.interaction, channel_id):
            raise Refusal.saying("You cannot see the channel where this tournament is played.")
        user_id = click.user_id
        event = await self.core.organising.join(click.caller, number)
        tournament = event.tournament
        late = tournament.round and not tournament.is_arena and not event.pairing_of(user_id)
        entry = say("You are in.")
        if late and course.may_join(event):
            entry = say("You are in, from round {round}.", round=tournament.round + 1)
        promise = say("I will ping you when you are paired.")
        if tournament.checking_in:
            entry = say("You are checked in.")
        elif tournament.has_check_in and tournament.stage is Stage.SIGN_UP:
            entry = sentences([entry, screens.check_in_notice(tournament)])
            promise = say("I will remind you.")
        if not (await self.core.directory.player(user_id)).pings:
            promise = say(
                "Your pings are off, so watch this channel or turn them on in `/preferences`: "
                "a match that you miss is lost."
            )
        await click.show(screens.reply(event, user_id, sentences([entry, promise])))

    @on_click("withdraw-from", new_message=True)
    async def withdraw(self, click: Click, number: int) -> None:
        tournament = (await self.core.organising.leave(click.caller, number)).tournament
        words = [say("You have left the tournament.")]
        if tournament.stage is Stage.RUNNING:
            words.append(say("A match that has begun is still played to its end."))
        await click.tell(sentences(words))

    @on_click("pause", new_message=True)
    async def pause(self, click: Click, number: int) -> None:
        event = await self.core.organising.pause(click.caller, number)
        paused = say("You are paused. Press **Join** to play on.")
        words = sentences([paused, say("A match that has begun is still played to its end.")])
        await click.show(screens.reply(event, click.user_id, words))

    @on_click("seat", new_message=True)
    async def open_match(self, click: Click, number: int) -> None:
        event = await self.core.organising.state(click.caller, number, NO_HISTORY)
        pairing, tournament = event.pairing_of(click.user_id), event.tournament
        if not (pairing and pairing.match_id) or (tournament.is_arena and not pairing.playing):
            next_start = await self.core.director.next_start(tournament)
            why = news_screens.why_no_match(event, click.user_id, next_start)
            await click.show(screens.reply(event, click.user_id, why))
            return
        await click.come_to_match(pairing.match_id, fresh=True)
        self.panels.open(click.interaction, pairing.match_id)

    @on_click("tournament", new_message=True)
    async def open_details(self, click: Click, number: int) -> None:
        await self.turn_details(click, number, 0, 0)
        self.services.tournament_messages.redraws.request(number)  # Its last edit may have failed.

    @on_click("tournament-page")
    async def turn_details(
        self, click: Click, number: int, round_: int, page: int, _tag: str = ""
    ) -> None:
        await self._show_details(click, number, round_, page, click.user_id)

    @on_click("find-entrant")
    async def find_entrant(self, click: Click, number: int) -> None:
        user_id = next(iter(click.picked_ids), click.user_id)
        event = await self.core.organising.state(click.caller, number)
        if (entrant := event.entrant(user_id)) is None or entrant.seed < 0:
            raise refusals.MemberNotEntered()
        line = [line.seed for line in course.lines(event)].index(entrant.seed)
        latest = max((p.round for p in event.pairings if entrant.seed in p.seeds), default=0)
        await self._show_details(click, number, latest, line // screens.PAGE, user_id)

    async def _show_details(
        self, click: Click, number: int, round_: int, page: int, reader: int
    ) -> None:
        event = await self.core.organising.state(click.caller, number)
        round_ = round_ if 0 < round_ <= event.tournament.round else event.tournament.round
        page = min(max(page, 0), screens.pages(event) - 1)
        games = await self.core.director.games(event, round_)
        links = await self.services.tournament_messages.links(
            screens.pairings_on_page(event, round_, page, reader), games
        )
        names = await self.services.tournament_messages.names(event)
        manages = may_run(click.caller, event.tournament)
        await click.show(
            screens.details(event, round_, page, links, manages, reader, games, names),
            screens.at_rest(event.tournament) if event.tournament.open else None,
        )

    @on_click("call-off")
    async def call_off(self, click: Click, number: int) -> None:
        tournament = await self.core.organising.get(click.caller, number)
        await self.core.organising.cancel(click.caller, number)
        words = say("This tournament is cancelled.")
        await self._done(click, tournament, words, Ruling(Action.RESUME))

    @on_click("rule")
    async def rule(
        self, click: Click, number: int, action: Action, user_id: int, round_: int, stamp: int
    ) -> None:
        tournament = await self.core.organising.get(click.caller, number)
        if not 0 <= round_ <= max(limits.MAX_PLAYERS.values()):
            raise Refusal(UNKNOWN_CONTROL)
        ruling = Ruling(action, user_id, round_)
        try:
            _, before, after = await self.core.organising.rule(click.caller, number, ruling, stamp)
        except refusals.RulingChanged as changed:
            await self._ask(click, tournament, ruling, changed.words)
        else:
            words = news_screens.consequences(before, after)
            await self._done(click, tournament, words, ruling.undoing)

    async def _ask(
        self, click: Click, tournament: Tournament, ruling: Ruling, notice: str | None = None
    ) -> None:
        verdict = await self.core.organising.preview(click.caller, tournament.id, ruling)
        await click.show(news_screens.question(verdict, notice))

    async def _done(
        self, click: Click, tournament: Tournament, words: str, undo: Ruling | None
    ) -> None:
        undoing = None
        with suppress(Refusal):  # It can no longer be undone.
            if undo:
                undoing = await self.core.organising.preview(click.caller, tournament.id, undo)
        await click.show(news_screens.done(tournament, words, undoing))

    async def _state_for_organiser(self, click: Click, name: str | None) -> TournamentState:
        caller, number = click.caller, (await self._find_tournament(click, name)).id
        await self.core.organising.managed(caller, number)
        return await self.core.organising.state(caller, number)

    async def _find_tournament(self, click: Click, name: str | None) -> Tournament:
        """Return the named tournament, or else the only open one, or with none open the latest.

        Refuse if several open ones fit, or if none is found.
        """
        known = await self.core.director.names_in(click.caller.require_server())
        named = _named(known, name) if name else known
        found = [number for number, _, is_open in named if is_open] or [n for n, *_ in named[:1]]
        if len(found) > 1:
            raise Refusal.saying(
                "Several tournaments fit: {numbers}. Pick one of the suggestions for `name`.",
                numbers=listed(f"#{number}" for number in found),
            )
        if not found:
            raise refusals.NoSuchTournament()
        return await self.core.organising.get(click.caller, found[0])

    @on_click("manage", new_message=True)
    async def open_controls(self, click: Click, number: int) -> None:
        await self._show_controls(click, await self.core.organising.managed(click.caller, number))

    @on_click("shift")
    async def shift(self, click: Click, number: int, _old: int) -> None:
        changed = await self.core.scheduling.move(click.caller, number, f"<t:{click.choice}>")
        await self._show_controls(click, changed)

    @on_click("terms")
    async def set_terms(self, click: Click, number: int, name: str, _old: str) -> None:
        scheduling, caller = self.core.scheduling, click.caller
        match name, click.choice:
            case "rules", value if value in tuple(Rules):
                changed = await scheduling.set_terms(caller, number, rules=Rules(value))
            case "pace", value if value in tuple(Pace):
                changed = await scheduling.set_terms(caller, number, pace=Pace(value))
            case "repeat", value if value in tuple(Repeat):
                changed = await scheduling.repeat(caller, number, Repeat(value))
            case _:
                raise Refusal(UNKNOWN_CONTROL)
        await self._show_controls(click, changed)

    @on_click("series-time")
    async def move_later_ones(self, click: Click, number: int) -> None:
        await self._show_controls(click, await self.core.scheduling.repeat(click.caller, number))

    @on_click("series-zone")
    async def set_zone(self, click: Click, number: int) -> None:
        caller, zone = click.caller, click.choice
        await self._show_controls(click, await self.core.scheduling.rezone(caller, number, zone))

    @on_click("series-skip")
    async def skip(self, click: Click, number: int, date: int) -> None:
        changed = await self.core.scheduling.skip(click.caller, number, date)
        await self._show_controls(click, changed)

    @on_click("series-unskip")
    async def unskip(self, click: Click, number: int, date: int) -> None:
        changed = await self.core.scheduling.unskip(click.caller, number, date)
        await self._show_controls(click, changed)

    @on_click("series-stop")
    async def stop(self, click: Click, number: int) -> None:
        await self._show_controls(click, await self.core.scheduling.stop(click.caller, number))

    @on_click("series-resume")
    async def resume(self, click: Click, number: int) -> None:
        scheduling, caller = self.core.scheduling, click.caller
        if (await scheduling.latest(caller, number)).channel_id is None:
            await click.require_usable()
        await self._show_controls(click, await scheduling.resume(caller, number))

    @on_click("series", new_message=True)
    async def open_table(self, click: Click, number: int) -> None:
        caller = click.caller
        table = await self.core.scheduling.table(caller, number)
        tournament = await self.core.organising.get(caller, number)
        await click.show(organiser_screens.series_table(tournament, table, caller.user_id))

    async def _show_controls(self, click: Click, tournament: Tournament) -> None:
        """An event that is over leads on to the latest of its series."""
        if not tournament.open:
            tournament = await self.core.scheduling.latest(click.caller, tournament.id)
        now, knows_zone = self.core.clock.now(), bool((await click.player()).zone)
        await click.show(organiser_screens.controls(tournament, now, knows_zone))
