"""What a tournament tells a member who has no match, and which news it keeps back as untrue."""

from dataclasses import replace

import pytest

from bot.engine.pieces import Rules
from bot.model.match import Pace
from bot.tournaments.model import (
    Entrant,
    EntrantStatus,
    Format,
    NewsItem,
    NewsKind,
    Pairing,
    Repeat,
    Series,
    SeriesStatus,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.news_screens import news_line, why_no_match

CUP = Tournament(1, 1, 1, 9, "Cup", Format.SWISS, Rules.VEILED, Pace.QUICK, 0, stage=Stage.RUNNING)
SERIES = Series(1, 1, Repeat.WEEKLY, "UTC", 0, 0, 0, Rules.VEILED, Pace.QUICK)
ME, OTHER = Entrant(1, 101), Entrant(2, 102)
LOST = Pairing(1, 0, 1, 2, Settlement.PLAYED, winner=2)


def event(me=ME, **changes):
    return TournamentState(replace(CUP, **changes), (me, OTHER), (LOST,))


@pytest.mark.parametrize(
    ("state", "why", "is_out"),
    [
        (event(stage=Stage.FINISHED), "is over", True),
        (event(ME._replace(user_id=103)), "not in this tournament", True),
        (event(ME._replace(presence=EntrantStatus.REMOVED)), "removed you", True),
        (event(ME._replace(presence=EntrantStatus.LEFT, absences=2)), "missing 2 rounds", True),
        (event(ME._replace(presence=EntrantStatus.LEFT)), "You have left", True),
        (event(format=Format.KNOCKOUT), "lost in round 1", True),
        (event(ME._replace(presence=EntrantStatus.PAUSED)), "You are paused", False),
        (event(stage=Stage.SIGN_UP), "has not started", False),
        (event(format=Format.ARENA), "as soon as someone is free", False),
        (event(), "no match in this round", False),
    ],
)
def test_only_a_member_who_is_out_is_told_of_the_next_event(state, why, is_out):
    words = why_no_match(state, ME.user_id, next_start=1_800_000_000)
    assert why in words and ("The next event here" in words) is is_out


PAUSED = replace(SERIES, status=SeriesStatus.PAUSED)


@pytest.mark.parametrize(
    ("kind", "state", "told"),
    [
        (NewsKind.SERIES_PAUSED, event(series=PAUSED), "lost its channel"),
        (NewsKind.SERIES_PAUSED, event(series=replace(PAUSED, empty=3)), "3 empty events"),
        (NewsKind.NEW_TERMS, event(stage=Stage.SIGN_UP), "veiled rules, quick pace"),
        (NewsKind.MOVED, event(stage=Stage.SIGN_UP, starts_at=60), "has moved to <t:60:F>"),
    ],
)
def test_news_is_told_while_it_is_true_and_not_afterwards(kind, state, told):
    assert told in news_line(state, NewsItem(kind))
    assert news_line(event(series=SERIES), NewsItem(kind)) is None
