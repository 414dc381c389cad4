"""A tournament's labels, bracket and podium, and the daily puzzle's table."""

import json

import pytest

from bot.model.limits import DAY
from tests.support.events import award, begun, bulletins, crowd, pairs, play, signed_up
from tests.support.exercises import solve
from tests.support.table import with_table


async def test_a_board_names_its_round_and_the_score_of_a_best_of_three(club):
    members = crowd(club, 2)
    await begun(club, members, "knockout", best_of="3")
    first = club.board
    assert "**The final · Tournament 1**" in first and "**0–0**" in first
    ((number, starter, other),) = await pairs(club, members)
    await play(club, number, starter, other, loser=members[1])
    score = f"Best of three: {members[0].mention} **1–0** {members[1].mention}"
    assert score in first and score in club.board and club.board.id != first.id


async def test_a_winner_moves_on_at_once_and_a_loser_hears_of_the_next_event(club):
    living = await begun(club, members := crowd(club, 4), "knockout")
    await signed_up(club, [], name="Next", starts="3 days")
    assert "Semi-final: player 1 against player 4, player 2 against player 3" in living.alt
    number, *two = (await pairs(club, members))[0]
    await play(club, number, *two, loser=members[3])
    assert "The final: player 1 against ?" in living.alt
    (told,) = bulletins(club, members[3])
    assert f"{members[3].mention} is out." in told and "next event here" in told
    assert not bulletins(club, members[0])
    await award(club, members[1], name="#1")
    why = await members[3].click(living, "My match")
    assert "you lost in round 1" in why and "next event here" in why


async def test_one_message_announces_the_podium_with_a_picture(club):
    await begun(club, [club.join("Zoë <b>"), winner := club.join("𝓐𝓷𝓷 🌸")], "knockout")  # noqa: RUF001
    await award(club, winner)
    (podium,) = (seen for seen in bulletins(club) if "**Champion**" in seen)
    (picture,) = podium.stored.attachments
    assert winner.id in podium.notified and picture["filename"] == "podium.png"


@pytest.mark.slow
async def test_anyone_is_found_by_name_in_a_bracket_of_128(club):
    living = await begun(club, members := crowd(club, 128), "knockout")
    page = await members[99].click(living, "All results")
    assert "player 29 against player 100" in page.alt
    assert f"{members[28].mention} (29) against {members[99].mention} (100)" in page
    await members[99].use(page, "find-entrant", [str(members[126].id)])
    assert "player 2 against player 127" in page.alt and "page 13 of 13" in page
    assert "not in this" in await members[99].use(page, "find-entrant", [str(club.admin.id)])


@pytest.mark.slow
async def test_the_last_round_links_to_its_tables(club):
    club.settings = with_table(club.settings)
    await club.restart()
    living = await begun(club, members := crowd(club, 4), "knockout")
    assert living.link is None
    for member in members[:2]:
        await award(club, member)
    assert living.link == club.board.link and "Watch #3" in living.buttons


@pytest.mark.slow
async def test_solvers_and_streaks_are_listed_with_no_move_and_anyone_can_stay_off(club):
    for solvers in ([club.first], [club.first, club.second]):
        await club.wait(DAY)
        for member in solvers:
            await solve(member, page := await member.slash("puzzle"))
    table = await club.second.click(page, "Solvers")
    rows = [line for line in table.text.splitlines() if "<@" in line]
    assert rows == [
        f"**1.** {club.first.mention} **2 days** · today in 1 try",
        f"**2.** {club.second.mention} **1 day** · today in 1 try",
    ]
    elsewhere = club.abroad()
    assert "<@" not in await elsewhere.first.press(
        await elsewhere.first.slash("help"), "hk:solvers"
    )

    await club.second.click(table, "Keep me off this table")
    await club.wait(DAY)
    await solve(club.second, page := await club.second.slash("puzzle"))
    table = await club.second.click(page, "Solvers")
    assert club.second.mention not in table and f"{club.first.mention} **2 days**" in table
    privacy = await club.first.slash("privacy")
    export = (await club.first.use(privacy, "export")).files["hanamikoji-preferences.json"]
    assert json.loads(export)["solver_in"] == [str(club.guild.id)]
    await club.first.press(privacy, "hk:erase-yes:here")
    await club.second.click(table, "Put me on this table")
    assert f"**1.** {club.second.mention} **2 days**" in table and club.first.mention not in table
    await club.wait(2 * DAY)
    assert "Nobody here has a streak" in await club.second.click(page, "Solvers")
