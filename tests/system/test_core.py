"""The game without Discord: each script runs in a process where discord.py cannot be imported."""

import re
import subprocess
import sys

import pytest

from tests.support.program import run
from tests.support.samples import DATA, ROOT


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.S)


EXAMPLES = examples_in(ROOT / "docs" / "api.md")


def without_discord(source):
    prelude = f"import sys; sys.modules['discord'] = None; sys.path.insert(0, {str(ROOT)!r})\n"
    command = [sys.executable, "-W", "error::DeprecationWarning:__main__", "-c", prelude + source]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_first_example_plays_a_match_into_the_default_database():
    assert re.search(r"Match 1 is finished: 10[12] wins", without_discord(EXAMPLES[0]))
    assert '"players": ["10' in run("export").output


@pytest.mark.slow
def test_the_examples_run_one_after_another_in_one_folder():
    assert len(EXAMPLES) == 3 and all(map(without_discord, EXAMPLES))


@pytest.mark.slow
@pytest.mark.parametrize("number", range(3))
def test_the_examples_of_an_earlier_release_run_unchanged(number):
    assert without_discord(examples_in(DATA / "api-97d687d.md")[number])


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene", ["clock_runs_out", "tournament", "search_and_computer", "use_cases_guard_themselves"]
)
def test_the_core_runs_by_itself(scene):
    assert "done" in without_discord(f"from tests.support import headless; headless.run({scene!r})")


@pytest.mark.slow
def test_an_unmasked_match_on_a_screen_is_a_type_error(tmp_path):
    (script := tmp_path / "leak.py").write_text(
        "from bot.model.match_state import MatchState\n"
        "from bot.model.match_view import MatchView\n"
        "from bot.screens import board\n"
        "from bot.screens.match_display import MatchDisplay\n"
        "def show(whole: MatchState, seen: MatchView) -> None:\n"
        "    board.challenge(seen.match), MatchDisplay(seen)\n"
        "    board.challenge(whole.match)\n"
        "    MatchDisplay(whole)\n"
    )
    command = [sys.executable, "-m", "mypy", str(script)]
    found = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=False).stdout
    assert re.findall(r"leak.py:(\d+): error: .*\[arg-type]", found) == ["7", "8"], found
