"""/tournament, and the buttons of its living message."""

from functools import partial
from typing import TypeVar

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.delivery import permissions
from bot.delivery.replies import tell
from bot.matches.limits import Refusal
from bot.screens import tournament as screens
from bot.screens.parts import screen
from bot.screens.spelling import folded
from bot.screens.words import sentences
from bot.store.tournament_rows import Event, Format, Stage, Tournament
from bot.tournaments import course, limits
from bot.tournaments.director import NO_SUCH_TOURNAMENT
from bot.words import later, say
from cogs.base import (
    Cog,
    choices,
    guild_of,
    is_admin,
    on_click,
    privately,
    suggesting,
    taking_terms,
    terms_of,
)

T = TypeVar("T")
Name = app_commands.Range[str, 1, 100]


def _naming_one(command: T) -> T:
    return app_commands.describe(name="Which tournament, if the server has several")(command)


def runs(interaction: Interaction, tournament: Tournament) -> bool:
    return is_admin(interaction) or interaction.user.id == tournament.organiser_id


def require_runs(interaction: Interaction, tournament: Tournament) -> Tournament:
    if not runs(interaction, tournament):
        raise Refusal(later("Only its organiser or an admin can do that."))
    return tournament


class Tournaments(Cog):
    group = app_commands.Group(
        name="tournament",
        description="Run a tournament, or follow one.",
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @group.command()
    @app_commands.rename(format_="format")
    @app_commands.describe(
        name="What it is called",
        format_="How players are paired",
        rounds="For a Swiss. Enough for one winner if left out",
        starts="A delay such as 2h or 3 days, or a Discord timestamp. On your word if left out",
        best_of="For a knockout",
    )
    @app_commands.choices(format_=choices("format", Format), best_of=choices("best_of", "13"))
    @taking_terms
    @privately
    async def create(
        self,
        interaction: Interaction,
        name: Name,
        format_: str,
        pace: str | None = None,
        rules: str | None = None,
        rounds: app_commands.Range[int, 1, limits.MAX_ROUNDS] | None = None,
        starts: Name | None = None,
        best_of: str = "1",
    ) -> None:
        """Post a sign-up for a new tournament."""
        server, now = await self.server(interaction), self.services.clock.now()
        roles = [role.id for role in getattr(interaction.user, "roles", ())]
        if not (
            is_admin(interaction) or server.anyone_organises or server.organiser_role_id in roles
        ):
            raise Refusal(
                later(
                    "You may not organise tournaments here. An admin sets who may, in `/settings`."
                )
            )
        if (rounds and format_ != Format.SWISS) or (best_of != "1" and format_ != Format.KNOCKOUT):
            raise Refusal(
                later("Only a Swiss takes a number of rounds, and only a knockout a best of three.")
            )
        if problem := await self.unusable(interaction, server):
            raise Refusal(problem)
        await self.note_locales(interaction)
        rules, pace = terms_of(server, rules, pace)
        new = Tournament(
            id=0,
            guild_id=guild_of(interaction),
            channel_id=interaction.channel_id,
            organiser_id=interaction.user.id,
            name=limits.name_of(name),
            format=Format(format_),
            rules=rules,
            pace=pace,
            changed_at=now,
            starts_at=limits.start_of(starts, now) if starts else None,
            rounds=rounds,
            best_of=int(best_of),
        )
        await self.services.director.create(new)
        threads = permissions.may_open_thread(self.bot, interaction.channel_id or 0)
        crowded = (
            None
            if threads
            else say("I cannot open threads here, so its boards will stand in this channel.")
        )
        done = say("The sign-up is on its way. `/tournament start` starts it at any time.")
        await tell(interaction, sentences([done, crowded]))

    @group.command()
    @_naming_one
    @privately
    async def start(self, interaction: Interaction, name: Name | None = None) -> None:
        """Start a tournament now."""
        await self.services.director.start(
            require_runs(interaction, await self._meant(interaction, name))
        )
        await tell(interaction, say("The first round is being dealt."))

    @group.command(name="show")
    @_naming_one
    @privately
    async def show_command(self, interaction: Interaction, name: Name | None = None) -> None:
        """Show a tournament's pairings and standings."""
        tournament = await self._meant(interaction, name)
        if tournament.open and tournament.channel_id is None and runs(interaction, tournament):
            if problem := await self.unusable(interaction, await self.server(interaction)):
                raise Refusal(problem)
            await self.services.director.rehouse(tournament, interaction.channel_id)
        await self.turn_details(interaction, tournament.id, 0, 0)
        self.services.notices.mend(tournament.id)

    @group.command()
    @_naming_one
    @privately
    async def leave(self, interaction: Interaction, name: Name | None = None) -> None:
        """Withdraw from a tournament."""
        await self.withdraw(interaction, (await self._meant(interaction, name)).id)

    @group.command()
    @app_commands.describe(player="Who wins")
    @_naming_one
    @privately
    async def award(
        self, interaction: Interaction, player: discord.User, name: Name | None = None
    ) -> None:
        """Give a player this round's pairing."""
        tournament = require_runs(interaction, await self._meant(interaction, name))
        await self.services.director.change(tournament, partial(course.awarded, user_id=player.id))
        await tell(interaction, say("{player} wins this round’s pairing.", player=player.mention))

    @group.command()
    @app_commands.describe(player="Who is removed")
    @_naming_one
    @privately
    async def remove(
        self, interaction: Interaction, player: discord.User, name: Name | None = None
    ) -> None:
        """Take a player out of a tournament."""
        tournament = require_runs(interaction, await self._meant(interaction, name))
        await self.services.director.change(tournament, partial(course.removed, user_id=player.id))
        await tell(interaction, say("{player} is out of the tournament.", player=player.mention))

    @group.command()
    @_naming_one
    @privately
    async def cancel(self, interaction: Interaction, name: Name | None = None) -> None:
        """Cancel a tournament, after a confirmation."""
        tournament = require_runs(interaction, await self._meant(interaction, name))
        course.require_open(Event(tournament))
        await self.show(interaction, screens.confirm_cancelling(tournament))

    @start.autocomplete("name")
    @show_command.autocomplete("name")
    @leave.autocomplete("name")
    @award.autocomplete("name")
    @remove.autocomplete("name")
    @cancel.autocomplete("name")
    @suggesting
    async def suggest(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        found = await self.services.director.in_server(guild_of(interaction))
        labels = {one.id: screens.label(one) for one in found}
        return [
            Choice(name=name, value=f"#{n}")
            for n, name in labels.items()
            if folded(typed) in folded(name)
        ]

    @on_click("enter", new_message=True)
    async def join(self, interaction: Interaction, number: int) -> None:
        tournament = await self._numbered(interaction, number)
        # Each of their matches would wait for them, and the round with it.
        channel_id = tournament.channel_id
        if channel_id and not permissions.in_sight(interaction, channel_id):
            raise Refusal(later("You cannot see the channel where this tournament is played."))
        await self.note_locales(interaction)
        await self.services.director.change(
            tournament, partial(course.joined, user_id=interaction.user.id)
        )
        await tell(interaction, say("You are in. I will ping you when you are paired."))

    @on_click("withdraw-from", new_message=True)
    async def withdraw(self, interaction: Interaction, number: int) -> None:
        tournament = await self._numbered(interaction, number)
        await self.services.director.change(
            tournament, partial(course.left, user_id=interaction.user.id)
        )
        finish = (
            say("A match that has begun is still played to its end.")
            if tournament.stage is Stage.RUNNING
            else None
        )
        await tell(interaction, sentences([say("You have left the tournament."), finish]))

    @on_click("seat", new_message=True)
    async def open_match(self, interaction: Interaction, number: int) -> None:
        event = await self.services.director.event(number, guild_of(interaction))
        pairing = event.pairing_of(interaction.user.id)
        if pairing is None or pairing.match_id is None:
            raise Refusal(later("You have no match in this round."))
        await self.sit_down(interaction, pairing.match_id, fresh=True)
        self.panels.open(interaction, pairing.match_id)

    @on_click("tournament", new_message=True)
    async def open_details(self, interaction: Interaction, number: int) -> None:
        await self.turn_details(interaction, number, 0, 0)
        self.services.notices.changed(number)  # In case its last edit was refused.

    @on_click("tournament-page")
    async def turn_details(
        self, interaction: Interaction, number: int, round_: int, page: int, _tag: str = ""
    ) -> None:
        event = await self.services.director.event(number, guild_of(interaction))
        round_ = round_ if 0 < round_ <= event.tournament.round else event.tournament.round
        page = min(max(page, 0), screens.pages(event) - 1)
        links = await self.services.notices.links(screens.shown(event, round_, page))
        await self.show(
            interaction,
            screens.details(
                event, round_, page, links, runs(interaction, event.tournament), interaction.user.id
            ),
        )

    @on_click("call-off")
    async def call_off(self, interaction: Interaction, number: int) -> None:
        tournament = require_runs(interaction, await self._numbered(interaction, number))
        await self.services.director.change(tournament, course.cancelled)
        await self.show(interaction, screen(say("This tournament is cancelled.")))

    async def _numbered(self, interaction: Interaction, number: int) -> Tournament:
        return await self.services.director.tournament(number, guild_of(interaction))

    async def _meant(self, interaction: Interaction, name: str | None) -> Tournament:
        """The one named; else the only open one, or with none open the latest."""
        known = await self.services.director.in_server(guild_of(interaction))
        if name and (number := limits.number_in(name)):
            return await self._numbered(interaction, number)
        named = [one for one in known if not name or folded(one.name) == folded(name.strip())]
        found = [one for one in named if one.open] or named[:1]
        if len(found) > 1:
            raise Refusal(later("Several tournaments are open. Name the one that you mean."))
        if not found:
            raise Refusal(NO_SUCH_TOURNAMENT)
        return found[0]
