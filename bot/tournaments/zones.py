"""Finds time zones by the names that people use: cities, countries, "CET" and "UTC+2"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global
from babel.dates import get_timezone_location

from bot.model import refusals
from bot.tournaments.time_words import any_of, entries, plain
from bot.words import ENGLISH, cached_per_language, current_language, lazy_text_as

COMMON = (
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
_AROUND_A_NAME = lazy_text_as("typed", "in, time, time zone, timezone")
_SHORT_COUNTRIES = {"US": ["US", "USA"], "GB": ["UK"], "AE": ["UAE"]}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?([0-9][0-9]?)(?::?([0-5][0-9]))?")
_FIXED = [f"Etc/GMT{-hours:+}" for hours in range(-12, 15) if hours]
_SEASONS = datetime(2040, 1, 15, tzinfo=UTC), datetime(2040, 7, 15, tzinfo=UTC)
"""Of a year to come, in which each zone follows its newest rules."""
_locale = cache(Locale.parse)


@cached_per_language
def city(zone: str) -> str:
    """Return a zone's short name in the current language."""
    if zone.startswith(("Etc/GMT+", "Etc/GMT-")):  # Their signs are the reverse of everyone's.
        return f"UTC{-int(zone.removeprefix('Etc/GMT')):+}"
    if "/" not in zone or zone.startswith("Etc/"):
        return zone
    return get_timezone_location(zone, current_language().conventions, return_city=True)


def label(zone: str) -> str:
    return city(zone) if "/" not in zone or zone.startswith("Etc/") else f"{city(zone)} · {zone}"


def named(typed: str) -> list[str]:
    """Return every zone that the whole text may name, the likeliest first."""
    if fixed := [zone for zone in _FIXED if zone.lower() == typed.lower()]:
        return fixed
    if (offset := _offset(typed)) is not None:
        return [zone for zone in _by_offset(offset) if _offsets(zone) == (offset, offset)][:1]
    return _names().get(_key(typed), [])


def suggested(typed: str) -> list[str]:
    """Return the zones that the text names, and then those with a word that starts with it."""
    if (offset := _offset(typed)) is not None:
        return list(dict.fromkeys([*named(typed), *_by_offset(offset)]))
    key = _key(typed)
    starts = re.compile(f"(?<![a-z]){re.escape(key)}").search
    begun = {zone for name, zones in _names().items() if starts(name) for zone in zones}
    by_city = sorted(filter(begun.__contains__, _zones()), key=lambda z: not starts(_key(label(z))))
    return list(dict.fromkeys([*named(typed), *by_city]))


def one_of(zones: Sequence[str], own: str | None = None) -> str:
    """Return the zone meant by a name of several: one's own, or any if their clocks agree."""
    if not zones:
        raise refusals.UnknownTimeZone()
    if own and own in zones:
        return own
    # EST is New York's to all but those who live in Panama, but Australia is not only Sydney.
    countries = {_country(zone) for zone in zones}
    likely = [zone for zone in zones if zone in COMMON and len(countries) > 1] or zones
    if len(set(map(_offsets, likely))) > 1:
        raise refusals.ZoneAmbiguous()
    return likely[0]


def _offset(typed: str) -> timedelta | None:
    if not (found := _OFFSET.fullmatch(plain(typed))):
        return None
    return int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0))


def _by_offset(offset: timedelta) -> list[str]:
    """Return the zones that have an offset for some of the year, any fixed one first."""
    return [zone for zone in (*_FIXED, *_zones()) if offset in _offsets(zone)]


@cache
def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    return tuple(map(ZoneInfo(zone).utcoffset, _SEASONS))


@cache
def _zones() -> list[str]:
    """Return the zones of places, the common ones first, and the old aliases last."""
    others = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return list(dict.fromkeys([*COMMON, *sorted(others, key=lambda z: (not _country(z), z))]))


def _country(zone: str) -> str | None:
    """Return a zone's country. An old alias, such as Canada/Pacific, counts as having none."""
    if zone.startswith(("US/", "Canada/", "Mexico/", "Brazil/", "Chile/")):
        return None
    return _from_babel(get_global("zone_territories"), zone)


def _from_babel(table: Mapping[str, str], zone: str) -> str | None:
    """Look a zone up by its id, or by the other spelling that Babel may have for it."""
    aliases = get_global("zone_aliases")
    return table.get(zone) or table.get(aliases.get(zone, zone))


@cached_per_language
def _key(text: str) -> str:
    """Return a name without its punctuation, or the word for "time" in "Berlin time"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(_around_a_name(), " ", plain(text))))


@cached_per_language
def _around_a_name() -> str:
    return any_of(entries(_AROUND_A_NAME))


@cached_per_language
def _names() -> dict[str, list[str]]:
    """Return each name's zones. A city hides a country or a clock of the same name."""
    cities = _index((name, zone) for zone in _zones() for name in _city_names(zone))
    regions = _index((name, zone) for zone in _zones() for name in _region_names(zone))
    old = _index((n, z) for z in _zones() if not _country(z) for n in (z, label(z)))
    return old | regions | cities | {"utc": ["UTC"], "gmt": ["UTC"]}


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    index = defaultdict[str, dict[str, None]](dict)
    for name, zone in pairs:
        index[_key(name)][zone] = None
    return {name: list(zones) for name, zones in index.items() if name}


def _city_names(zone: str) -> list[str]:
    return [zone, label(zone), city(zone), zone.split("/")[-1]] if _country(zone) else []


def _region_names(zone: str) -> Iterator[str]:
    """Yield the names that a zone shares with others: its country's and its clock's."""
    if not (country := _country(zone)):
        return
    yield from _SHORT_COUNTRIES.get(country, [])
    yield from (n for day in _SEASONS if (n := ZoneInfo(zone).tzname(day) or "").isalpha())
    clock = _from_babel(get_global("meta_zones"), zone)
    for locale in map(_locale, ("en_US", ENGLISH.conventions, current_language().conventions)):
        yield locale.territories.get(country, "")
        names = locale.meta_zones.get(clock, {})
        yield from (name for width in names.values() for name in width.values())
