"""What a player moves with, in a match or an exercise: their table, their cards, and a draft."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cachetools import LRUCache

from bot.ai.advice import Advice
from bot.art import table
from bot.art.raster import COMPACT
from bot.engine.moves import (
    Competition,
    Gift,
    Move,
    Play,
    SeenMove,
    Take,
    TakePile,
    VeiledPiles,
    divide,
)
from bot.engine.notation import write_move
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Cards, Item, Rules, named
from bot.engine.scoring import Scoring
from bot.engine.view import View, legal_moves, plays_of
from bot.screens import narration
from bot.screens.match_display import PositionDisplay
from bot.screens.parts import Block, Button, Buttons, Picture, Screen, control, lines
from bot.screens.phrases import (
    bold_term_and_meaning,
    card_list,
    cards,
    sentence,
    sentences,
    term_and_meaning,
    with_icon,
)
from bot.words import current_language, lazy_text, say, say_as, translate

ACTION_HELP = {
    Action.SECRET: lazy_text("hidden, scores for you"),
    Action.TRADE_OFF: lazy_text("discarded unseen"),
    Action.GIFT: lazy_text("they take 1, you get 2"),
    Action.COMPETITION: lazy_text("two piles; they take one, you get the other"),
}
_IN_BRIEF = ACTION_HELP | {
    Action.GIFT: lazy_text("they take one, you the rest"),
    Action.COMPETITION: lazy_text("they take one of two piles"),
}
"""A beginner reads these above their cards, where each has one line of a phone."""
RAISED = "↑"
_MOST_IN_A_ROW = 3
"""A fourth would wrap on a narrow phone once some are raised, and move under the next tap."""
_last_tables: LRUCache[object, tuple[object, Picture]] = LRUCache(3000)
"""Each player's latest table, with all that it was made from. It is most of a panel's cost."""


class HandCard(NamedTuple):
    """One card of a hand. `copy` counts from 0 among those of the same item."""

    item: Item
    copy: int

    def __str__(self) -> str:
        return f"{self.item.letter}{self.copy}"


class Draft(NamedTuple):
    """A move being composed, or a page that the panel shows instead. It is valid for one ply."""

    ply: int = -1
    hint: Move | None = None
    """The move that was hinted at. Its cards are raised until any is tapped."""
    question: Screen | None = None
    advice: Advice | None = None
    """The analysis that the hint came from."""
    taps: tuple[tuple[int, HandCard], ...] | None = None
    """The raised cards, once any has been tapped, each with a number that orders the taps."""
    more: bool = False
    """Whether the page behind More is open."""

    @property
    def raised(self) -> tuple[HandCard, ...]:
        """The raised cards, in the order of their taps."""
        return tuple(card for _, card in self._all_taps())

    def at(self, ply: int) -> "Draft":
        """Return this draft if it was made at `ply`, or else an empty one."""
        return self if self.ply == ply else Draft(ply)

    def tapped(self, card: HandCard, when: int) -> "Draft":
        """Raise a card, or lower it. `when` orders quick taps, which can overtake each other."""
        before = self._all_taps()
        taps = [tap for tap in before if tap[1] != card]
        taps += [(when, card)] if len(taps) == len(before) else []
        return Draft(self.ply, hint=self.hint, advice=self.advice, taps=tuple(sorted(taps)))

    def _all_taps(self) -> tuple[tuple[int, HandCard], ...]:
        move = (
            Competition((min(self.hint.piles), max(self.hint.piles)))
            if isinstance(self.hint, Competition)
            else self.hint
        )
        chosen = numbered(move.cards) if isinstance(move, Play) else ()
        return tuple(enumerate(chosen)) if self.taps is None else self.taps


Change = Callable[[Draft], Draft]
"""Turns the draft that a message had into the one to show."""


def numbered(cards: Cards) -> tuple[HandCard, ...]:
    return tuple(HandCard(item, cards[:index].count(item)) for index, item in enumerate(cards))


def move_of(raised: Cards, view: View) -> Play | None:
    """Return the move that raised cards make, or None if no action that is left takes so many.

    Four cards are top, under, top, under. The piles are sorted, so that the order of the taps
    tells the opponent nothing.
    """
    if len(raised) not in view.actions[view.me]:
        return None
    if len(raised) < Action.COMPETITION:
        return plays_of(tuple(sorted(raised)), view.rules)[0]
    piles = [(raised[0], raised[1]), (raised[2], raised[3])]
    if view.rules is Rules.CLASSIC:
        piles = [(min(pile), max(pile)) for pile in piles]
    return Competition((min(piles), max(piles)))


def play_button(
    match_id: int | str, ply: int, move: Move, label: str, icon: Item | None = None
) -> Button:
    return Button(label, control("play", match_id, ply, write_move(move)), "success", icon)


def hand_controls(
    display: PositionDisplay, raised: Sequence[HandCard], beginner: bool = False
) -> tuple[list[Block | None], Play | None]:
    """Return a caption and the rows of cards, and the move that the raised cards make, if any."""
    view = display.view
    if no_choice := _has_one_move(view):
        raised = numbered(view.own.hand)
    move = move_of(tuple(card.item for card in raised), view)
    hand = [
        _card_button(display, card, card in raised, no_choice) for card in numbered(view.own.hand)
    ]
    caption = _effect(move, view.rules) if move else _prompt(view, len(raised), beginner)
    return [caption, *_rows(hand)], move


def confirm_label(action: Action) -> str:
    labels = {
        Action.SECRET: say_as("button", "Keep as Secret"),
        Action.TRADE_OFF: say_as("button", "Trade off"),
        Action.GIFT: say_as("button", "Offer this Gift"),
        Action.COMPETITION: say_as("button", "Offer these piles"),
    }
    return labels[action]


def action_help(actions: Sequence[Action]) -> list[str]:
    """Return a line for each action, with its number of cards and what it does."""
    terms = (say("{cards}, {action}", cards=cards(a.value), action=a.label) for a in actions)
    return [bold_term_and_meaning(t, ACTION_HELP[a]) for t, a in zip(terms, actions, strict=True)]


def _has_one_move(view: View) -> bool:
    return len(view.actions[view.me]) == 1 and len(legal_moves(view)) == 1


def _card_button(display: PositionDisplay, card: HandCard, raised: bool, fixed: bool) -> Button:
    mark, item = RAISED if raised else "", card.item
    return Button(
        f"{mark}{item.charm}",
        control("card", display.key, display.view.ply, card),
        "primary" if raised else "secondary",
        item,
        disabled=fixed,
        label_without_icon=f"{mark}{translate(item.label)} {item.charm}",
    )


def _rows(hand: Sequence[Button]) -> list[Buttons]:
    """Return the fewest rows that hold the cards, as even as can be: seven are 3, 2 and 2."""
    count, left = -(-len(hand) // _MOST_IN_A_ROW), iter(hand)
    return [tuple(islice(left, len(range(row, len(hand), count)))) for row in range(count)]


def _prompt(view: View, raised: int, beginner: bool) -> str:
    """Return what to tap, and the number of cards that each action left takes."""
    left = view.actions[view.me]
    if left == (Action.COMPETITION,):
        order = say("Top, under, top, under.")
        if view.rules is Rules.CLASSIC:
            order = say("First one pile, then the other.")
        return lines(say("**Tap your four cards.**"), f"-# {order}")
    sizes = {a: f"{a.value}\N{NO-BREAK SPACE}{translate(a.label)}" for a in left}
    if beginner and not raised:
        explained = (f"-# {term_and_meaning(sizes[a], _IN_BRIEF[a])}" for a in left)
        return lines(say("**Tap this many cards:**"), *explained)
    prompt = say("**Tap cards to raise them.**")
    if raised > max(left):
        prompt = say("**Too many.** Tap to lower one.")
    elif raised:
        prompt = say("**{action} is used.** Tap more.", action=Action(raised).label)
    return lines(prompt, f"-# {' · '.join(sizes.values())}")


def _effect(move: Play, rules: Rules) -> str:
    if not isinstance(move, Competition):
        named = bold_term_and_meaning(move.action.label, card_list(move.cards, icons=False))
        return lines(named, f"-# {sentence(ACTION_HELP[move.action])}")
    if rules is Rules.CLASSIC:
        piles = [
            say("{first} + {second}", first=with_icon(a), second=with_icon(b))
            for a, b in move.piles
        ]
    else:
        piles = [
            say("{top} + hidden ({under})", top=with_icon(top), under=under.label)
            for top, under in move.piles
        ]
    return lines(f"**{translate(move.action.label)}**", *piles)


def turn_controls(
    display: PositionDisplay,
    draft: Draft,
    idle: Buttons = (),
    first: Buttons = (),
    beginner: bool = False,
    instead: str | None = None,
) -> list[Block | None]:
    """Return the controls for the viewer's move, if it is theirs, and a last row of buttons.

    That row is `first` and then `idle`, whose place the confirming button takes. Words that
    say what to tap can stand `instead` of the cards' caption.
    """
    view, blocks = display.view, list[Block | None]()
    if view.my_move and view.offer:
        blocks = [instead, _answer_buttons(display, draft.hint)]
    elif view.my_move:
        blocks, move = hand_controls(display, draft.raised, beginner)
        blocks[0] = instead or blocks[0]
        if move:
            idle = (play_button(display.key, view.ply, move, confirm_label(move.action)),)
    return [*blocks, (*first, *idle)]


def answer_label(view: View, move: Take | TakePile) -> str:
    """Return an answer's autocomplete label, with what each side gets. A button is too short."""
    shares = _shares(view.offer, move)
    if isinstance(move, Take):
        return say_as("menu", "Take {mine} (they get {theirs})", **shares)
    return say_as("menu", "Pile {number}: {mine} (they get {theirs})", **shares)


def geisha_summary(view: View, item: Item) -> str:
    """Return a geisha's charm, cards and token, for a suggestion, which has no picture."""
    counts = say_as(
        "menu",
        "{charm} charm · you {mine}, them {theirs}",
        charm=item.charm,
        mine=view.counted(view.me, item),
        theirs=view.counted(view.me.other, item),
    )
    if (holder := view.favor[item]) is None:
        return counts
    token = say_as("menu", "token yours") if holder is view.me else say_as("menu", "token theirs")
    return f"{counts} · {token}"


def _answer_buttons(display: PositionDisplay, marked: Move | None) -> Buttons:
    """Return the buttons that answer an offer. With a `marked` move, only its button is green."""
    view, row = display.view, []
    for move in _answers(view):
        if isinstance(move, Take):
            label, icon = say_as("button", "Take {card}", card=move.card.label), move.card
        else:
            label, icon = say_as("button", "Take pile {number}", number=move.index + 1), None
        button = play_button(display.key, view.ply, move, label, icon)
        row.append(button if marked in (None, move) else replace(button, style="secondary"))
    return tuple(row)


def answer_lines(view: View) -> list[str]:
    """Return a line for each answer that the viewer can give, with what each side gets."""
    return [
        say("**{mine}:** they get {theirs}.", **_shares(view.offer, move))
        if isinstance(move, Take)
        else say(
            "**Pile {number}:** you get {mine}; they get {theirs}.", **_shares(view.offer, move)
        )
        for move in _answers(view)
    ]


def outlook(view: View) -> list[str]:
    """Return two lines: the unseen cards, and the geishas already decided this round."""
    settled = decided(view)
    mine, theirs, nobodys = (
        [item for item in settled if settled[item] is holder]
        for holder in (view.me, view.me.other, None)
    )
    fates = sentences(
        [
            say("{geishas} yours.", geishas=named(mine)) if mine else None,
            say("{geishas} theirs.", geishas=named(theirs)) if theirs else None,
            say("{geishas} nobody’s.", geishas=named(nobodys)) if nobodys else None,
        ]
    )
    fixed = say("Decided this round: {fates}", fates=fates)
    unseen = say("Unseen cards: {cards}.", cards=card_list(view.unseen, icons=False))
    return [f"-# {unseen}", f"-# {fixed if fates else say('No geisha is decided this round yet.')}"]


def choice_words(move: Move, rules: Rules, offer: SeenMove | None) -> str:
    """Return a move as a noun phrase, naming a chosen pile by its cards."""
    if isinstance(move, TakePile):
        return say("taking pile {number} ({mine})", **_shares(offer, move))
    return narration.move_words(move, rules)


def _answers(view: View) -> list[Take | TakePile]:
    moves = legal_moves(view) if view.offer else ()
    return [move for move in moves if isinstance(move, Take | TakePile)]


def _shares(offer: SeenMove | None, move: Take | TakePile) -> dict[str, object]:
    """Return the message fields for what an answer gives the chooser and the giver."""
    if isinstance(move, Take):
        assert isinstance(offer, Gift)
        return {"mine": move.card.label, "theirs": card_list(divide(offer, move)[1], False)}
    if isinstance(offer, VeiledPiles):
        piles = [say("{card} + hidden", card=top.label) for top in offer.tops]
    else:
        assert isinstance(offer, Competition)
        piles = [narration.pile_words(pile, Rules.CLASSIC) for pile in offer.piles]
    return {"number": move.index + 1, "mine": piles[move.index], "theirs": piles[1 - move.index]}


def own_table(
    display: PositionDisplay, scored: Scoring | None = None, moves: Sequence[str] = ()
) -> Picture:
    """Return the viewer's table, or a round's scoring in its place. Only its words tell `moves`.

    Raised cards are not in it, so a tap on a card can keep the picture that was built and sent.
    """
    player = display.key, display.view.seat
    facts = current_language(), display.view, display.colours, display.names, scored, moves
    if (last := _last_tables.get(player)) is None or last[0] != facts:
        last = _last_tables[player] = facts, _own_table(display, scored, moves)
    return last[1]


def _own_table(display: PositionDisplay, scored: Scoring | None, moves: Sequence[str]) -> Picture:
    view, names = display.view, display.names
    drawing = table.for_player(view, display.seating, scored)._replace(quality=COMPACT)
    if scored:
        title = say("Round {round} scoring.", round=scored.number)
        told = [title, *narration.scoring_lines(scored, names)]
    else:
        told = narration.table_lines(view, names)

    def words() -> str:
        more = [narration.verdict(scored, names)] if scored else outlook(view)
        return lines(*moves, *told, *more, *answer_lines(view))

    name = "scoring.png" if scored else "table.png"
    return display.with_own_cards(Picture(name, drawing, sentences(told), words))
