"""The mean accuracy of each player in recorded matches.

    python -m training.arena easy master --matches 200 --record matches.jsonl
    python -m training.accuracy matches.jsonl judged.jsonl

Judging is slow, so the second file keeps each match's choices, and a later run goes on from it.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

from bot.ai import coach
from bot.ai.levels import Choice, accuracy
from bot.engine.pieces import Seat
from bot.engine.record import read_record


def judged(record: dict[str, object], seat: Seat) -> list[Choice]:
    game = read_record(record)
    turns = (position for position in game.positions() if position.mover is not None)
    moves = zip(turns, game.moves, strict=False)
    made = [(turn.view(seat), move) for turn, (by, move) in moves if by is seat]
    return list(coach.choices(made).choices)


def main(matches: Path, kept: Path) -> None:
    with kept.open("a+") as file:
        file.seek(0)
        rows = [json.loads(line) for line in file]
        for record in map(json.loads, matches.read_text().splitlines()[len(rows) :]):
            rows.append([record["names"][0], judged(record, Seat(record["seat"]))])
            print(json.dumps(rows[-1]), file=file, flush=True)
    scores = defaultdict(list)
    for name, choices in rows:
        scores[name].append(accuracy([Choice(*choice) for choice in choices]))
    for name, found in scores.items():
        print(f"{name:8} {fmean(found):5.1f} (sd {stdev(found):.1f}, {len(found)} matches)")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
