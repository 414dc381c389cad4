import json
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"

DECK = "edbeafggfdaebfdccfggg"
"""The starter holds a b d e f g and draws f; the other holds a b d e f g and draws d."""


@cache
def conformance():
    lines = map(json.loads, (DATA / "conformance.jsonl").read_text().splitlines())
    return [(line["record"], line["result"]) for line in lines]
