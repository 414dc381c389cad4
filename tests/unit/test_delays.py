"""A tournament's start is read as people type it, and never guessed."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.model.limits import DAY, MINUTE
from bot.model.refusals import Refusal
from bot.tournaments.limits import MAX_AHEAD, start_and_zone
from bot.words import LANGUAGES, translate, using_language
from tools import catalogues

NOW = 1000
DELAYS = {
    "en": {
        1: "1m | a minute",
        15: "a quarter of an hour",
        30: "half an hour | a half hour | 0h30 | thirty mins.",
        45: "forty-five minutes",
        60: "an hour | In One Hour | 1 hr from now",
        75: "1.25h",
        90: "1h30 | 1h30m | 1 hour and 30 minutes | 1 hour, 30 min | 1.5 h | an hour and a half"
        " | one and a half hours",
        20 * 60: "20h",
        24 * 60 + 30: "1 day and half an hour",
        26 * 60: "1d,2h",
        60 * 24 * 60: "60 days",
    },
    "de": {
        15: "in einer Viertelstunde",
        30: "eine halbe Stunde | in einer halben Stunde",
        60: "in einer Stunde",
        90: "anderthalb Stunden | 1 Std. 30 Min. | 1,5 Stunden",
        120: "2 Std. | in zwei Stunden | 2h",
        20 * 60: "in 20h | 20 Stunden",
        3 * 24 * 60: "in 3 Tagen",
    },
    "es": {
        30: "media hora | en media hora",
        45: "cuarenta y cinco minutos",
        90: "hora y media | una hora y media | 1 hora y 30 minutos",
        120: "en 2 horas | dentro de dos horas",
        36 * 60: "un día y medio",
    },
    "fr": {
        15: "dans un quart d'heure | un quart d’heure",
        30: "une demi-heure | dans une demi heure",
        90: "une heure et demie | 1 h 30",
        120: "dans 2 heures | d’ici deux heures | 2 hours",
        150: "2h30",
        6 * 60: "6h",
        20 * 60 + 30: "dans 20h30",
        24 * 60: "24h | 1j",
    },
    "pt_BR": {
        30: "meia hora",
        90: "uma hora e meia | 1h30min",
        120: "em 2 horas | daqui a duas horas | daqui 2hs",
        20 * 60: "em 20h",
    },
    "ja": {
        30: "30分後 | 三十分後 | あと30分",
        90: "1時間半 | 一時間半後 | 1時間30分後",
        120: "2時間後 | \uff12時間後 | 今から2時間後に",
        12 * 60: "半日後",
        3 * 24 * 60: "3日後",
        7 * 24 * 60: "1週間後",
    },
    "zh_TW": {
        15: "十五分鐘後",
        30: "半小時 | 半個小時後",
        90: "一個半小時 | 1小時半 | 1小時30分",
        120: "2個小時 | 兩小時後 | 兩個鐘頭之後",
        3 * 24 * 60: "三天後 | 3天",
        7 * 24 * 60: "一個禮拜後",
    },
}
REFUSALS = {
    "need your time zone": {
        "en": "20:00 | 8pm",
        "de": "20 Uhr | 20.30 Uhr | 20h",
        "es": "20h",
        "fr": "20h | 20h30 | 20 heures",
        "pt_BR": "20h | 20h30 | 20h30min | 20 horas | meio-dia",
        "ja": "20時 | \uff12\uff10\uff1a\uff10\uff10",
        "zh_TW": "晚上八點半",
    },
    "morning or the evening": {
        "en": "1:30 | at 8 | 8 o’clock",
        "de": "um 2h",
        "es": "a las 2",
        "fr": "7h | huit heures et demie | à 2h",
        "pt_BR": "às 2h",
        "ja": "8時半",
        "zh_TW": "8點",
    },
    "needs a unit": {"en": "2 | in 2 | two | 1h5 | 1h75 | 1 day 12", "zh_TW": "兩"},
    "two ways": {"en": "1.234 h | 1,234 m | 1.30h | 1.2.3 d", "de": "1.000 Minuten"},
    "cannot read": {
        "en": " | in | hour | half | -2h | .5h | 2h-3h | 2 3h | 2 months | 2 mad"
        " | 2h ago | 1½h | 1/2 h | two half days | 2 heures | 2h and",
        "de": "vor 2 Stunden | 1 halbe Stunde",
        "ja": "2時間前",
        "zh_TW": "四十七分鐘",
    },
    "Add a time of day": {"ja": "15日", "zh_TW": "15號"},
    "Allow time to sign up": {"en": "0m | 0h00 | 0.5 min | <t:1059> | <t:5:R>"},
    "within the next 60 days": {"en": "61 days | 99 weeks | <t:99999999999>"},
}


def cases(table):
    return [
        (outer, inner, typed.strip())
        for outer, rows in table.items()
        for inner, ways in rows.items()
        for typed in ways.split("|")
    ]


def read(code, typed, zone=None):
    with using_language(LANGUAGES[code]):
        return start_and_zone(typed, NOW, zone)[0] - NOW


@pytest.mark.parametrize(("code", "minutes", "typed"), cases(DELAYS))
def test_an_ordinary_delay_is_read(code, minutes, typed):
    assert read(code, typed) == minutes * MINUTE


@pytest.mark.parametrize(("cause", "code", "typed"), cases(REFUSALS))
def test_a_refusal_names_its_cause(cause, code, typed):
    with pytest.raises(Refusal) as refusal:
        read(code, typed)
    assert re.search(cause, refusal.value.words)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("typed", ["8:00", "tomorrow", "2", "1.234 h", "?"])
def test_every_example_in_a_refusal_is_read(code, typed):
    with pytest.raises(Refusal) as refusal:
        read(code, typed)
    with using_language(LANGUAGES[code]):
        examples = re.findall("[„“«「](.+?)[“”»」]", translate(refusal.value.words))
    assert examples and all(0 < read(code, example, "UTC") <= 7 * DAY for example in examples)


@pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])
def test_every_number_word_of_a_catalogue_has_its_value(code):
    (numbers,) = (m for m in catalogues.read(code) if m.context == "typed" and "=" in m.id)
    for entry in f"{numbers.id},{numbers.string}".split(","):
        word, value = entry.split("=")
        unit = "" if value.endswith("m") else "min"
        assert read(code, f"{word} {unit}") == float(value.rstrip("m")) * MINUTE, entry


@given(
    st.sampled_from(list(LANGUAGES)),
    st.lists(st.sampled_from([*"0129.,:+ hmd半個日後", "half", "a ", " and "]) | st.characters()),
)
def test_any_text_is_a_start_within_the_limits_or_a_refusal(code, parts):
    try:
        delay = read(code, "".join(parts))
    except Refusal:
        return
    assert MINUTE <= delay <= MAX_AHEAD


async def test_a_start_that_leaves_no_time_to_sign_up_makes_no_tournament(club):
    reply = await club.admin.slash("tournament create", name="Cup", format="swiss", starts="0m")
    assert "leave `starts` out" in reply and not club.public
