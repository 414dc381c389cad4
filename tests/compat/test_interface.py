"""Every command, control, setting and flag of a release still takes what it took."""

import pytest

from tests.compat.interface import broken, listing
from tests.support.samples import DATA

PRIVATE_MENUS = ("hk:pick", "hk:piles", "hk:give-up")
"""Controls that were only ever on private messages, and so are not promised."""
RELEASED = "/find | pace: string live quick | where?: string any"


@pytest.mark.parametrize("release", ["fd80330", "97d687d"])
async def test_every_released_command_control_and_setting_is_still_there(release):
    problems = broken((DATA / f"interface-{release}.txt").read_text(), await listing())
    assert [problem for problem in problems if not problem.startswith(PRIVATE_MENUS)] == []


@pytest.mark.parametrize(
    ("old", "new", "problems"),
    [
        ("/find", "/search", ["/find is gone"]),
        ("pace:", "speed:", ["/find has lost pace", "/find now requires speed"]),
        (" quick", "", ["/find pace has lost quick"]),
        ("string any", "integer any", ["/find where has lost string"]),
        ("where?", "where", ["/find now requires where"]),
        ("any", "any | rules: string any", ["/find now requires rules"]),
        ("any", "any | rules?: string any", []),
        ("pace: string", "pace?: string relaxed", []),
    ],
)
def test_the_checker_tells_a_break_from_an_addition(old, new, problems):
    assert broken(RELEASED, RELEASED.replace(old, new)) == problems
