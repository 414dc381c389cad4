"""Screens that ask for an organiser's time zone, and show the start that was understood."""

from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time

from bot.model import refusals
from bot.screens.parts import Block, Button, Menu, Option, Screen, control, lines, screen
from bot.tournaments.zones import COMMON, city, named, one_of
from bot.words import current_language, say, say_as, timestamp


def ask_for_zone(question: int, now: float) -> Screen:
    return screen(
        lines(refusals.TimeZoneNeeded().words, _not_listed()),
        _zone_menu(control("zone", question, ""), None, now),
    )


def understood(question: int, starts_at: float, zone: str, now: float, is_own: bool) -> Screen:
    """Ask to confirm a start. A zone that was typed with it cannot be changed here."""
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
        _zone_menu(control("zone", question, zone), zone, now) if is_own else None,
    )


def series_zone(number: int, now: float) -> tuple[Block, ...]:
    words = say("It repeats by UTC. Choose your time zone, and it follows your clocks instead.")
    return words, _zone_menu(control("series-zone", number), None, now)


def zone_of(typed: str, own: str | None = None) -> str:
    """Return the zone that a suggestion or a name means. Raises a refusal if there is no one."""
    return one_of(named(typed), own)


def _not_listed() -> str:
    return f"-# {say('I ask only once. The `zone` option has every other city.')}"


def _zone_menu(id_: str, chosen: str | None, now: float) -> Menu:
    options = tuple(
        Option(
            f"{city(zone)} · {datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M}",
            zone,
            chosen=zone == chosen,
        )
        for zone in COMMON
    )
    return Menu(id_, say_as("menu", "Your time zone"), options)
