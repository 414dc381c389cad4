"""Moves and positions, made with the controls of a lesson, a puzzle or an analysis."""

import re

from bot.ai.advice import essence
from bot.ai.solver import sure_wins
from bot.engine.moves import Gift, VeiledPiles
from bot.engine.notation import read_move, write_cards, write_move
from bot.engine.pieces import ACTIONS, Item
from bot.engine.view import legal_moves
from bot.learning import puzzles
from bot.learning.analysis import CARD_FIELDS, Entry
from bot.learning.attempts import Key
from bot.model.limits import DAY

LESSON = ("secret b", "trade-off ab", "take c", "gift eee", "pile 1", "competition da/ff")


def picks(letters):
    return [f"{letter}{letters[:index].count(letter)}" for index, letter in enumerate(letters)]


async def make(member, page, notation):
    move = read_move(notation)
    if hasattr(move, "cards") and not any(part["disabled"] for part in page.cards.values()):
        await member.tap(page, *page.raised, *picks("".join(card.letter for card in move.cards)))
    buttons = [page.buttons[label]["custom_id"] for label in page.moves]
    assert buttons, page
    (target,) = [b for b in buttons if essence(read_move(b.rpartition(":")[2])) == essence(move)]
    await member.press(page, target)


def puzzle_position(page):
    """The position that a shipped puzzle's controls name, or None if it has none."""
    if found := re.search(r"hk:(?:card|play):puzzle:(\w+)([^:]*):", str(page.parts)):
        return puzzles.read_path(puzzles.puzzle(Key.read(found[1]).place).view, found[2])
    return None


async def solve(member, page):
    """Plays a shipped puzzle out, with the last of the moves that keep the win. Counts them."""
    moves = 0
    while view := puzzle_position(page):
        await make(member, page, write_move(sure_wins(view)[-1]))
        await member.club.thought()
        moves += 1
    return moves


def today(club):
    return int(club.env.now().timestamp() // DAY)


def todays(club):
    return puzzles.puzzle(puzzles.index_of_day(today(club)))


def wrong_moves(view, solution):
    moves = {essence(move): move for move in legal_moves(view)}
    return [move for key, move in moves.items() if key != essence(solution)]


def entry_of(view):
    me, own, task, offered = view.seat, view.own, "t", [(), ()]
    if isinstance(view.offer, Gift):
        task, offered = "g", [view.offer.cards, ()]
    elif view.offer:
        veiled = isinstance(view.offer, VeiledPiles)
        task, offered = "c", [(top,) for top in view.offer.tops] if veiled else view.offer.piles
    seats = list(enumerate((me, me.other)))
    used = [str(a + 4 * n) for n, seat in seats for a in ACTIONS if a not in view.actions[seat]]
    tokens = [
        (i.letter, i.letter.upper())[n] for n, seat in seats for i in Item if view.favor[i] is seat
    ]
    secret = () if own.secret is None else (own.secret,)
    cards = (own.hand, view.shown[me], view.shown[me.other], secret, own.traded, *offered)
    return Entry(view.rules.value, task, "".join(used), "".join(tokens), *map(write_cards, cards))


async def enter(member, view):
    entry, page = entry_of(view), await member.slash("analyse", rules=view.rules.value)
    for field in Entry._fields[1:]:
        if value := getattr(entry, field):
            await member.use(
                page, f"analyse-set:{field}", picks(value) if field in CARD_FIELDS else list(value)
            )
    return page
