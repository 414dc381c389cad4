"""Getting to a match and leaving it: /hand, /board, /matches and /resign."""

from collections.abc import Awaitable, Callable

from discord import Interaction, app_commands

from bot.delivery import permissions
from bot.delivery.interactions import acknowledge, caller_of, clicked_privately, server_of
from bot.delivery.permissions import is_here, moving_problem
from bot.delivery.replies import tell
from bot.model import refusals
from bot.model.limits import HOUR
from bot.model.match import NO_SERVER, Match, Status
from bot.model.match_view import MatchView
from bot.model.refusals import Refusal
from bot.screens import admin, my_matches
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import Button, Screen, control, screen
from bot.screens.phrases import sentences
from bot.words import lazy_text, say, say_as
from cogs.base import Cog, on_click, privately
from cogs.learning import show_step

_LINKS = 5
_LESSON_RESUMES_FOR = HOUR
"""For so long after its last step, `/hand` brings a lesson back. `/learn` always does."""


class MyMatches(Cog):
    @app_commands.command()
    @privately
    async def hand(self, interaction: Interaction) -> None:
        """Open your private panel, with your cards and controls."""
        caller = caller_of(interaction)
        step = await self.core.practice.lesson_under_way(caller, _LESSON_RESUMES_FOR)
        if step and not await self.core.views.of_caller(caller, Status.RUNNING):
            await show_step(self, interaction, step)
            return
        await self._for_my_match(interaction, "hand", my_matches.open_label, self.open_hand)

    @app_commands.command()
    @privately
    async def board(self, interaction: Interaction) -> None:
        """Bring your match's board to the bottom of this channel, or find one to watch."""
        guild_id = server_of(interaction)

        def belongs(match: Match) -> bool:
            """Return whether a board may come here. Another server's may if it is stuck there."""
            stranded = match.shared and (match.channel_id is None or match.held_at is not None)
            return stranded or guild_id in (None, match.place.guild_id)

        running = await self.core.views.of_caller(caller_of(interaction), Status.RUNNING)
        if guild_id and not any(belongs(seen.match) for seen in running):
            await self._link_boards(interaction)
            return
        await self._for_my_match(
            interaction,
            "board",
            lambda n: say_as("button", "Bring #{match}", match=n),
            self.bring_board,
            belongs,
        )

    @app_commands.command()
    @privately
    async def resign(self, interaction: Interaction) -> None:
        """Give up a match, after a confirmation."""
        await self._for_my_match(
            interaction,
            "resign",
            lambda n: say_as("button", "Resign #{match}", match=n),
            self.ask_to_resign,
        )

    @app_commands.command()
    @privately
    async def matches(self, interaction: Interaction) -> None:
        """List your running matches and waiting challenges."""
        await list_matches(self, interaction)

    @on_click("matches")
    async def refresh_matches(self, interaction: Interaction) -> None:
        await list_matches(self, interaction)

    @on_click("hand", new_message=None)
    async def press_my_hand(self, interaction: Interaction, match_id: int) -> None:
        """Open the panel. A board that no token can edit, as after a restart, takes this one."""
        message = interaction.message
        on_board = message and message.flags.components_v2 and not clicked_privately(interaction)
        needed = message and not self.services.boards.has_token_for(match_id, message.id)
        await acknowledge(interaction, new_message=not (on_board and needed))
        await self.open_hand(interaction, match_id)

    async def open_hand(self, interaction: Interaction, match_id: int) -> None:
        await self.come_to_match(interaction, match_id, fresh=True)
        self.panels.open(interaction, match_id)

    @on_click("board", new_message=True)
    async def bring_board(self, interaction: Interaction, match_id: int) -> None:
        await self.find_match(interaction, match_id)
        match = (await self.core.play.running(caller_of(interaction), match_id)).match
        channel_id = match.channel_id if is_here(interaction, match) else interaction.channel_id
        if channel_id != match.channel_id and (
            problem := await moving_problem(interaction, match, await self.server(interaction))
        ):
            raise Refusal(problem)
        self.core.referee.presence.touch(match_id, interaction.user.id)
        done = say("The board is now at the bottom of {channel}.", channel=f"<#{channel_id}>")
        if (guild_id := server_of(interaction)) is None:
            # A token can post only after its answer.
            await tell(interaction, say("Here comes the board."))
        if not await self.services.boards.repost_board(
            match, channel_id or 0, guild_id or NO_SERVER
        ):
            lacking = permissions.missing_for_board(interaction)
            cause = admin.missing_permissions(lacking, channel_id or 0) if lacking else ""
            refused = say("Discord would not let me post the board. `/hand` still works.")
            raise Refusal(sentences([refused, cause]))
        if guild_id:
            await tell(interaction, done)

    @on_click("resign", new_message=None)
    async def resign_clicked(self, interaction: Interaction, match_id: int) -> None:
        """Ask in the clicked message's place, so that nothing stale stays behind it."""
        await acknowledge(interaction, new_message=not clicked_privately(interaction))
        await self.ask_to_resign(interaction, match_id)

    async def ask_to_resign(self, interaction: Interaction, match_id: int) -> None:
        await self.come_to_match(interaction, match_id)
        play, caller = self.core.play, caller_of(interaction)
        mine = await play.running(caller, match_id)
        cost = await play.cost_of_resigning(caller, match_id)
        question = my_matches.confirm_resignation(mine, *cost)
        await self.show(interaction, question, my_matches.at_rest())

    @on_click("resign-yes")
    async def really_resign(
        self, interaction: Interaction, match_id: int, as_loss: int, stamp: int | None = None
    ) -> None:
        await self.find_match(interaction, match_id)
        try:
            status = await self.core.play.resign(
                caller_of(interaction), match_id, bool(as_loss), stamp
            )
        except refusals.PromiseBroken:
            await self.ask_to_resign(interaction, match_id)
            return
        done = say("You cancelled match #{match}.", match=match_id)
        if status is Status.FINISHED:
            done = say("You resigned match #{match}.", match=match_id)
        await self.show(interaction, screen(done))

    @on_click("scoring", new_message=True)
    async def scoring(self, interaction: Interaction, match_id: int, number: int) -> None:
        await self.find_match(interaction, match_id)
        seen = await self.core.views.for_caller(caller_of(interaction), match_id)
        if seen.game is None or not 0 < number <= len(seen.game.scorings):
            raise Refusal(lazy_text("Match #{match} has no such scoring to show.", match=match_id))
        self.core.referee.presence.touch(match_id, interaction.user.id)
        scoring = MatchDisplay.of(seen).scoring(seen.game.scorings[number - 1])
        await self.show(interaction, screen(*scoring))

    @on_click("dismiss")
    async def dismiss(self, interaction: Interaction) -> None:
        await self.show(interaction, screen(say("Nothing was changed.")))

    async def _link_boards(self, interaction: Interaction) -> None:
        running = await self.core.results.running(caller_of(interaction))
        here = [match for match in running if is_here(interaction, match)][:_LINKS]
        links = [
            (match, link) for match in here if (link := await self.services.boards.link(match))
        ]
        if not links:
            raise Refusal(
                lazy_text("No match is running in this channel. Start one with `/challenge`.")
            )
        await tell(interaction, my_matches.boards_here(links))

    async def _for_my_match(
        self,
        interaction: Interaction,
        verb: str,
        label: Callable[[int], str],
        act: Callable[[Interaction, int], Awaitable[None]],
        fits: Callable[[Match], bool] = lambda _match: True,
    ) -> None:
        views, _ = await candidates(self, interaction, fits)
        if len(views) == 1:
            await act(interaction, views[0].match.id)
            return
        choices = [Button(label(m.match.id), control(verb, m.match.id)) for m in views]
        await self.show(
            interaction,
            my_matches.which_match(say("Which match?"), views, choices),
            my_matches.at_rest(),
        )


_RECENT_RESULTS = 3


async def candidates(
    cog: Cog, interaction: Interaction, fits: Callable[[Match], bool] = lambda _match: True
) -> tuple[list[MatchView], bool]:
    """Return the caller's running matches here, or else those elsewhere, and whether here."""
    caller = caller_of(interaction)
    running = [s for s in await cog.core.views.of_caller(caller, Status.RUNNING) if fits(s.match)]
    if not running:
        raise refusals.NoMatchRunningInServer() if caller.server_id else refusals.NoMatchRunning()
    here = [seen for seen in running if is_here(interaction, seen.match)]
    return here or running, bool(here)


async def list_matches(cog: Cog, interaction: Interaction, notice: str | None = None) -> None:
    await cog.show(interaction, await listing(cog, interaction, notice), my_matches.at_rest())


async def listing(cog: Cog, interaction: Interaction, notice: str | None = None) -> Screen:
    core, caller = cog.core, caller_of(interaction)
    user_id, guild_id = caller.user_id, caller.server_id
    cancelled = await core.archive.cancelled_lately(guild_id, user_id)
    searching = await core.finder.status(user_id)
    return my_matches.listing(
        user_id,
        await core.views.of_caller(caller, Status.RUNNING),
        [seen.match for seen in await core.views.of_caller(caller, Status.WAITING)],
        await core.archive.latest_of(guild_id, user_id, _RECENT_RESULTS),
        notice,
        await core.views.all_masked(cancelled[-_RECENT_RESULTS:], user_id),
        searching.search if searching else None,
    )
