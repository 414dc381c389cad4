"""An organiser's own words for a start and a time zone, through commands and clicks."""

from datetime import UTC, datetime

from bot.model.limits import MINUTE
from tests.support.events import event

CUP = {"name": "Cup", "format": "swiss"}


async def test_a_typed_zone_is_used_for_that_start_and_not_remembered(club):
    page = await club.admin.slash("tournament create", **CUP, starts="Sat @ 8pm UTC+2")
    assert "20:00** (UTC+2)" in page and not page.menus and not club.public
    await club.wait(16 * MINUTE)
    await club.admin.click(page, "Yes, that time")
    start = datetime.fromtimestamp((await event(club)).tournament.starts_at, UTC)
    assert f"{start:%a %H:%M}" == "Sat 18:00"
    assert "need your time zone" in await club.admin.slash("tournament edit", starts="Sat 9pm")


async def test_a_suggested_zone_is_taken_and_an_ambiguous_one_is_refused(club):
    for typed, city in (("EST", "New York"), ("Germany", "Berlin"), ("UTC+2", "UTC+2")):
        first, *_ = await club.admin.suggest("tournament create", "zone", typed)
        options = CUP | {"starts": "Sat 8pm", "zone": first["value"]}
        assert f"({city})" in await club.admin.slash("tournament create", **options)
    assert "Name a city" in await club.admin.slash("tournament create", **CUP, zone="CST")


async def test_a_series_follows_the_zone_that_was_typed_with_its_start(club):
    options = CUP | {"starts": "Sat 8pm EST", "repeat": "weekly", "zone": "Tokyo"}
    await club.admin.click(await club.admin.slash("tournament create", **options), "Yes, that time")
    assert (await event(club)).tournament.series.zone == "America/New_York"
