"""Sure wins: moves that win the match this round, whatever the unseen cards and the opponent do.

The opponent is taken to hold every unseen card, and to choose each one at the moment that it shows:
the viewer's draws, the cards under a veil and their own Secret too. That is plain minimax on one
view, and a win in it is one strategy that wins every deal.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bot.ai import fast_rules as rules
from bot.ai.advice import Branch, Line, essence
from bot.ai.fast_rules import COMPETITION, HAND, HIDDEN, OFFER, SHOWN, TAKE_PILE, TURN, USED
from bot.ai.jit import COMPILING, Ints, compiled
from bot.ai.packing import UNKNOWN, pack_move, seen_table, unpack_favor, unpack_move
from bot.engine.moves import Answer, FaceDown, Move, SeenMove, VeiledPiles
from bot.engine.pieces import ITEMS, TURNS, Action, Favor
from bot.engine.view import View, legal_moves

DUE = rules.DRAWS
"""Nobody knows the draws, so their slot holds what must show next: DRAW, or a veiled pile taken."""
DRAW = 7
EXACT_FROM_TURN = TURNS - 4
EARLY_POSITIONS = 150_000
"""Before the last four turns, the search for a proof gives up after this many."""
_UNDER = UNKNOWN << 6 | UNKNOWN << 12
_DEPTH, _EVENTS, _MEMO = 24, 1024, 1 << (16 if COMPILING else 14)
_NO_LEAD = 0x8888888
_ENDLESS = 1 << 62


class _Workspace(NamedTuple):
    """A state and its events for each depth, the positions proven, and how many more to try."""

    states: Ints
    events: Ints
    memo: Ints
    patience: Ints


def sure_wins(view: View) -> tuple[Move, ...]:
    """Return every sure win. Before the last four turns, none if none is quick to prove."""
    moves = legal_moves(view)
    if not moves:
        return ()
    work, seat, found = _workspace(view), int(view.seat or 0), []
    for move in moves:
        if _wins_after(work, 0, seat, pack_move(move)):
            found.append(move)
            work.patience[0] = _ENDLESS
    return tuple(found)


def missed_sure_wins(positions: Sequence[tuple[View, Move | None]]) -> list[int]:
    """Return the plies at which a player had a sure win, and played something else."""
    found = ((view.ply, move, sure_wins(view)) for view, move in positions if move)
    return [ply for ply, move, sure in found if sure and essence(move) not in map(essence, sure)]


def refutation(view: View, move: Move) -> Line | None:
    """Return a way for the round to go on from a move, and not be won. A sure win has none.

    It starts with that move, after the piles in full if it answers veiled ones. The viewer puts
    up a fight: their later moves leave the fewest ways to fail.
    """
    table = _Table(view)
    if table.wins_after(pack_move(move)):
        return None

    def choose(events: list[int]) -> int:
        if table.viewer_chooses:
            return max(events, key=table.resistance)
        return next(event for event in events if not table.wins_after(event))

    return table.line_from(move, choose)


def winning_line(view: View, move: Move, to_the_end: bool = True) -> Line:
    """Play out a sure win, against the draws and replies that leave the fewest ways to win.

    Without `to_the_end` it stops at the viewer's next choice, if there is one.
    """
    table, branches = _Table(view), list[Branch]()

    def choose(events: list[int]) -> int | None:
        if table.viewer_chooses and not to_the_end and len(events) > 1:
            return None
        chosen = table.stubborn(events)
        branches.extend(table.branches(event for event in events if event != chosen))
        return chosen

    return table.line_from(move, choose)._replace(branches=tuple(branches))


def end_of_win(view: View, move: Move) -> Favor:
    """Return where the tokens are at the end of a sure win's line."""
    return _Table(view).end_after(pack_move(move))


def reply_to(view: View, move: Move) -> Line:
    """Return what follows a move in a puzzle: its refutation, or play up to the next choice."""
    return refutation(view, move) or winning_line(view, move, to_the_end=False)


def answer(view: View) -> Line | None:
    """Return the whole line of a view's first sure win, if it has one."""
    return next((winning_line(view, move) for move in sure_wins(view)), None)


class _Table:
    """One view, played on event by event."""

    def __init__(self, view: View) -> None:
        self._work, self._seat = _workspace(view), int(view.seat or 0)
        self._work.patience[0] = _ENDLESS
        self._state = self._work.states[0]

    @property
    def viewer_chooses(self) -> bool:
        return _viewer_chooses(self._state, self._seat)

    def wins_after(self, event: int, depth: int = 0) -> bool:
        return _wins_after(self._work, depth, self._seat, event)

    def ease_after(self, event: int) -> float:
        return _ease_after(self._work, 0, self._seat, event)

    def stubborn(self, events: list[int]) -> int:
        """Pick the next event of a sure win: a winning move, or the most awkward of the rest."""
        if self.viewer_chooses:
            return next(filter(self.wins_after, events))
        return min(events, key=self.ease_after)

    def end_after(self, event: int) -> Favor:
        """Return where a sure win leaves the tokens after an event, and keep the table as it is."""
        state, before = self._state, self._state.copy()
        _apply(state, self._seat, event)
        while not state[HIDDEN + 1 - self._seat]:
            _apply(state, self._seat, self.stubborn(self._events(0)))
        rules.score(state)
        favor = unpack_favor(*state[rules.FAVOR : rules.FAVOR + 2])
        rules.copy(before, state)
        return favor

    def branches(self, events: Iterable[int]) -> Iterator[Branch]:
        """Yield the end after each of the events, if they answer an offer of the viewer's."""
        if self._state[OFFER] and not self._state[DUE] and not self.viewer_chooses:
            for event in events:
                answer = unpack_move(event)
                assert isinstance(answer, Answer)
                yield Branch(Action(int(self._state[OFFER]) & 7), answer, self.end_after(event))

    def resistance(self, event: int) -> float:
        rules.copy(self._state, self._work.states[1])
        _apply(self._work.states[1], self._seat, event)
        return float(np.mean([self.wins_after(reply, 1) for reply in self._events(1)]))

    def line_from(self, move: Move, choose: Callable[[list[int]], int | None]) -> Line:
        """Play a move, and then whichever event `choose` picks, until it picks none."""
        state, moves, draws = self._state, list[SeenMove](), []
        event: int | None = pack_move(move)
        while event is not None and state[TURN] < TURNS:
            kind = event & 7
            if kind == DRAW:
                draws.append(ITEMS[event >> 3])
            elif state[DUE]:  # The piles in full, which belong before the answer to them.
                moves.insert(-1, unpack_move(event))
            elif kind < rules.GIFT and rules.mover(state) != self._seat:
                moves.append(FaceDown(Action(kind)))
            elif event & _UNDER != _UNDER:
                moves.append(unpack_move(event))
            _apply(state, self._seat, event)
            event = choose(self._events(0))
        if event is None and state[OFFER] & _UNDER == _UNDER:
            moves.append(VeiledPiles((ITEMS[state[OFFER] >> 3 & 7], ITEMS[state[OFFER] >> 9 & 7])))
        return Line(tuple(moves), tuple(draws), None if event is None else ITEMS[event >> 3])

    def _events(self, depth: int) -> list[int]:
        size = _list_events(self._work.states[depth], self._seat, self._work.events[depth])
        return list(map(int, self._work.events[depth][:size]))


def _workspace(view: View) -> _Workspace:
    states = np.zeros((_DEPTH, rules.STATE_SIZE), np.int64)
    states[0] = seen_table(view)
    patience = _ENDLESS if view.turn >= EXACT_FROM_TURN else EARLY_POSITIONS
    events, memo = np.zeros((_DEPTH, _EVENTS), np.int64), np.zeros((_MEMO, 3), np.int64)
    work = _Workspace(states, events, memo, np.array([patience], np.int64))
    # Python is several times quicker with its own lists and integers than with numpy's.
    return work if COMPILING else _Workspace(*(part.tolist() for part in work))


@compiled
def _viewer_chooses(state: Ints, seat: int) -> bool:
    return bool(not state[DUE] and state[TURN] < TURNS and rules.mover(state) == seat)


@compiled
def _list_events(state: Ints, seat: int, events: Ints) -> int:
    """Fill in all that can happen next, and return how many events that is."""
    unseen, size = state[HAND + 1 - seat], 0
    if state[DUE] == DRAW or state[TURN] == TURNS:
        for item in range(7):
            events[size] = DRAW | item << 3
            size += rules.count(unseen, item) > 0
        return size
    if state[DUE]:
        for x in range(7):
            for y in range(7):
                events[size] = state[OFFER] & ~_UNDER | x << 6 | y << 12
                size += rules.holds(unseen, rules.one(x) + rules.one(y))
        return size
    if state[OFFER] or rules.mover(state) == seat:
        return rules.list_moves(state, events, False)
    # Face-down cards stay unseen, and so do those under a veil until a pile is taken.
    used = state[USED + 1 - seat]
    veil = state[rules.VEILED] and not used & 8
    state[USED + 1 - seat] |= 3 | (8 if veil else 0)
    size = rules.list_moves(state, events, False)
    state[USED + 1 - seat] = used
    for x in range(7 if veil else 0):
        for y in range(x, 7):
            events[size] = COMPETITION | x << 3 | y << 9 | _UNDER
            size += rules.holds(unseen, rules.one(x) + rules.one(y))
    for kind in (rules.SECRET, rules.TRADE_OFF):
        events[size] = kind
        size += not used & kind
    return size


@compiled
def _apply(state: Ints, seat: int, event: int) -> None:
    other, kind, due = 1 - seat, event & 7, state[DUE]
    state[DUE] = 0
    if kind == DRAW:
        state[HAND + other] -= rules.one(event >> 3)
        state[HIDDEN + other if state[TURN] == TURNS else HAND + seat] += rules.one(event >> 3)
        return
    if due:
        state[HAND + other] -= rules.one(event >> 6 & 7) + rules.one(event >> 12 & 7)
        state[OFFER] = event
        rules.place(state, due)
    elif kind == TAKE_PILE and state[OFFER] & _UNDER == _UNDER:
        state[DUE] = event
        return
    elif kind < rules.GIFT and rules.mover(state) == other:
        state[USED + other] |= kind
        state[TURN] += 1
    else:
        rules.place(state, event)
        state[HAND + other] &= (1 << 28) - 1  # Cards under a veil were taken from past the last.
    if not state[OFFER] and state[TURN] < TURNS and rules.mover(state) == seat:
        state[DUE] = DRAW


@compiled
def _wins_after(work: _Workspace, depth: int, seat: int, event: int) -> bool:
    state = work.states[depth + 1]
    rules.copy(work.states[depth], state)
    _apply(state, seat, event)
    if state[HIDDEN + 1 - seat]:
        return rules.score(state) == seat
    lead = _NO_LEAD + state[SHOWN + seat] + state[HIDDEN + seat] - state[SHOWN + 1 - seat]
    cards = state[HAND] << 28 | state[HAND + 1]
    table = lead << 32 | state[OFFER] << 16 | state[DUE] << 8 | state[USED] << 4 | state[USED + 1]
    memo = work.memo[(cards * 6364136223846793005 + table) * 6364136223846793005 >> 40 & _MEMO - 1]
    if memo[0] == cards and memo[1] == table:
        return bool(memo[2])
    work.patience[0] -= 1
    if work.patience[0] < 0:
        return False
    mine, events = _viewer_chooses(state, seat), work.events[depth + 1]
    wins = not mine
    for index in range(_list_events(state, seat, events)):
        if _wins_after(work, depth + 1, seat, events[index]) == mine:
            wins = mine
            break
    memo[0], memo[1], memo[2] = cards, table, wins
    return wins


@compiled
def _ease_after(work: _Workspace, depth: int, seat: int, event: int) -> float:
    """Return the smallest share of moves that keep a sure win at the viewer's next choice.

    With no choice left it is over 1, and the less so the closer the scoring is.
    """
    state, events = work.states[depth + 1], work.events[depth + 1]
    rules.copy(work.states[depth], state)
    _apply(state, seat, event)
    if state[HIDDEN + 1 - seat]:
        rules.score(state)
        charm = 0
        for item in range(7):
            held = rules.count(state[rules.FAVOR + 1 - seat], item)
            charm += held * rules.count(rules.EVERY_CARD, item)
        return 3 - charm / 21
    size = _list_events(state, seat, events)
    if size > 1 and _viewer_chooses(state, seat):
        wins = 0
        for index in range(size):
            wins += _wins_after(work, depth + 1, seat, events[index])
        return wins / size
    ease = 3.0
    for index in range(size):
        ease = min(ease, _ease_after(work, depth + 1, seat, events[index]))
    return ease
