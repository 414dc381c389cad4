"""Typed times, reminders, check-in and series, through commands and clicks."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import discord
import pytest

from bot.model.limits import DAY, HOUR, MINUTE
from bot.tournaments.model import Stage
from tests.support.events import award, bulletins, crowd, event, sheets, signed_up


def sign_ups(club):
    return [seen for seen in club.public if seen.text.startswith("### Cup")]


async def start_of(club, number=1):
    return (await event(club, number)).tournament.starts_at


async def wait_until(club, time):
    await club.wait(time - club.env.now().timestamp())


async def weekly(club, members=(), **options):
    options = {"starts": "1 day", "repeat": "weekly", "zone": "UTC"} | options
    return await signed_up(club, members, **options)


def allow_events(club):
    backend = club.env.backend
    (role,) = (role for role in backend.guilds[club.guild.id].roles.values() if role.managed)
    granted = role.permissions | discord.Permissions(create_events=True).value
    backend.edit_role(club.guild.id, role.id, {"permissions": granted})
    return backend.guilds[club.guild.id].scheduled_events


async def test_a_time_of_day_asks_for_a_zone_once_and_is_shown_before_anything_is_posted(club):
    options = {"name": "Cup", "format": "swiss", "starts": "Friday 20:00"}
    question = await club.admin.slash("tournament create", **options)
    assert "need your time zone" in question
    await club.admin.select(question, ["Asia/Tokyo"])
    assert "**Friday, " in question and " 20:00** (Tokyo)" in question and not club.public
    await club.wait(16 * MINUTE)
    yes = question.buttons["Yes, that time"]["custom_id"]
    for _ in range(2):
        club.admin.send_click(question, yes)
    await club.env.settle()
    local = datetime.fromtimestamp(await start_of(club), ZoneInfo("Asia/Tokyo"))
    assert len(club.public) == 1 and f"{local:%a %H:%M}" == "Fri 20:00"

    await club.restart()
    again = await club.admin.slash("tournament edit", starts="tomorrow 9pm")
    assert " 21:00** (Tokyo)" in again
    await club.restart()
    assert "type it again" in await club.admin.click(again, "Yes, that time")
    export = await club.admin.use(await club.admin.slash("privacy"), "export")
    assert json.loads(export.files["hanamikoji-preferences.json"])["zone"] == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"repeat": "daily"}, "needs a time"),
        ({"minutes": 30}, "Only an arena"),
        ({"format": "arena", "pace": "relaxed"}, "quick or the live"),
        ({"starts": "20:00", "zone": "Atlantis"}, "do not know that time zone"),
        ({"starts": "Friday 8"}, "morning or the evening"),
    ],
)
async def test_a_plan_that_makes_no_sense_is_refused_for_its_cause(club, options, words):
    options = {"name": "Cup", "format": "swiss"} | options
    assert words in await club.admin.slash("tournament create", **options) and not club.public


async def test_only_those_who_check_in_are_paired_and_the_rest_can_join_late(club):
    *there, away = members = crowd(club, 4)
    living = await signed_up(club, members, starts="2h", rounds=3)
    await club.wait(105 * MINUTE + 1)
    (reminder,) = bulletins(club)
    assert sorted(reminder.notified) == [member.id for member in members]
    for member in there:
        assert "checked in" in await member.click(reminder, "Check in")
    assert living.text.count("✓,") == 3
    await club.wait(15 * MINUTE)
    assert [one.user_id for one in (await event(club)).entrants] == [m.id for m in there]
    told = bulletins(club, away)[-1]
    assert f"{away.mention} did not check in" in told
    assert "from round 2" in await away.click(told, "Join")


async def test_a_relaxed_event_reminds_and_needs_no_check_in(club):
    await signed_up(club, crowd(club, 2), pace="relaxed", starts="3h")
    await club.wait(2 * HOUR + 1)
    (reminder,) = bulletins(club)
    assert "starts soon" in reminder and "Check in" not in reminder.buttons
    await club.wait(HOUR)
    assert (await event(club)).tournament.stage is Stage.RUNNING


@pytest.mark.parametrize("down_from", [10, 50])
@pytest.mark.slow
async def test_a_check_in_that_downtime_swallowed_is_held_after_it(club, down_from):
    living = await signed_up(club, members := crowd(club, 2), starts="1h")
    await club.wait(down_from * MINUTE)
    await club.restart(down_for=(64 - down_from) * MINUTE)
    assert sorted(bulletins(club)[-1].notified) == [member.id for member in members]
    for member in members:
        await member.click(living, "Check in")
    await club.wait(5 * MINUTE)
    assert len((await event(club)).pairings) == 1


async def test_moving_an_event_tells_its_entrants_and_a_long_move_asks_them_to_check_in_anew(club):
    living = await signed_up(club, [club.first], starts="10m")
    assert "Only its organiser" in await club.first.slash("tournament edit", starts="1h")
    assert "Only its organiser" in await club.first.click(living, "Manage")
    start, manage = await start_of(club), await club.admin.click(living, "Manage")
    for _ in range(2):
        await club.admin.use(manage, "shift", [str(int(start) + 15 * MINUTE)])
    (moved,) = bulletins(club, club.first)
    assert f"moved to <t:{int(start) + 15 * MINUTE}:F>" in moved and "✓\n" in f"{living.text}\n"
    await club.admin.slash("tournament edit", starts="2 days")
    assert "✓" not in living and len(bulletins(club, club.first)) == 2


async def test_an_event_is_listed_moved_and_unlisted_where_the_bot_may(club):
    living = await signed_up(club, [], starts="2h")
    listed = allow_events(club)
    assert not listed
    await club.restart()
    await club.admin.slash("tournament edit", starts="3h")
    (entry,) = listed.values()
    assert entry.name == "Cup" and entry.entity_metadata["location"].endswith(f"/{living.id}")
    await club.admin.slash("tournament edit", starts="4h")
    (entry,) = listed.values()
    shown = datetime.fromisoformat(entry.scheduled_start_time).timestamp()
    assert shown == pytest.approx(await start_of(club), abs=1)
    await club.admin.click(await club.admin.slash("tournament cancel"), "Yes, end it")
    assert not listed


@pytest.mark.slow
async def test_an_event_in_a_private_channel_is_not_listed(club):
    listed = allow_events(club)
    hidden = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    for member in (club.admin.actor, club.computer):
        hidden[member] = discord.PermissionOverwrite(view_channel=True)
    club.channel = club.guild.create_text_channel("staff", overwrites=hidden)
    await club.restart()
    assert "### Cup" in await signed_up(club, [], starts="2h") and not listed


@pytest.mark.slow
async def test_a_series_posts_each_sign_up_and_keeps_a_table(club):
    members = [club.first, club.second]
    await weekly(club, pace="relaxed", kind="knockout")
    for number, winner in enumerate([club.first, club.first, club.second], 1):
        for member in members:
            await member.click(sign_ups(club)[-1], "Join")
        await wait_until(club, start := await start_of(club, number))
        await award(club, winner)
        assert f"next event here: <t:{int(start + 7 * DAY)}:F>" in bulletins(club)[-1]
        await club.wait(4 * DAY - 1)
        assert len(sign_ups(club)) == number
        await club.wait(2)
    table = await club.onlooker.click(sign_ups(club)[-1], "Series table")
    assert f"**1.** {club.first.mention} **20** · 2 events" in table
    await club.second.press(await club.second.slash("privacy"), "hk:erase-yes:here")
    rows = (await sheets(club, name="#1"))["series"]
    assert [(row["name"], row["points"]) for row in rows] == [("first", "20"), ("", "10")]


@pytest.mark.slow
async def test_three_empty_events_pause_a_series_and_its_organiser_resumes_it(club):
    await weekly(club, repeat="daily")
    await club.wait(10 * DAY)
    (told,) = bulletins(club, club.admin)
    assert len(sign_ups(club)) == 3 and "paused after 3 empty events" in told
    assert "next event" not in told
    await club.admin.click(await club.admin.click(told, "Manage"), "Resume the series")
    await club.wait(DAY)
    assert len(sign_ups(club)) == 4


@pytest.mark.slow
async def test_a_series_is_skipped_changed_and_stopped_from_its_message(club):
    living = await weekly(club)
    first, manage = await start_of(club), await club.admin.click(living, "Manage")
    skip = manage.buttons["Skip that one"]["custom_id"]
    for _ in range(2):
        await club.admin.press(manage, skip)
    await club.admin.use(manage, "terms:1:pace", ["relaxed"])
    await club.admin.click(manage, "Skip this one")
    await club.admin.click(manage, "Yes, end it")
    await club.wait(13 * DAY)
    second = (await event(club, 2)).tournament
    assert (second.starts_at, second.pace) == (pytest.approx(first + 14 * DAY, abs=1), "relaxed")

    manage = await club.admin.click(living, "Manage")
    await club.admin.use(manage, "shift", [str(int(second.starts_at + HOUR))])
    await club.admin.click(manage, "Move later ones too")
    await club.wait(7 * DAY)
    assert await start_of(club, 3) == pytest.approx(first + 21 * DAY + HOUR, abs=1)
    await club.admin.click(manage, "Stop the series")
    await club.wait(30 * DAY)
    assert len(sign_ups(club)) == 3


@pytest.mark.slow
async def test_moving_one_event_earlier_and_resuming_does_not_double_its_week(club):
    living = await weekly(club, starts="3 days")
    await club.admin.slash("tournament edit", starts="1 day")
    manage = await club.admin.click(living, "Manage")
    for label in ("Stop the series", "Resume the series"):
        await club.admin.click(manage, label)
    await club.wait(6 * DAY)
    assert len(sign_ups(club)) == 1


async def test_downtime_starts_no_stale_event_and_makes_none_for_a_date_gone_by(club):
    living = await weekly(club, crowd(club, 2))
    first = await start_of(club)
    await club.restart(down_for=20 * DAY)
    assert "could not start it on time" in living and not (await event(club)).pairings
    assert len(sign_ups(club)) == 2
    assert await start_of(club, 2) == pytest.approx(first + 21 * DAY, abs=1)


@pytest.mark.slow
async def test_a_full_server_delays_a_series_and_holds_up_no_clock(club):
    await weekly(club, repeat="daily", starts="1h")
    await club.wait(2 * HOUR)
    for number in range(5):
        await signed_up(club, [], name=f"Other {number}")
    await club.wait(DAY)
    assert "skips a date" in bulletins(club, club.admin)[-1]
    await club.admin.click(await club.admin.slash("tournament cancel", name="#2"), "Yes, end it")
    await club.wait(12 * HOUR)
    assert len(sign_ups(club)) == 2


async def test_a_series_made_with_a_delay_offers_to_follow_its_organisers_clocks(club):
    options = {"name": "Cup", "format": "swiss", "starts": "2h", "repeat": "weekly"}
    reply = await club.admin.slash("tournament create", **options)
    await club.admin.select(reply, ["Europe/Paris"])
    assert "clocks of Paris" in reply and "UTC" not in reply


async def test_one_timed_job_that_fails_stops_no_other(club):
    async def broken(_shard):
        raise ValueError

    club.services.core.timekeepers[0].add_source(broken)
    await signed_up(club, crowd(club, 2), starts="1m")
    await club.wait(MINUTE + 1)
    assert (await event(club)).tournament.stage is Stage.RUNNING


@pytest.mark.slow
async def test_an_event_cannot_be_moved_onto_the_next_and_a_skip_outlasts_a_move(club):
    living = await weekly(club, repeat="daily")
    assert "next event of its series" in await club.admin.slash("tournament edit", starts="2 days")
    start, manage = await start_of(club), await club.admin.click(living, "Manage")
    await club.admin.click(manage, "Skip that one")
    await club.admin.use(manage, "shift", [str(int(start + HOUR))])
    await club.admin.click(manage, "Move later ones too")
    assert f"after this: <t:{int(start + HOUR) + 2 * DAY}:F>" in manage


@pytest.mark.slow
async def test_a_running_event_leads_on_to_the_sign_up_that_follows_it(club):
    living = await weekly(club, crowd(club, 2), repeat="daily", pace="relaxed")
    await club.wait(37 * HOUR)
    manage = await club.admin.click(living, "Manage")
    assert list(manage.buttons) == ["Cancel it", "Download results", "Manage the next one"]
    assert "Tournament 2" in await club.admin.click(manage, "Manage the next one")


@pytest.mark.slow
async def test_entrants_hear_of_new_terms_and_once_of_a_start_that_leaves_time_to_check_in(club):
    living = await signed_up(club, [club.first], pace="relaxed", starts="1 day")
    await club.admin.use(await club.admin.click(living, "Manage"), "terms:1:pace", ["quick"])
    (told,) = bulletins(club, club.first)
    assert "quick pace" in told and "check in from" in told
    reply = await club.admin.slash("tournament edit", starts="2m")
    assert f"<t:{int(await start_of(club))}:F>" in reply
    assert len(bulletins(club, club.first)) == 2


@pytest.mark.slow
async def test_a_series_that_lost_its_channel_says_that_it_paused_and_is_listed_anew(club):
    listed, old = allow_events(club), club.channel
    club.channel = club.guild.create_text_channel("doomed")
    await club.restart()
    await weekly(club, repeat="daily", starts="1h")
    club.env.backend.delete_channel(club.channel.id)
    club.channel = old
    await club.env.settle()
    await club.admin.slash("tournament show")
    (entry,) = listed.values()
    assert entry.entity_metadata["location"].endswith(f"/{sign_ups(club)[0].id}")

    club.channel = club.guild.create_text_channel("other")
    club.env.backend.delete_channel(old.id)
    await club.wait(DAY)
    await club.admin.slash("tournament show")
    assert any("lost its channel" in told for told in bulletins(club, club.admin))


@pytest.mark.slow
async def test_a_pause_is_announced_even_if_the_organiser_was_erased(club):
    await weekly(club, repeat="daily")
    await club.admin.press(await club.admin.slash("privacy"), "hk:erase-yes:here")
    await club.wait(4 * DAY)
    assert "the series is paused" in bulletins(club)[-1]


@pytest.mark.parametrize("way", ["menu", "command"])
async def test_a_series_zone_is_corrected_so_that_it_keeps_its_hour_in_march(club, way):
    lisbon = ZoneInfo("Europe/Lisbon")
    await wait_until(club, datetime(2026, 3, 20, 12, tzinfo=lisbon).timestamp())
    first = int(datetime(2026, 3, 20, 20, tzinfo=lisbon).timestamp())
    living = await weekly(club, starts=f"<t:{first}>")
    await wait_until(club, first + 13 * DAY)
    assert await start_of(club, 3) == first + 14 * DAY
    await club.admin.click(manage := await club.admin.click(living, "Manage"), "Skip that one")
    if way == "menu":
        await club.admin.use(manage, "series-zone", ["Europe/London"])
    else:
        manage = await club.admin.slash("tournament edit", zone="Lisbon")
    assert await start_of(club, 3) == first + 14 * DAY - HOUR
    assert f"after this: <t:{first + 28 * DAY - HOUR}:F>" in manage and "UTC" not in manage


async def test_undo_takes_back_one_skip_and_a_skip_ends_no_matches(club):
    living = await weekly(club)
    first, manage = int(await start_of(club)), await club.admin.click(living, "Manage")
    for _ in range(3):
        await club.admin.click(manage, "Skip that one")
    undo = manage.buttons["Undo the skip"]["custom_id"]
    for _ in range(2):
        await club.admin.press(manage, undo)
    assert f"after this: <t:{first + 21 * DAY}:F>" in manage
    assert "matches" not in await club.admin.click(manage, "Skip this one")


async def test_the_check_in_names_its_own_day(club):
    living = await signed_up(club, [], starts="1 day")
    assert f"check in from <t:{int(await start_of(club)) - 15 * MINUTE}:f>." in living
