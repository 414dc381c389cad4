"""Random matches a CPU second, through views, legal moves and checked play."""

import time
from random import Random

from bot.engine.game import Game
from bot.engine.pieces import Rules, shuffled
from bot.engine.view import legal_moves


def random_match(rules: Rules, rng: Random) -> Game:
    game = Game.start(rules, shuffled(rng))
    while game.outcome is None:
        seat = game.mover
        if seat is None:
            game = game.deal(shuffled(rng))
        else:
            game = game.play(seat, rng.choice(legal_moves(game.view(seat))))
    return game


def matches_a_second(matches: int = 10_000) -> float:
    rng = Random(1)
    began = time.process_time()
    for index in range(matches):
        random_match(tuple(Rules)[index % 2], rng)
    return matches / (time.process_time() - began)


if __name__ == "__main__":
    print(f"{matches_a_second():.0f} random matches a CPU second")
