"""Lists the moves that the lesson accepts: those that the coach puts near its best."""

import json

from bot.ai.advice import essence
from bot.ai.ranking import Estimates
from bot.ai.solver import sure_wins
from bot.engine.notation import write_move
from bot.learning import lesson

AS_GOOD = 0.02


def good_moves() -> dict[str, list[str]]:
    found = {}
    for view in map(lesson.view_at, range(lesson.FIRST_MOVE, lesson.SCORING)):
        scales, sure = Estimates(view), set(map(essence, sure_wins(view)))
        chances = {m: 1 if essence(m) in sure else scales.chance(m) for m in scales.by_instinct}
        enough = 1 if sure else max(chances.values()) - AS_GOOD
        found[str(view.ply)] = sorted(write_move(m) for m in chances if chances[m] >= enough)
    return found


if __name__ == "__main__":
    lesson.GOOD_MOVES.write_text(json.dumps(good_moves(), indent=2) + "\n", encoding="utf-8")
