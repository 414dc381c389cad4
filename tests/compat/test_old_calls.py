"""A program written against fd80330 still does what it did, by the old names."""

import pytest

from bot.model import match_state, refusals


def test_an_old_name_is_the_new_thing_and_warns():
    with pytest.warns(DeprecationWarning, match="Use bot.model.match_state:MatchState"):
        from bot.store.rows import Table

    assert Table is match_state.MatchState
    with pytest.raises(ImportError):
        from bot.model.match import Chair  # noqa: F401


def test_a_refusal_still_carries_its_words():
    refusal = refusals.MatchOver(7)
    assert str(refusal) == "Match #7 is over. Start another with `/challenge`."
    with pytest.warns(DeprecationWarning):
        assert refusal.args == (str(refusal),)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_the_old_services_play_and_draw_a_match(club):
    from bot.store.rows import Status

    from bot.delivery import sights
    from bot.screens.board import board

    number, services, heard = await club.start(), club.env.bot.services, []
    await club.play_out(number, moves=4)
    services.referee.subscribe(heard.append)
    with club.env._bot_scope():
        (table,) = await services.referee.tables_of(club.first.id, None, Status.RUNNING)
        assert table == await services.referee.table(number, fresh=True)
        assert board(await sights.sight_of(services.directory, table, None)).blocks
        assert sights.mine(table, club.first.id).view.own.hand
        assert len(sights.frames_of(table.game)) == 5
        services.panels.changed(table)
        services.poke(club.guild.id)
        await services.referee.strike_out(number)
    await club.env.settle()
    assert [table.match.status for table in heard] == [Status.CANCELLED]
    assert "an admin ended it" in club.board


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_a_cog_written_against_the_old_base_still_works(club):
    from discord import app_commands

    from bot.screens.parts import screen
    from cogs.base import Cog, privately

    class Extra(Cog):
        @app_commands.command()
        @privately
        async def count(self, interaction):
            (table,), here = await self.candidates(interaction)
            table = await self.sit_down(interaction, table.match.id)
            sight = await self.sight(interaction, table)
            problem = await self.unusable(interaction, await self.server(interaction))
            await self.show(interaction, screen(f"{here} {problem} {sight.view.seat is not None}"))

    await club.start()
    with club.env._bot_scope():
        await club.env.bot.add_cog(Extra(club.env.bot, club.env.bot.services))
        await club.env.bot.tree.sync()
    assert "True None True" in await club.first.slash("count")
