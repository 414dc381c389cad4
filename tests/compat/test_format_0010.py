"""A database that release 97d687d wrote, through commands and clicks, opens whole and plays on.

The two dumps never change. Each holds:

    Matches 1 to 3     Finished.
    Match 5            Running between `first` and `second`, with two moves made, and table links.
    Match 6            A waiting challenge from `onlooker` to `first`.
    Tournament 1       Winter Cup, a finished knockout whose final was overturned by an award.
    Tournament 2       Friday Club, the first Swiss of a weekly series, in sign-up with three.
    Tournament 3       Long Arena, with match 4 running, and a removed player who erased themself.

There are also a solved puzzle, a time zone and a launch of the Activity.
"""

import pytest

from bot.model.limits import DAY
from bot.model.match import Status
from tests.compat.conftest import Release, press
from tests.support.events import event
from tests.support.table import Tab

KEYS = {
    "sqlite": ("5.seat0.322hTywwV55fG5KIXmGJIMtp", "5.watch0.NlKcO-EvVh7JH0hwBr1wyGNF"),
    "postgres": ("5.seat0.OTTjtIJC2EjE4N_5ODOx66jm", "5.watch0.uYVJtmed9VVGocGAVRyk-kml"),
}
POSTED = (
    "hand:5 guide replay:1 review:3 tournament:1 tournament:3 watch:3 seat:3 manage:2 "
    "withdraw-from:2 enter:2 enter:3 pause:3 withdraw:6 decline:6 accept:6 rematch:1"
)
"""The controls on that release's public messages."""


@pytest.fixture
def release():
    return Release("0010", 1456074443980800031, dict.fromkeys(KEYS, 1456074443980800286))


async def test_the_links_that_were_given_out_still_open_their_match(upgraded, kind, http):
    seat, spectator = [await Tab.open(upgraded, http, f"#{key}") for key in KEYS[kind]]
    await seat.play("trade-off ab")
    assert (await spectator.catch_up()).state["ply"] == 3


@pytest.mark.slow
async def test_every_public_button_is_still_answered(upgraded):
    club = upgraded
    unknown = (await press(club.first, "hk:nothing")).text
    for control in POSTED.split():
        reply = await press(club.first, f"hk:{control}")
        await club.thought()
        assert reply is None or reply.text != unknown, control
    assert await club.status(6) is Status.DECLINED
    assert (await club.table(7)).match.rematch_of == 1


@pytest.mark.slow
async def test_the_award_stands_and_the_arena_and_the_series_go_on(upgraded):
    club = upgraded
    (final,) = (await event(club, 1)).pairings
    assert (final.how, final.overruled) == ("awarded", "played")
    await club.wait(9 * DAY)
    assert not (await event(club, 3)).tournament.open
    assert (await event(club, 4)).tournament.name == "Friday Club"
