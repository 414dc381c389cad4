"""Installed outside the checkout, the bot plays a match, pictures included."""

import os
import subprocess
import sys
from random import Random

import pytest

from tests.support.browser import running_demo, visiting
from tests.support.samples import ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEST_INSTALLS"), reason="downloads packages; set TEST_INSTALLS=1"
)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_plays_a_match(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    programs = tmp_path / "venv" / "bin"
    pip = [programs / "pip", "--quiet"]
    # The pip that comes with Python 3.11 takes `name @ URL` only if the URL has a host.
    place = f"git+{ROOT.as_uri().replace('file://', 'file://localhost')}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", ROOT], check=True)
        place = next(tmp_path.glob("*.whl")).as_uri()
    locked = ["--no-compile", "--constraint", ROOT / "requirements" / "dev.txt"]
    subprocess.run([*pip, "install", *locked, f"hanamikoji[demo] @ {place}"], check=True)

    with running_demo(programs / "hanamikoji") as address, visiting(address, 1280, 800) as visitor:
        visitor.play_a_match(Random(1))
        assert visitor.live_table().locator(".portrait").count() == 7
    subprocess.run([programs / "python", "-m", "bot.ai.warm_up"], check=True)
