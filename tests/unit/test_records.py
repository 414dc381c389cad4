"""`hanamikoji replay` and `hanamikoji think`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from tests.support.samples import DECK, ROOT, conformance

RECORD, RESULT = conformance()[0]
TEXT = json.dumps(RECORD)
VIEW = {
    "rules": "veiled",
    "seat": 1,
    "starter": 0,
    "favor": [None, 0, None, None, 1, None, None],
    "cards": "gfdaegb",
    "moves": ["secret ?", "gift dgg", "take g", "competition c?/e?"],
}


def replay(content, *flags):
    Path("record.json").write_bytes(content.encode() if isinstance(content, str) else content)
    return CliRunner().invoke(main, ["replay", "record.json", *flags])


def with_moves(*moves, **fields):
    return json.dumps({**RECORD, "rounds": [{"deck": DECK, "moves": list(moves)}], **fields})


def test_replay_prints_each_reference_result():
    result = replay("\n".join(json.dumps(record) for record, _ in conformance()), "--json")
    assert list(map(json.loads, result.stdout.splitlines())) == [end for _, end in conformance()]


def test_an_unfinished_match_has_no_winner_and_a_resigned_one_has():
    assert replay(with_moves("secret f"), "--json").stdout == (
        '{"winner": null, "reason": null, "favor": [null, null, null, null, null, null, null], '
        '"rounds": 1}\n'
    )
    resigned = replay(with_moves(forfeit={"seat": 0, "reason": "resignation"}), "--json")
    assert resigned.stdout.startswith('{"winner": 1, "reason": "resignation"')


def test_replay_tells_the_match_in_words():
    told = replay(json.dumps(conformance()[3][0])).stdout
    assert "Seat 0 played a Trade Off of Flute and Shamisen." in told
    assert "Seat 1 wins with 3 geishas and 11 charm, against 2 geishas and 4 charm." in told


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        f"\r\n\r\n  {TEXT}\r\n\r\n",
        json.dumps(RECORD, indent="\t").replace("\n", "\r"),
        json.dumps([RECORD], indent=2),
        TEXT.upper(),
        TEXT.replace('"', "“"),
        TEXT.replace("gift ", "gift   ")
        .replace("trade-off", "Trade Off")
        .replace("cf/eb", "cf / eb"),
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(content):
    assert json.loads(replay(content, "--json").stdout) == RESULT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            f"{TEXT}\n{with_moves('secret f', 'gift ccc')}",
            "record 2: round 1, move 2 ('gift ccc'): You do not hold",
        ),
        (with_moves("gift fx"), "round 1, move 1 ('gift fx'): This move is written like"),
        (with_moves("secret ?"), "'?' is not a card"),
        (with_moves("dance"), "A move starts with secret"),
        (with_moves(7), "round 1, move 1: Input should be a valid string"),
        (with_moves(rules="house"), "rules: Input should be 'veiled' or 'classic'"),
        (with_moves(format="hanamikoji/2"), "format: Input should be 'hanamikoji/1'"),
        (
            with_moves(rounds=[{"deck": "a" + DECK[1:], "moves": []}]),
            "3 Flute for 2 and 2 Shamisen for 3",
        ),
        (
            with_moves(rounds=[{"deck": DECK, "moves": []}] * 2),
            "round 2, deck: The round before is not",
        ),
        (
            with_moves(rounds=[*RECORD["rounds"], RECORD["rounds"][0]]),
            "round 4, deck: The match is over",
        ),
        (TEXT[:-5], "it is not JSON"),
        ('{"rules": "veiled", "rules": "classic"}', "stands twice"),
        ("7", "expected a JSON object"),
        ("", "holds no record"),
        (b"\x89PNG\r\n\x1a\n\xff", "it is not JSON"),
        ("[" * 50_000, "nesting too large"),
        ('{"a": "' + "x" * 5_000_000, "longer than the limit of 100,000"),
        ("{\n" + " \n" * 200_000, "longer than the limit of 100,000"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_record_exits_1_and_names_the_place_and_the_cause(content, message):
    result = replay(content, "--json")
    assert result.exit_code == 1 and message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_missing_file_exits_1():
    result = CliRunner().invoke(main, ["replay", "nowhere.json"])
    assert result.exit_code == 1 and "Cannot read nowhere.json" in result.stderr


@pytest.mark.slow
def test_think_answers_each_view_before_the_next_arrives():
    command = [sys.executable, "-m", "bot.cli", "think", "--level", "hard"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT)}, **pipes) as think:
        for _ in range(2):
            print(json.dumps(VIEW), file=think.stdin, flush=True)
            assert json.loads(think.stdout.readline())["move"] in ("pile 1", "pile 2")
    assert think.returncode == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards": "gfdaegbb"}, "has received 7 cards, not 8"),
        ({"cards": "gccaegd"}, "3 Scroll cards; only 2 exist"),
        ({"cards": "gfdaefb"}, "hand lacks Blossom."),
        ({"cards": "g"}, "6 to 10 cards"),
        ({"moves": ["secret c"]}, "this seat may not know the cards"),
        ({"moves": ["secret ?", "secret ?"]}, "must know its own cards"),
        ({"moves": ["secret ?", "secret g"]}, "not this seat's move"),
        ({"moves": ["secret ?", "secret g", "secret ?"]}, "already used Secret"),
        ({"moves": ["take g"]}, "no offer to answer"),
        ({"rules": "classic"}, "this seat must know the cards"),
        ({"favor": [0, 0, 0, 0, None, None, None]}, "already won"),
        ({"favor": [None]}, "favor: List should have at least 7"),
        ({"seat": 2}, "seat: Input should be 0 or 1"),
    ],
)
def test_an_impossible_view_gets_a_clear_error_and_the_next_is_still_answered(changes, message):
    lines = f"{json.dumps(VIEW | changes)}\n\n{json.dumps(VIEW)}\n"
    result = CliRunner().invoke(main, ["think"], input=lines)
    refusal, answer = map(json.loads, result.stdout.splitlines())
    assert message in refusal["error"] and "line 1" in result.stderr
    assert answer["move"].startswith("pile") and result.exit_code == 1


def test_the_documented_examples_run():
    page = (ROOT / "docs" / "records.md").read_text()
    record, result, view = re.findall(r"```json\n(.*?)```", page, re.DOTALL)
    assert replay(record, "--json").stdout == result
    assert CliRunner().invoke(main, ["think"], input=view).stdout.startswith('{"move": "pile ')
