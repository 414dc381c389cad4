"""The club message: how it is posted, what it shows, and its buttons."""

import discord
import pytest

from bot.demo.installs import join_with_system_channel
from bot.model.limits import DAY
from bot.model.match import Status

SEES = discord.PermissionOverwrite(view_channel=True)
WAYS_IN = ["Play someone", "Play the computer", "Learn", "Today’s puzzle"]


def posted(club):
    return [seen for seen in club.public if list(seen.buttons) == WAYS_IN]


async def join(club):
    join_with_system_channel(club.env, club.channel)
    await club.env.settle()


async def test_the_bot_greets_a_server_once_and_pings_nobody(club):
    await join(club)
    await club.restart()
    await join(club)
    (greeting,) = posted(club)
    assert not greeting.notified and list((await club.first.slash("help")).buttons) == WAYS_IN


async def test_it_says_nothing_where_it_may_not_post(club):
    await club.deny("send_messages")
    await join(club)
    assert not club.public


async def test_its_buttons_work_after_a_restart_and_a_month(club):
    await join(club)
    await club.restart(down_for=30 * DAY)
    (message,) = posted(club)
    assert "step 1 of 9" in await club.first.click(message, "Learn")
    assert "The puzzle of" in await club.second.click(message, "Today’s puzzle")
    for member in (club.first, club.second):
        await member.click(message, "Play someone")
    assert await club.status(1) is Status.RUNNING
    await club.onlooker.click(message, "Play the computer")
    await club.onlooker.tap(club.onlooker.panel, next(iter(club.onlooker.panel.cards)))
    await club.onlooker.click(club.onlooker.panel, "Keep as Secret")
    match, game, _ = await club.table(2)
    assert match.level == "easy" and game.ply


async def test_it_shows_who_waits_and_the_next_event_but_nothing_hidden(club):
    await club.admin.click(await club.admin.slash("settings"), "Post the club message")
    (message,) = posted(club)
    search = await club.first.click(message, "Play someone")
    challenge = await club.second.slash("challenge", pace="live")
    hidden = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    staff = club.guild.create_text_channel(
        "staff", overwrites=hidden | {club.admin.actor: SEES, club.computer: SEES}
    )
    assert "Withdraw" in (await club.admin.slash("challenge", staff)).buttons
    await club.abroad().join("Far").slash("find", pace="quick")
    await club.admin.slash("tournament create", name="@everyone Cup", format="swiss", starts="2h")
    await club.wait(31)
    (message,) = posted(club)
    assert f"<@{club.first.id}> and <@{club.second.id}>\n" in message and not message.notified
    assert "**Next event:**" in message and "Cup" in message and "@everyone" not in message

    await club.first.click(search, "Cancel search")
    await club.second.click(challenge, "Withdraw")
    await club.restart()
    await club.wait(31)
    assert "Waiting" not in posted(club)[0]


async def test_a_newer_one_takes_over_and_the_older_cannot_go_stale(club):
    await club.first.slash("find")
    for _ in range(2):
        await club.admin.click(await club.admin.slash("settings"), "Post the club message")
    assert ["Waiting" in message for message in posted(club)] == [False, True]


@pytest.mark.parametrize("gone", [False, True])
async def test_it_is_edited_at_most_twice_a_minute(club, gone):
    await join(club)
    (message,) = posted(club)
    if gone:
        club.env.backend.delete_message(club.channel.id, message.id)
    before = len(club.env.http_requests)
    for _ in range(6):
        search = await club.first.slash("find")
        await club.wait(9)
        await club.first.click(search, "Cancel search")
    calls = club.env.http_requests[before:]
    assert sum(str(message.id) in call.path for call in calls) <= 2 - gone
    assert len(posted(club)) == 1 - gone
