"""The yardstick: single-observer information-set MCTS with random playouts to the match's end."""

import math
from random import Random

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai import network
from bot.ai.belief import imagine
from bot.ai.fast_rules import NOBODY, STARTER, TURN, VEILED
from bot.ai.jit import Ints, compiled
from bot.ai.packing import unpack_move
from bot.ai.player import shuffle_piles
from bot.engine.moves import Move
from bot.engine.pieces import TURNS
from bot.engine.view import View, legal_moves
from training.selfplay import deal

EXPLORATION = 0.7
# A node's columns. The tree is a hash table keyed by parent and move; row 0 is the root.
KEY, VISITS, WINS, AVAILABLE = range(4)


def choose(view: View, iterations: int, seed: int) -> Move:
    legal = legal_moves(view)
    if len(legal) == 1:
        return legal[0]
    rng = Random(seed)
    worlds, _ = imagine(network.load(), network.workspace(), view, rng, iterations, infer=False)
    tree = np.zeros((1 << (4 * iterations).bit_length(), 4), np.int64)
    _grow(tree, worlds, np.zeros(rules.MAX_MOVES, np.int64), np.zeros((16, 2), np.int64))
    children = tree[(tree[:, KEY] > 0) & (tree[:, KEY] < 1 << 15)]
    move = unpack_move(int(children[children[:, VISITS].argmax(), KEY]))
    return shuffle_piles(move, rng)


@compiled
def _row(tree: Ints, key: int) -> int:
    row = key * 6364136223846793005 >> 40 & len(tree) - 1
    while row == 0 or (tree[row, KEY] != key and tree[row, KEY] != 0):
        row = (row + 1) & len(tree) - 1
    return row


@compiled
def _grow(tree: Ints, worlds: Ints, moves: Ints, path: Ints) -> None:
    for world in range(len(worlds)):
        state, node, depth, untried = worlds[world], 0, 0, 0
        while state[TURN] < TURNS and not untried:
            chosen, best = 0, -1.0
            for index in range(rules.list_moves(state, moves, bool(state[VEILED]))):
                child = tree[_row(tree, node << 15 | moves[index])]
                if not child[VISITS]:
                    untried += 1
                    if not rules.roll(state, untried):
                        chosen = moves[index]
                    continue
                child[AVAILABLE] += 1
                if not untried:
                    doubt = math.sqrt(math.log(child[AVAILABLE]) / child[VISITS])
                    bound = child[WINS] / child[VISITS] + EXPLORATION * doubt
                    if bound > best:
                        chosen, best = moves[index], bound
            key = node << 15 | chosen
            node = _row(tree, key)
            if untried:
                tree[node, KEY], tree[node, AVAILABLE] = key, 1
            path[depth, 0], path[depth, 1] = node, rules.mover(state)
            depth += 1
            rules.play(state, chosen)
        winner = _random_finish(state, moves)
        for step in range(depth):
            tree[path[step, 0], VISITS] += 1
            tree[path[step, 0], WINS] += path[step, 1] == winner


@compiled
def _random_finish(state: Ints, moves: Ints) -> int:
    while True:
        while state[TURN] < TURNS:
            size = rules.list_moves(state, moves, bool(state[VEILED]))
            rules.play(state, moves[rules.roll(state, size)])
        winner = rules.score(state)
        if winner != NOBODY:
            return winner
        state[STARTER] ^= 1
        deal(state)
        rules.draw(state)
