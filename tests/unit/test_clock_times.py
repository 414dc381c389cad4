"""A day and a time are read as people type them, and a series keeps them."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.limits import MINUTE
from bot.model.match import Pace
from bot.model.series import Repeat, Series
from bot.screens import start_times
from bot.series import points, schedule
from bot.tournaments.limits import MAX_AHEAD, start_of
from bot.words import LANGUAGES, using_language
from tests.unit.test_delays import cases

ZONE = "Europe/Berlin"


def at(text, zone=ZONE):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp()


NOW = at("2027-03-23 15:00")
"""A Tuesday. The clocks go forward on the Sunday after."""
TIMES = {
    "03-23 20:00": {
        "en": "20:00 | 8pm | 8 P.M. | tonight at 8 | today 20:00 | Tuesday 8pm | at 20 | 20.00",
        "de": "20 Uhr | heute Abend um 8 | 20h | um 20.00 Uhr",
        "es": "20h | hoy a las 20 | esta noche a las ocho",
        "fr": "20h | ce soir à 8h | 20 heures | aujourd'hui 20h00",
        "pt_BR": "20h | hoje às 20h | às 8 da noite",
        "ja": "20時 | 今夜8時 | \uff12\uff10\uff1a\uff10\uff10",
        "zh_TW": "晚上八點 | 今晚8點 | 20點整",
    },
    "03-24 20:30": {
        "en": "tomorrow 8:30pm | 8:30 pm tomorrow | Wed, 20:30 | 24 March 20:30 | 24/3 20:30"
        " | 3/24 8.30pm | March 24th at 8:30pm | 2027-03-24 20:30 | Mar 24, 2027 20:30",
        "de": "morgen 20:30 | Mittwoch um 20.30 Uhr | am 24.3. um 20:30 | 24. März 20 Uhr 30",
        "es": "mañana a las 8 y media de la noche | miércoles 20:30 | 24 de marzo a las 20:30",
        "fr": "demain 20h30 | mercredi à 20 h 30 | demain à huit heures et demie du soir"
        " | 20h30 le 24 mars",
        "pt_BR": "amanhã às 20h30 | quarta-feira 20:30 | quarta 20h30min | 24/03 20:30",
        "ja": "明日の午後8時半 | 水曜日 20時30分 | 3月24日 20:30 | 3/24 20:30",
        "zh_TW": "明天晚上八點半 | 週三 20:30 | 星期三下午8點30分 | 3月24號 20:30",
    },
    "03-24 08:00": {
        "en": "8am | 08:00 | tomorrow morning at 8",
        "de": "morgen früh um 8",
        "es": "mañana a las 8 de la mañana",
        "ja": "朝8時",
    },
    "03-24 00:00": {"en": "midnight | tonight at 12 | 12am", "zh_TW": "晚上12點"},
    "03-24 12:00": {"en": "noon | tomorrow 12pm", "fr": "demain midi", "zh_TW": "明天中午12點"},
    "03-30 14:00": {"en": "Tuesday 14:00 | next tuesday 2pm", "de": "Di 14 Uhr"},
    "04-02 20:00": {"en": "Friday 2 April 8pm", "es": "2/4 20:00", "ja": "4/2 20時"},
}
REFUSALS = {
    refusals.HourAmbiguous: {"en": "Friday 8 | tomorrow 8:30 | at 10", "ja": "明日8時"},
    refusals.DateAmbiguous: {"en": "4/2 20:00"},
    refusals.StartNeedsATime: {"en": "tomorrow | Friday evening | 2 April", "de": "Freitag"},
    refusals.StartTooSoon: {"en": "today 14:00 | 2027-03-01 20:00"},
    refusals.StartTooFar: {"en": "1 March 20:00"},
    refusals.StartUnreadable: {"en": "25:00 | 20:75 | 31 April 20:00 | Monday 2 April 8pm"},
    refusals.StartMayBeATimeOfDay: {"en": "20:00 CET | Friday Monday 8pm | 8pm to 9pm"},
}


def read(code, typed):
    with using_language(LANGUAGES[code]):
        return start_of(typed, NOW, ZONE)


@pytest.mark.parametrize(("when", "code", "typed"), cases(TIMES))
def test_an_ordinary_time_is_read(when, code, typed):
    assert read(code, typed) == at(f"2027-{when}")


@pytest.mark.parametrize(("refusal", "code", "typed"), cases(REFUSALS))
def test_what_is_ambiguous_or_impossible_is_refused_for_its_cause(refusal, code, typed):
    with pytest.raises(refusal):
        read(code, typed)


@given(
    st.sampled_from(list(LANGUAGES)),
    st.lists(
        st.sampled_from([*"01289:./- h月時", "pm", "Friday ", "May ", "2027 ", "0000", "W9", "D1"])
    ),
)
def test_any_text_is_a_start_within_the_limits_or_a_refusal(code, parts):
    try:
        start = read(code, "".join(parts))
    except refusals.Refusal:
        return
    assert MINUTE <= start - NOW <= MAX_AHEAD


@pytest.mark.parametrize(
    ("code", "typed", "zone"),
    [
        ("en", "new york", "America/New_York"),
        ("en", "EUROPE/lisbon", "Europe/Lisbon"),
        ("en", "utc", "UTC"),
        ("de", "Wien", "Europe/Vienna"),
        ("de", "Wien · Europe/Vienna", "Europe/Vienna"),
        ("ja", "東京", "Asia/Tokyo"),
    ],
)
def test_a_zone_is_found_by_its_city(code, typed, zone):
    with using_language(LANGUAGES[code]):
        assert start_times.zone_of(typed) == zone


@pytest.mark.parametrize(
    ("repeat", "dates"),
    [
        (Repeat.DAILY, ["03-27 20:00", "03-28 20:00", "03-29 20:00"]),
        (Repeat.DAILY, ["03-27 02:30", "03-28 03:30", "03-29 02:30"]),
        (Repeat.WEEKLY, ["10-22 20:00", "10-29 20:00", "11-05 20:00"]),
        (Repeat.MONTHLY, ["01-31 20:00", "02-28 20:00", "03-31 20:00", "04-30 20:00"]),
    ],
)
def test_a_series_keeps_its_local_time_and_its_day(repeat, dates):
    first, *later = (at(f"2027-{date}") for date in dates)
    series = Series(1, 1, repeat, ZONE, first, first, first, Rules.VEILED, Pace.LIVE)
    for date in later:
        series = replace(series, next_at=schedule.date_after(series, series.next_at))
        assert series.next_at == date


def test_a_series_ranks_by_points_and_then_by_events_won():
    table = points.table([(1, 3), (1, 3), (2, 1), (3, 2), (4, 2), (5, 40)])
    assert table == [
        (1, 2, 10, 1, 1),
        (2, 1, 10, 2, 0),
        (3, 3, 7, 1, 0),
        (3, 4, 7, 1, 0),
        (5, 5, 1, 1, 0),
    ]
