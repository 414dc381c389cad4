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
from bot.tournaments import repeats, zones
from bot.tournaments.limits import MAX_AHEAD, start_and_zone
from bot.tournaments.model import Repeat, Series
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
QUALIFIED = {
    "03-23 20:00": {
        "en": "tonight 8pm | this evening at 8 pm | today at 8 | this Tuesday 8pm | 19:00 UTC"
        " | 3pm EST | 20:00 CET | 21:00 UTC+2 | 2pm GMT-5 | 00:30 UTC+5:30 tomorrow | 7pm UK time"
        " | 3pm in New York | noon Pacific Time | 2027-03-23T19:00Z | 2027-03-23T21:00:00+02:00"
        " | 8pm Germany | 2027-03-23T20:00",
        "de": "20 Uhr MEZ | 8 pm | heute 19 Uhr London | zwanzig Uhr",
        "es": "esta tarde a las 8 | 20:00 hora de Madrid",
        "fr": "20h heure de Paris | vingt heures",
        "pt_BR": "16h horário de Brasília",
        "ja": "日本時間 明日 04:00 | 24日 4:00am JST",
        "zh_TW": "台灣時間明天凌晨三點 | 今天晚上8點",
    },
    "03-23 19:30": {
        "en": "half past seven tonight | half seven pm | 730pm | 2:30 p.m. ET"
        " | seven thirty pm | today half past seven",
        "de": "heute Abend um halb acht | halb 8 abends",
        "fr": "sept heures et demie du soir | dix-neuf heures trente",
        "pt_BR": "sete e meia da noite",
    },
    "03-23 21:45": {
        "en": "quarter to ten tonight | a quarter to 10pm | 15 minutes to 10 pm",
        "de": "Viertel vor zehn abends | heute dreiviertel zehn",
        "es": "a las diez menos cuarto de la noche | un cuarto para las diez de la noche",
        "fr": "dix heures moins le quart du soir",
        "pt_BR": "quinze para as dez da noite",
        "zh_TW": "晚上九點四十五分",
    },
    "03-24 01:00": {
        "en": "tonight at 1 | tonight 1am | tonight 01:00",
        "de": "heute Nacht um eins",
        "ja": "今夜1時 | 深夜1時",
    },
    "03-24 11:45": {"en": "quarter to noon", "zh_TW": "明天中午11點45分"},
    "03-24 12:00": {"en": "12 noon | Wed 12 noon", "de": "morgen mittags", "zh_TW": "明天中午"},
    "03-24 12:30": {"fr": "demain midi et demi", "de": "morgen mittags halb eins | 12:30 pm"},
    "03-26 20:00": {
        "en": "this Friday 8pm | this coming Friday 8pm | Friday this week 20:00 | Fri 26 20:00"
        " | the 26th at 8pm | in 3 days at 8pm | March 26 evening at 8 | Friday - 20:00"
        " | on 26 March at 8pm | 26/3/27 20:00 | 8pm, Friday",
        "de": "kommenden Freitag 20 Uhr | am 26. um 20 Uhr | in drei Tagen um 20 Uhr"
        " | Fr., 26.03.2027, 20:00",
        "es": "26 mar 20:00 | viernes 26 a las 20 | este viernes 20h",
        "fr": "20h le 26 | ce vendredi à 20h | vendredi 26 mars 20h",
        "pt_BR": "dia 26 às 20h | nesta sexta às 20h",
        "ja": "3月26日(金) 20:00 | 2027年3月26日\uff08金\uff0920時 | 今週の金曜20時 | 3日後の20時"
        " | 26日 20時 | 3/26(金) 20:00",
        "zh_TW": "這週五晚上八點 | 3 月 26 日 (五) 20:00 | 三月二十六日晚上八點",
    },
    "03-27 20:00": {"en": "Sat @ 8pm | Sat@20:00", "de": "Samstagabend um 8", "ja": "土 20:00"},
    "03-28 20:00": {"ja": "3月28日(日) 20:00", "zh_TW": "本週日 20:00"},
    "03-29 20:00": {"en": "next Monday 8pm", "ja": "3月29日(月) 20:00"},
    "03-30 20:00": {
        "en": "next Tuesday 20:00 | coming Tuesday 8pm | in a week at 8pm",
        "de": "nächsten Dienstag 20 Uhr",
        "es": "el próximo martes a las 20 | el martes que viene 20:00",
        "fr": "mardi prochain 20h",
        "pt_BR": "próxima terça 20h | terça que vem às 20h",
        "ja": "次の火曜 20時 | 今度の火曜 20時",
        "zh_TW": "下週二 20:00",
    },
    "04-02 20:00": {
        "en": "Friday next week 20:00 | next Friday 2 April 8pm",
        "de": "nächste Woche Freitag 20:00",
        "es": "viernes de la próxima semana 20:00",
        "fr": "vendredi de la semaine prochaine 20:00",
        "pt_BR": "sexta da semana que vem 20:00",
        "ja": "来週の金曜 20:00 | 4.2 20:00",
        "zh_TW": "下週五 20:00 | 下個禮拜五晚上八點",
    },
    "04-09 20:00": {
        "en": "Friday in 2 weeks 8pm",
        "ja": "再来週の金曜20時",
        "zh_TW": "下下週五20點",
    },
}
REFUSALS = {
    refusals.WeekAmbiguous: {
        "en": "next Friday 20:00",
        "de": "nächsten Freitag 20 Uhr",
        "fr": "vendredi prochain 20h",
        "ja": "次の金曜 20時",
    },
    refusals.NightAmbiguous: {"en": "Friday night at 1", "ja": "金曜の深夜1時"},
    refusals.ZoneAmbiguous: {"en": "8pm CST | 20:00 Australia"},
    refusals.DayDoesNotFit: {"en": "Monday 2 April 8pm | next week 24 March 8pm"},
    refusals.HourAmbiguous: {
        "en": "Friday 8 | tomorrow 8:30 | at 10 | half past eight | ten thirty | quarter to 9",
        "de": "halb acht",
        "ja": "明日8時",
    },
    refusals.DateAmbiguous: {"en": "4/2 20:00"},
    refusals.StartNeedsATime: {"en": "tomorrow | Friday evening | 2 April", "de": "Freitag"},
    refusals.StartTooSoon: {
        "en": "today 14:00 | this Tuesday 14:00 | Monday this week 8pm | 2027-03-01 20:00"
    },
    refusals.StartTooFar: {"en": "1 March 20:00"},
    refusals.StartUnreadable: {
        "en": "Friday Monday 8pm | 8pm to 9pm | 8 to 9pm | last Friday 8pm | next 20:00 | after 8pm"
        " | next week 8pm | 14:00 in the evening | 8am tonight | 20:00 UTC+15 | 09:00-10:00"
        " | 20:00 Atlantis | 25:00 | 20:75 | 31 April 20:00"
    },
}


def read(code, typed):
    with using_language(LANGUAGES[code]):
        return start_and_zone(typed, NOW, ZONE)[0]


@pytest.mark.parametrize(("when", "code", "typed"), cases(TIMES) + cases(QUALIFIED))
def test_an_ordinary_time_is_read(when, code, typed):
    assert read(code, typed) == at(f"2027-{when}")


@pytest.mark.parametrize(("refusal", "code", "typed"), cases(REFUSALS))
def test_what_is_ambiguous_or_impossible_is_refused_for_its_cause(refusal, code, typed):
    with pytest.raises(refusal):
        read(code, typed)


@given(
    st.sampled_from(list(LANGUAGES)),
    st.lists(
        st.sampled_from(
            [*"01289:./- h月時", "pm", "Friday ", "May ", "2027 ", "0000", "W9", "utc+"]
        )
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
        ("en", "EST", "America/New_York"),
        ("en", "pacific time", "America/Los_Angeles"),
        ("en", "Germany", "Europe/Berlin"),
        ("en", "India", "Asia/Kolkata"),
        ("en", "UK", "Europe/London"),
        ("en", "Buenos Aires", "America/Argentina/Buenos_Aires"),
        ("en", "UTC+2", "Etc/GMT-2"),
        ("en", "gmt -3", "Etc/GMT+3"),
        ("en", "UTC+5:30", "Asia/Kolkata"),
        ("de", "Österreich", "Europe/Vienna"),
        ("fr", "allemagne", "Europe/Berlin"),
        ("ja", "日本時間", "Asia/Tokyo"),
        ("zh_TW", "台灣", "Asia/Taipei"),
    ],
)
def test_a_zone_is_found_by_its_name(code, typed, zone):
    with using_language(LANGUAGES[code]):
        assert zones.one_of(zones.named(typed)) == zones.suggested(typed)[0] == zone


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("EST", "America/New_York", "Europe/Budapest"),
        ("EST", "America/New_York", "America/Creston"),
        ("CET", "Europe/Berlin", "Europe/London"),
        ("UTC+2", "Europe/Athens", "Etc/GMT+2"),
        ("germ", "Europe/Berlin", "Africa/Algiers"),
        ("york", "America/New_York", "UTC"),
        ("USA", "America/Chicago", "Africa/Lusaka"),
    ],
)
def test_suggestions_fit_what_is_typed(typed, offered, not_offered):
    shown = zones.suggested(typed)[:25]
    assert offered in shown and not_offered not in shown


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.sweep
def test_every_suggestion_is_understood_by_its_value_and_by_its_label(code):
    with using_language(LANGUAGES[code]):
        assert zones.suggested("")[:25] == list(zones.COMMON)
        for zone in (*zones.suggested(""), *zones.suggested("UTC+2")):
            assert zones.named(zone) == [zone] and zones.named(zones.label(zone))[0] == zone


def test_a_name_of_several_zones_means_ones_own():
    assert start_and_zone("tomorrow 8pm CST", NOW, "Asia/Taipei")[0] == at(
        "2027-03-24 20:00", "Asia/Taipei"
    )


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
        series = replace(series, next_at=repeats.date_after(series, series.next_at))
        assert series.next_at == date


def test_a_series_ranks_by_points_and_then_by_events_won():
    table = repeats.points_table([(1, 3), (1, 3), (2, 1), (3, 2), (4, 2), (5, 40)])
    assert table == [
        (1, 2, 10, 1, 1),
        (2, 1, 10, 2, 0),
        (3, 3, 7, 1, 0),
        (3, 4, 7, 1, 0),
        (5, 5, 1, 1, 0),
    ]
