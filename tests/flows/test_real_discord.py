"""What Discord's documentation says, and the simulator would otherwise let pass."""

from contextlib import asynccontextmanager

import discord
import pytest
from discord.http import Route
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle

from benchmarks.rig import limits, payloads
from benchmarks.rig.standin import StandIn
from bot.client import create_bot
from bot.delivery import channels
from bot.delivery.faults import Fault, Throttled, fault_of
from bot.delivery.permissions import invite_link
from bot.delivery.registration import sync_if_changed
from bot.host.connection_checks import findings
from bot.host.running import Unreachable, explaining_connection_errors
from bot.model.limits import HOUR
from bot.runtime.settings import Settings, SettingsError
from bot.screens.parts import screen
from tests.support.samples import DECK


async def test_in_a_private_thread_the_bot_asks_to_be_added(club):
    thread = await club.thread(private=True)
    assert "Mention me here" in await club.first.slash("challenge", thread, opponent=club.second)
    club.env.backend.add_thread_member(thread.id, club.env.backend.bot_user.id)
    await club.start(where=thread)
    await club.wait(61)
    assert club.board.stored.channel_id == club.alerts[0].stored.channel_id == thread.id


async def test_where_only_the_commands_are_installed_the_reply_is_the_invite_link(club):
    club.env.bot._connection._remove_guild(club.env.bot.get_guild(club.guild.id))
    reply = await club.first.slash("challenge")
    assert reply.private and invite_link(club.env.backend.application_id) in reply


async def test_a_voice_channels_chat_needs_connect(club):
    made = club.env.backend.create_channel(club.guild.id, "voice", type=2)
    voice = ChannelHandle(club.env, club.guild, made)
    await club.deny("connect", channel=voice)
    assert "**Connect**" in await club.first.slash("challenge", voice)


async def test_a_silent_board_leaves_no_badge_for_a_player_without_pings(club, requests):
    await club.first.select(await club.first.slash("preferences"), ["off"], menu=1)
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    await club.start(deck=DECK)
    await club.second.slash("board")
    allowed = {
        int(user)
        for request in requests
        if request.path.startswith("/channels") and "allowed_mentions" in (request.json or {})
        for user in request.json["allowed_mentions"]["users"]
    }
    assert allowed == {club.second.id}


async def test_a_test_of_the_channel_tries_everything_and_leaves_nothing(club):
    # Discord lets a thread's creator archive it; the simulator wants Manage Channels for that.
    allowed = discord.Permissions(manage_channels=True, manage_threads=True).value
    club.env.backend.set_overwrite(club.channel.id, Overwrite(club.computer.id, 1, allowed))
    report = await club.admin.click(await club.admin.slash("settings"), "Test this channel")
    assert "All is well" in report and report.text.count(": done, ") == 20
    assert not [seen for seen in club.admin.messages if "A test of" in seen]
    (thread,) = club.channel.threads
    assert club.env.backend.channels[thread.id].thread_metadata.archived
    assert "**Manage Server**" in await club.first.press(report, "hk:test-channel")


async def test_a_test_of_the_channel_reports_what_was_refused(club):
    await club.deny("attach_files")
    report = await club.admin.click(await club.admin.slash("settings"), "Test this channel")
    assert "I lack **Attach Files**" in report and "Send a ping: done" in report
    assert "Send a board: **refused** (HTTP 403, code 50013)" in report


@asynccontextmanager
async def on_the_rig(monkeypatch):
    """The library's own HTTP client, with its rate limits, against the stand-in."""
    async with StandIn(1, 0).serving() as stand_in:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{stand_in.port}/api")
        bot = create_bot(Settings())
        try:
            yield stand_in, bot
        finally:
            await bot.close()


async def test_a_channel_gets_all_the_threads_that_its_limit_allows(monkeypatch):
    monkeypatch.setattr(limits, "THREADS", 5)
    async with on_the_rig(monkeypatch) as (_, bot):
        await bot.login(payloads.TOKEN)
        assert len({await bot.services.channels.open_thread(1, "a") for _ in range(4)}) == 4
        monkeypatch.setattr(channels, "PATIENCE", 0.2)
        with pytest.raises(Throttled):
            for _ in range(2):
                await bot.services.channels.open_thread(1, "a")


async def test_an_old_message_that_may_not_be_edited_for_a_while_is_posted_anew(monkeypatch):
    monkeypatch.setattr(channels, "PATIENCE", 0.2)
    async with on_the_rig(monkeypatch) as (stand_in, bot):
        await bot.login(payloads.TOKEN)
        stand_in.refusing["PATCH", "channels"], stand_in.retry_after = (429, 30046), HOUR
        with pytest.raises(Throttled) as caught:
            await bot.services.channels.edit(1, 2, 3, screen("board"))
        assert fault_of(caught.value) is Fault.POST_ANEW


async def test_the_sync_keeps_an_activitys_entry_point(monkeypatch):
    async with on_the_rig(monkeypatch) as (stand_in, bot):
        launch = {"id": "7", "name": "launch", "description": "Launch", "type": 4, "handler": 2}
        stand_in._stored["commands"] = [launch]
        await bot.login(payloads.TOKEN)
        assert {"launch", "hand"} <= {command["name"] for command in stand_in._stored["commands"]}
        stand_in.refusing["PUT", "applications"] = 400, 0
        await sync_if_changed(bot)


async def test_a_refused_sync_names_its_cause(monkeypatch):
    async with on_the_rig(monkeypatch) as (stand_in, bot):
        stand_in.refusing["PUT", "applications"] = 400, 30034
        with (
            pytest.raises(Unreachable, match=r"refused the slash.*200 new commands"),
            explaining_connection_errors(),
        ):
            await bot.login(payloads.TOKEN)


async def test_the_doctor_checks_the_activitys_flag_redirect_and_secret(monkeypatch):
    own = {"discord_token": payloads.TOKEN, "public_url": "https://table.example.com"}

    async def activity(secret):
        found = await findings(Settings(discord_client_secret=secret, **own), payloads.TOKEN)
        return next(finding for finding in found if finding.subject == "Activity")

    async with on_the_rig(monkeypatch) as (stand_in, _):
        words = (await activity("wrong")).words
        assert all(step in words for step in ("turn on Activities", "a redirect", "SECRET again"))
        stand_in.application |= {"flags": 1 << 17, "redirect_uris": ["https://127.0.0.1"]}
        assert (await activity(payloads.CLIENT_SECRET)).sound


async def test_the_doctor_asks_discord_and_changes_nothing(monkeypatch):
    async def unsound():
        found = await findings(Settings(), payloads.TOKEN)
        return {finding.subject: finding.words for finding in found if not finding.sound}

    def installing(scopes, permissions):
        wanted = {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}
        return {"integration_types_config": {"0": wanted}}

    async with on_the_rig(monkeypatch) as (stand_in, bot):
        stand_in.application |= installing(["applications.commands"], 0)
        stand_in.application["interactions_endpoint_url"] = "https://example.org"
        for _ in range(2):
            found = await unsound()
            assert list(found) == ["Application", "Installation", "Commands", "Emojis"]
        assert "add the scope bot, View Channel" in found["Installation"]
        await bot.login(payloads.TOKEN)
        everything = discord.Permissions.all_channel().value
        stand_in.application = payloads.application() | installing(["bot"], everything)
        assert await unsound() == {}
        with (
            pytest.raises(SettingsError, match="rejected DISCORD_TOKEN"),
            explaining_connection_errors(),
        ):
            await findings(Settings(), "wrong")
