"""Getting to a match and leaving it: /hand, /board, /matches and /resign."""

from collections.abc import Awaitable, Callable

from discord import app_commands

from bot.delivery import permissions
from bot.delivery.permissions import is_here, moving_problem
from bot.delivery.send import LAYOUT
from bot.model import refusals
from bot.model.limits import HOUR
from bot.model.match import Match, Status
from bot.model.match_view import MatchView
from bot.model.refusals import Refusal
from bot.screens import admin, my_matches
from bot.screens.match_display import MatchDisplay
from bot.screens.parts import screen
from bot.screens.phrases import sentences
from bot.words import say
from cogs.base import Cog, on_click, privately
from cogs.click import Click
from cogs.learning import show_step
from cogs.panel import Panel

_LINKS = 5
_LESSON_RESUMES_FOR = HOUR
"""For so long after its last step, `/hand` brings a lesson back. `/learn` always does."""
_RECENT_RESULTS = 3


class MyMatches(Cog):
    @app_commands.command()
    @privately
    async def hand(self, click: Click) -> None:
        """Open your private panel, with your cards and controls."""
        caller = click.caller
        step = await self.core.practice.lesson_under_way(caller, _LESSON_RESUMES_FOR)
        if step and not await self.core.views.of_caller(caller, Status.RUNNING):
            await show_step(click, step)
            return
        await self._for_my_match(click, "hand", self.open_hand)

    @app_commands.command()
    @privately
    async def board(self, click: Click) -> None:
        """Bring your match's board to the bottom of this channel, or find one to watch."""
        guild_id = click.server_id

        def belongs(match: Match) -> bool:
            """Return whether a board may come here. Another server's may if it is stuck there."""
            stranded = match.shared and (match.channel_id is None or match.held_at is not None)
            return stranded or guild_id in (None, match.place.guild_id)

        running = await self.core.views.of_caller(click.caller, Status.RUNNING)
        if guild_id and not any(belongs(seen.match) for seen in running):
            await self._link_boards(click)
            return
        await self._for_my_match(click, "board", self.bring_board, belongs)

    @app_commands.command()
    @privately
    async def resign(self, click: Click) -> None:
        """Give up a match, after a confirmation."""
        panel = self.bot.get_cog("Panel")
        assert isinstance(panel, Panel)
        await self._for_my_match(click, "resign", panel.ask_to_resign)

    @app_commands.command()
    @privately
    async def matches(self, click: Click) -> None:
        """List your running matches and waiting challenges."""
        await list_matches(click)

    @on_click("matches")
    async def refresh_matches(self, click: Click) -> None:
        await list_matches(click)

    @on_click("hand", new_message=None)
    async def press_my_hand(self, click: Click, match_id: int) -> None:
        """Open the panel. A board that no token can edit, as after a restart, takes this one."""
        message = click.message
        on_board = message and message.flags & LAYOUT and not click.in_private
        needed = message and not self.services.boards.places.can_edit(match_id, message.id)
        await click.acknowledge(new_message=not (on_board and needed))
        await self.open_hand(click, match_id)

    async def open_hand(self, click: Click, match_id: int) -> None:
        await click.come_to_match(match_id, fresh=True)
        self.panels.open(click.interaction, match_id)

    @on_click("board", new_message=True)
    async def bring_board(self, click: Click, match_id: int) -> None:
        await click.find_match(match_id)
        match = (await self.core.play.running(click.caller, match_id)).match
        here, server = click.interaction, await click.server()
        channel_id = match.channel_id if is_here(here, match) else here.channel_id
        if channel_id != match.channel_id and (why := await moving_problem(here, match, server)):
            raise Refusal(why)
        self.core.referee.presence.touch(match_id, click.user_id)
        done = say("The board is now at the bottom of {channel}.", channel=f"<#{channel_id}>")
        if (guild_id := click.server_id) is None:
            # A token can post only after its answer.
            await click.tell(say("Here comes the board."))
        if not await self.services.boards.repost_board(match, channel_id or 0, server.guild_id):
            lacking = permissions.missing_for_board(click.interaction)
            cause = admin.missing_permissions(lacking, channel_id or 0) if lacking else ""
            refused = say("Discord would not let me post the board. `/hand` still works.")
            raise Refusal(sentences([refused, cause]))
        if guild_id:
            await click.tell(done)

    @on_click("scoring", new_message=True)
    async def scoring(self, click: Click, match_id: int, number: int) -> None:
        await click.find_match(match_id)
        seen = await self.core.views.for_caller(click.caller, match_id)
        if seen.game is None or not 0 < number <= len(seen.game.scorings):
            raise Refusal.saying("Match #{match} has no such scoring to show.", match=match_id)
        self.core.referee.presence.touch(match_id, click.user_id)
        scoring = MatchDisplay(seen).scoring(seen.game.scorings[number - 1])
        await click.show(screen(*scoring))

    @on_click("dismiss")
    async def dismiss(self, click: Click) -> None:
        await click.show(screen(say("Nothing was changed.")))

    async def _link_boards(self, click: Click) -> None:
        running = await self.core.results.running(click.caller)
        here = [match for match in running if is_here(click.interaction, match)][:_LINKS]
        links = [
            (match, link) for match in here if (link := await self.services.boards.link(match))
        ]
        if not links:
            raise Refusal.saying(
                "No match is running in this channel. Start one with `/challenge`."
            )
        await click.tell(my_matches.boards_here(links))

    async def _for_my_match(
        self,
        click: Click,
        verb: str,
        act: Callable[[Click, int], Awaitable[None]],
        fits: Callable[[Match], bool] = lambda _match: True,
    ) -> None:
        views, _ = await candidates(click, fits)
        if len(views) == 1:
            await act(click, views[0].match.id)
            return
        choices = [my_matches.choice(verb, seen.match.id) for seen in views]
        await click.show(
            my_matches.which_match(say("Which match?"), views, choices), my_matches.at_rest()
        )


async def candidates(
    click: Click, fits: Callable[[Match], bool] = lambda _match: True
) -> tuple[list[MatchView], bool]:
    """Return the caller's running matches here, or else those elsewhere, and whether here."""
    caller = click.caller
    running = [s for s in await click.core.views.of_caller(caller, Status.RUNNING) if fits(s.match)]
    if not running:
        raise refusals.NoMatchRunningInServer() if caller.server_id else refusals.NoMatchRunning()
    here = [seen for seen in running if is_here(click.interaction, seen.match)]
    return here or running, bool(here)


async def list_matches(click: Click, notice: str | None = None) -> None:
    core, caller = click.core, click.caller
    user_id, guild_id = caller.user_id, caller.server_id
    cancelled = await core.archive.cancelled_lately(guild_id, user_id)
    searching = await core.searching.status(user_id)
    shown = my_matches.listing(
        user_id,
        await core.views.of_caller(caller, Status.RUNNING),
        [seen.match for seen in await core.views.of_caller(caller, Status.WAITING)],
        await core.archive.latest_of(guild_id, user_id, _RECENT_RESULTS),
        notice,
        await core.views.all_masked(cancelled[-_RECENT_RESULTS:], user_id),
        searching.search if searching else None,
    )
    await click.show(shown, my_matches.at_rest())
