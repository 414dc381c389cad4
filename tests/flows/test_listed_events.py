"""A tournament's entry in its server's Events list, when Discord refuses it or loses it."""

from datetime import datetime

import pytest

from tests.support.events import event, signed_up
from tests.support.limits import FINISHED


@pytest.fixture
def listed(club):
    return club.env.backend.guilds[club.guild.id].scheduled_events


async def shows_the_start(club, entry):
    shown = datetime.fromisoformat(entry.scheduled_start_time).timestamp()
    return shown == pytest.approx((await event(club)).tournament.starts_at, abs=1)


async def test_listing_waits_for_create_events_and_manage_events_is_not_that(
    club, listed, requests
):
    await club.grant(manage_events=True)
    await signed_up(club, [club.first], starts="2h")
    assert not [request for request in requests if "scheduled-events" in request.path]
    await club.grant(manage_events=False, create_events=True)
    (entry,) = listed.values()
    assert await shows_the_start(club, entry)


@pytest.mark.parametrize("method", ["POST", "PATCH"])
async def test_a_refusal_is_not_taken_for_done(club, listed, method):
    await club.grant(create_events=True)
    sign_up = await signed_up(club, [], **{"starts": "2h"} if method == "PATCH" else {})
    club.env.inject_error(method, "/guilds/*", status=403, code=50013)
    await club.admin.slash("tournament edit", starts="3h")
    assert not [entry for entry in listed.values() if await shows_the_start(club, entry)]
    await club.first.click(sign_up, "Join")
    (entry,) = listed.values()
    assert await shows_the_start(club, entry)


@pytest.mark.parametrize("fate", ["deleted", "finished"])
async def test_an_entry_that_is_gone_is_listed_anew_when_the_start_moves(club, listed, fate):
    await club.grant(create_events=True)
    await signed_up(club, [], starts="2h")
    await club.restart()  # The library now has the entry, and will not hear of its end.
    (old,) = listed
    if fate == "deleted":
        del listed[old]
    else:
        listed[old].status = FINISHED
    for starts in ("3h", "4h"):
        await club.admin.slash("tournament edit", starts=starts)
        (entry,) = (entry for entry in listed.values() if entry.id != old)
        assert await shows_the_start(club, entry)


async def test_an_entry_whose_answer_was_lost_is_not_made_twice(club, listed):
    sign_up = await signed_up(club, [], starts="2h")
    link = f"https://discord.com/channels/{club.guild.id}/{club.channel.id}/{sign_up.id}"
    made = club.env.backend.create_scheduled_event(
        club.guild.id,
        name="Cup",
        entity_type=3,
        scheduled_start_time="2030-01-01T00:00:00+00:00",
        entity_metadata={"location": link},
    )
    await club.grant(create_events=True)
    assert list(listed) == [made.id] and await shows_the_start(club, made)
