"""The part of a panel that makes a move: picking cards, arranging piles, answering an offer."""

from dataclasses import replace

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
from bot.engine.notation import write_cards, write_move
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Cards, Item, Rules, listed, named
from bot.engine.view import View, legal_moves, plays_of
from bot.screens.narration import move_words, pile_words
from bot.screens.parts import Block, Button, Menu, Option, control, lines
from bot.screens.phrases import (
    bold_term_and_meaning,
    card_list,
    cards,
    sentences,
    term_and_meaning,
    with_icon,
)
from bot.screens.position_display import PositionDisplay
from bot.words import lazy_text, say, say_as, translate

ACTION_HELP = {
    Action.SECRET: lazy_text("hidden, scores for you"),
    Action.TRADE_OFF: lazy_text("discarded unseen"),
    Action.GIFT: lazy_text("they take 1, you get 2"),
    Action.COMPETITION: lazy_text("two piles; they take one, you get the other"),
}


def play_button(
    match_id: int | str, ply: int, move: Move, label: str, icon: Item | None = None
) -> Button:
    return Button(label, control("play", match_id, ply, write_move(move)), "success", icon)


def answer_label(view: View, move: Take | TakePile) -> str:
    """Return an answer's autocomplete label, with what each side gets. A button is too short."""
    shares = _shares(view.offer, move)
    if isinstance(move, Take):
        return say_as("menu", "Take {mine} (they get {theirs})", **shares)
    return say_as("menu", "Pile {number}: {mine} (they get {theirs})", **shares)


def geisha_summary(view: View, item: Item) -> str:
    """Return a geisha's charm, cards and token, for when a phone has scrolled the picture away."""
    assert view.seat is not None
    counts = say_as(
        "menu",
        "{charm} charm · you {mine}, them {theirs}",
        charm=item.charm,
        mine=view.counted(view.seat, item),
        theirs=view.counted(view.seat.other, item),
    )
    if (holder := view.favor[item]) is None:
        return counts
    token = say_as("menu", "token yours") if holder is view.seat else say_as("menu", "token theirs")
    return f"{counts} · {token}"


def answer_controls(sight: PositionDisplay, marked: Move | None = None) -> list[Block | None]:
    """Return the buttons that answer an offer, with the details as text: phones cut long labels."""
    view, told, row = sight.view, [], []
    assert view.offer is not None
    for move in (move for move in legal_moves(view) if isinstance(move, Take | TakePile)):
        shares = _shares(view.offer, move)
        if isinstance(move, Take):
            told.append(say("**{mine}:** they get {theirs}.", **shares))
            label, icon = say_as("button", "Take {card}", card=move.card.label), move.card
        else:
            told.append(say("**Pile {number}:** you get {mine}; they get {theirs}.", **shares))
            label, icon = say_as("button", "Take pile {number}", **shares), None
        button = play_button(sight.key, view.ply, move, label, icon)
        row.append(button if marked in (None, move) else replace(button, style="secondary"))
    gift = isinstance(view.offer, Gift)
    ask = (
        say("**Take one card** for your side.") if gift else say("**Take one pile** for your side.")
    )
    offered = view.offer.tops if isinstance(view.offer, VeiledPiles) else view.offer.cards
    stakes = (
        f"-# {term_and_meaning(with_icon(i), geisha_summary(view, i))}"
        for i in sorted(set(offered))
    )
    return [lines(sentences([ask, sight.my_time()]), *stakes, *told), tuple(row)]


def action_controls(
    sight: PositionDisplay, picked: Cards, piles: Competition | None
) -> tuple[list[Block | None], Play | None]:
    """Return the controls for picking an action's cards, and the move to confirm, if any."""
    view, key = sight.view, sight.key
    assert view.seat is not None
    left = view.actions[view.seat]
    picked = picked or (view.own.hand if len(left) == 1 else ())
    prompt = say("**Pick cards.** The number decides the action.")
    if len(left) == 1:
        prompt = say("**Your last action** takes the cards that you have left.")
    meant = [action for action in left if action == len(picked)] or left
    sizes = listed((str(action.value) for action in left), "or")
    blocks: list[Block | None] = [
        lines(
            sentences([prompt, sight.my_time()]),
            *map(_help, meant),
        ),
        Menu(
            # A new id for each state, or picking the same cards again would send nothing.
            control("pick", key, view.ply, write_cards(picked) or "-"),
            say_as("menu", "Pick {numbers} of your cards", numbers=sizes),
            _card_options(view, picked),
            least=min(left),
            most=max(left),
        ),
    ]
    if not picked:
        return blocks, None
    if (action := Action(len(picked))) not in left:
        return [*blocks, _already_used(action, left)], None
    ways = _distinct(plays_of(picked, view.rules))
    move = ways[0] if len(ways) == 1 else piles
    if len(ways) > 1:
        blocks.append(_pile_menu(sight, ways, piles))
    if move:
        confirm = play_button(key, view.ply, move, _confirm_label(move))
        blocks += [_preview(move, view.rules), (confirm,)]
    return blocks, move


def outlook(view: View) -> list[str]:
    """Return two lines: the unseen cards, and the geishas already decided this round."""
    assert view.seat is not None
    settled = decided(view)
    mine, theirs, nobodys = (
        [item for item in settled if settled[item] is holder]
        for holder in (view.seat, view.seat.other, None)
    )
    fates = sentences(
        [
            say("{geishas} yours.", geishas=named(mine)) if mine else None,
            say("{geishas} theirs.", geishas=named(theirs)) if theirs else None,
            say("{geishas} nobody’s.", geishas=named(nobodys)) if nobodys else None,
        ]
    )
    unseen = say("Unseen cards: {cards}.", cards=card_list(view.unseen, icons=False))
    fixed = say("Decided this round: {fates}", fates=fates)
    return [f"-# {unseen}", f"-# {fixed if fates else say('No geisha is decided this round yet.')}"]


def choice_words(move: Move, rules: Rules, offer: SeenMove | None) -> str:
    """Return a move as a noun phrase, naming a chosen pile by its cards."""
    if isinstance(move, TakePile):
        return say("taking pile {number} ({mine})", **_shares(offer, move))
    return move_words(move, rules)


def _help(action: Action) -> str:
    term = say("{cards}, {action}", cards=cards(action.value), action=action.label)
    return bold_term_and_meaning(term, ACTION_HELP[action])


def _shares(offer: SeenMove | None, move: Take | TakePile) -> dict[str, object]:
    """Return the message fields for what an answer gives the chooser and the giver."""
    if isinstance(move, Take):
        assert isinstance(offer, Gift)
        return {"mine": move.card.label, "theirs": card_list(divide(offer, move)[1], False)}
    if isinstance(offer, VeiledPiles):
        piles = [say("{card} + hidden", card=top.label) for top in offer.tops]
    else:
        assert isinstance(offer, Competition)
        piles = [pile_words(pile, Rules.CLASSIC) for pile in offer.piles]
    return {"number": move.index + 1, "mine": piles[move.index], "theirs": piles[1 - move.index]}


def _already_used(action: Action, left: tuple[Action, ...]) -> str:
    ways = (say("{number} for {action}", number=a.value, action=a.label) for a in left)
    return say(
        "**You already used {action} this round.** Pick {choices}.",
        action=action.label,
        choices=listed(ways, "or"),
    )


def _card_options(view: View, picked: Cards) -> tuple[Option, ...]:
    hand, options = view.own.hand, []
    for index, item in enumerate(hand):
        nth = hand[:index].count(item)
        value, chosen = f"{item.letter}{nth}", nth < picked.count(item)
        options.append(
            Option(translate(item.label), value, geisha_summary(view, item), item, chosen)
        )
    return tuple(options)


def _distinct(plays: tuple[Play, ...]) -> list[Play]:
    """Keep one order of two piles with the same top card: the referee randomises it anyway."""
    return [p for p in plays if not isinstance(p, Competition) or p.piles[0] <= p.piles[1]]


def _pile_menu(sight: PositionDisplay, ways: list[Play], chosen: Competition | None) -> Menu:
    """Return the menu of pile arrangements, grouped by which cards they pair."""
    offers = (way for way in ways if isinstance(way, Competition))
    options = []
    for way in sorted(offers, key=lambda way: sorted(map(sorted, way.piles))):
        piles, seen = [pile_words(pile, Rules.CLASSIC) for pile in way.piles], None
        if sight.view.rules is Rules.VEILED:
            piles = [
                say_as("menu", "{top} hides {under}", top=top.label, under=under.label)
                for top, under in way.piles
            ]
            seen = say_as("menu", "They see only {cards}", cards=named(way.tops))
        options.append(Option(" | ".join(piles), write_move(way), seen, chosen=way == chosen))
    state = write_move(chosen) if chosen else write_cards(ways[0].cards)
    target = control("piles", sight.key, sight.view.ply, state)
    return Menu(target, say_as("menu", "Arrange the two piles"), tuple(options))


def _preview(move: Play, rules: Rules) -> str | None:
    """Return a Gift or Competition in full, which is too long for its confirm button."""
    if isinstance(move, Gift):
        return say("**Your Gift:** {cards}.", cards=card_list(move.cards))
    if not isinstance(move, Competition):
        return None
    piles, tops = (pile_words(pile, rules) for pile in move.piles), map(with_icon, move.tops)
    return lines(
        say("**Your piles:** {piles}.", piles=" | ".join(piles)),
        say("They will see all four cards.")
        if rules is Rules.CLASSIC
        else say("They will see {cards}, each on top of a hidden card.", cards=listed(tops)),
    )


def _confirm_label(move: Play) -> str:
    if move.action is Action.SECRET:
        return say_as("button", "Keep {card} as my Secret", card=named(move.cards))
    if move.action is Action.TRADE_OFF:
        return say_as("button", "Trade off {cards}", cards=named(move.cards))
    if move.action is Action.GIFT:
        return say_as("button", "Offer this Gift")
    return say_as("button", "Offer these piles")
