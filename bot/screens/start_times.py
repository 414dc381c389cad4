"""Screens that ask for an organiser's time zone, and show the start that was understood."""

from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time, get_timezone_location

from bot.app.scheduling import time_zones
from bot.model import refusals
from bot.screens.parts import Block, Button, Menu, Option, Screen, control, lines, screen
from bot.screens.refusals import words_for
from bot.screens.spelling import normalised
from bot.words import cached_per_language, current_language, say, say_as, timestamp

COMMON_ZONES = (
    "America/Los_Angeles",
    "America/Denver",
    "America/Mexico_City",
    "America/Chicago",
    "America/Bogota",
    "America/New_York",
    "America/Santiago",
    "America/Argentina/Buenos_Aires",
    "America/Sao_Paulo",
    "UTC",
    "Europe/London",
    "Europe/Madrid",
    "Europe/Paris",
    "Europe/Berlin",
    "Europe/Athens",
    "Africa/Johannesburg",
    "Europe/Moscow",
    "Asia/Dubai",
    "Asia/Kolkata",
    "Asia/Bangkok",
    "Asia/Singapore",
    "Asia/Taipei",
    "Asia/Tokyo",
    "Australia/Sydney",
    "Pacific/Auckland",
)
"""As many as a menu holds, from west to east."""


def ask_for_zone(question: int, now: float) -> Screen:
    return screen(
        lines(words_for(refusals.TimeZoneNeeded()), _not_listed()),
        _zone_menu(control("zone", question, ""), None, now),
    )


def understood(question: int, starts_at: float, zone: str, now: float) -> Screen:
    local, conventions = (
        datetime.fromtimestamp(starts_at, ZoneInfo(zone)),
        current_language().conventions,
    )
    when = f"{format_date(local, 'full', conventions)} {format_time(local, 'HH:mm')}"
    yes = control("start-ok", question, int(starts_at))
    return screen(
        lines(
            say("I read that as **{when}** ({zone}).", when=when, zone=city(zone)),
            f"-# {say('By your device’s clock: {when}', when=timestamp(starts_at, 'F'))}",
        ),
        (
            Button(say_as("button", "Yes, that time"), yes, "success"),
            Button(say_as("button", "Leave it"), control("dismiss")),
        ),
        _zone_menu(control("zone", question, zone), zone, now),
    )


def series_zone(number: int, now: float) -> tuple[Block, ...]:
    words = say("It repeats by UTC. Choose your time zone, and it follows your clocks instead.")
    return words, _zone_menu(control("series-zone", number), None, now)


def city(zone: str) -> str:
    if "/" not in zone or zone.startswith("Etc/"):
        return zone
    return get_timezone_location(zone, current_language().conventions, return_city=True)


def zone_label(zone: str) -> str:
    return zone if city(zone) == zone else f"{city(zone)} · {zone}"


def zones_fitting(typed: str) -> list[str]:
    """Return the zones whose city or id has the text in it, the common ones first."""
    return [zone for zone, label in _searchable().items() if _loose(typed) in label]


def zone_of(typed: str) -> str:
    """Return the zone that a suggestion, an id or a city names. Raises `UnknownTimeZone`."""
    for zone in zones_fitting(typed):
        if _loose(typed) in map(_loose, (zone, city(zone), zone.split("/")[-1], zone_label(zone))):
            return zone
    raise refusals.UnknownTimeZone()


def _loose(text: str) -> str:
    return normalised(text).replace("_", " ").strip()


@cached_per_language
def _searchable() -> dict[str, str]:
    # The signs of Etc/GMT+1 and its like are the reverse of what people expect.
    others = (zone for zone in sorted(time_zones()) if "/" in zone and not zone.startswith("Etc/"))
    return {zone: _loose(zone_label(zone)) for zone in (*COMMON_ZONES, *others)}


def _not_listed() -> str:
    return f"-# {say('I ask only once. The `zone` option has every other city.')}"


def _zone_menu(id_: str, chosen: str | None, now: float) -> Menu:
    options = tuple(
        Option(
            f"{city(zone)} · {datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M}",
            zone,
            chosen=zone == chosen,
        )
        for zone in COMMON_ZONES
    )
    return Menu(id_, say_as("menu", "Your time zone"), options)
