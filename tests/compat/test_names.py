"""Every public name of a release still imports, and accepts every call that it did."""

import sys

import pytest

from tests.compat.names import broken, section
from tests.support.samples import DATA

RELEASED = """
import enum, typing, warnings
LIMIT = 3
def deal(deck, seat=0, *, rules=None): ...
class Pace(enum.Enum):
    LIVE = "live"
class Score(typing.NamedTuple):
    geishas: int
    charm: int
class Refusal(ValueError): ...
class Referee:
    def __init__(self):
        self.clock = None
    async def play(self, move): ...
    @property
    def busy(self): ...
"""

RENAMED = """
    def __getattr__(self, name):
        warnings.warn(name, DeprecationWarning)
        return object.__getattribute__(self, {"clock": "timer", "play": "submit"}.get(name, name))
def __getattr__(name):
    if name != "deal":
        raise AttributeError(name)
    warnings.warn(name, DeprecationWarning)
    return deal_cards
"""


@pytest.mark.parametrize("release", ["fd80330"])
def test_every_released_name_still_works(release):
    problems = broken((DATA / f"names-{release}.txt").read_text())
    assert not problems, "\n".join(problems)


@pytest.fixture
def broken_by(tmp_path, monkeypatch):
    """Lists RELEASED, and checks that listing against a later source of the same module."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (file := tmp_path / "sample.py").write_text(RELEASED)
    listing = "\n".join(section("sample"))

    def check(source):
        file.write_text(source)
        del sys.modules["sample"]
        return broken(listing)

    yield check
    del sys.modules["sample"]


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("LIMIT", "MOST", "LIMIT: is gone"),
        ("self.clock", "self.timer", "clock: is gone"),
        ("def play", "def submit", "play(self, move): is gone"),
        ("deck,", "cards,", "now takes (cards,"),
        ("rules=None", "rules=None, pace", "now takes"),
        ("seat=0", "seat", "now takes"),
        ("seat=0", "pace=0, seat=0", "now takes"),
        ("seat=0, *", "*, seat=0", "now takes"),
        ("deck,", "deck, /,", "now takes"),
        ("geishas: int\n    charm", "charm: int\n    geishas", "now takes (charm, geishas)"),
        ('"live"', '"fast"', "is now 'fast'"),
        ("async def", "def", "is no longer async"),
        ("    @property\n", "", "busy: is now a function"),
        ("ValueError", "Exception", "extends builtins:ValueError"),
    ],
)
def test_the_checker_finds_a_break(broken_by, old, new, finding):
    (problem,) = broken_by(RELEASED.replace(old, new))
    assert finding in problem


def test_the_checker_reports_every_break_at_once(broken_by):
    assert len(broken_by(RELEASED.replace("LIMIT", "MOST").replace("move", "ply"))) == 2
    assert len(broken("[bot.gone]\nLIMIT\n[bot.settings]\nGONE MAX_LINES gone\n")) == 3


def test_the_checker_allows_new_parameters_with_defaults(broken_by):
    assert not broken_by(RELEASED.replace("seat=0, *", "seat=0, pace=0, *, seed=0"))


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_the_checker_follows_old_names_through_getattr(broken_by):
    source = RELEASED.replace("deal", "deal_cards").replace("clock", "timer")
    source = source.replace("play", "submit") + RENAMED
    assert not broken_by(source)
    assert len(broken_by(source.replace("move", "ply").replace("self.timer", "self.watch"))) == 2
