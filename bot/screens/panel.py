"""A player's private panel: the table from their side, their cards, and the controls."""

from typing import NamedTuple

from bot.engine.moves import Competition, Gift, Move, Play, Take, TakePile, VeiledPiles, divide
from bot.engine.notation import write_cards, write_move
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Cards, Item, Rules, listed, named
from bot.engine.view import View, legal_moves, plays_of
from bot.screens import narration
from bot.screens.narration import pile_words
from bot.screens.parts import (
    Block,
    Button,
    Menu,
    Option,
    Screen,
    buttons,
    control,
    lines,
    screen,
)
from bot.screens.sight import GUIDE_BUTTON, Sight
from bot.screens.words import counted, moment, tallied, with_icon
from bot.store.rows import COMPUTER, Status

ACTION_HELP = {
    Action.SECRET: "hidden, scores for you",
    Action.TRADE_OFF: "discarded unseen",
    Action.GIFT: "they take 1, you get 2",
    Action.COMPETITION: "two piles; they take one, you get the other",
}


class Draft(NamedTuple):
    """A move in the making. It holds for one position only."""

    ply: int = -1
    cards: Cards = ()
    piles: Competition | None = None
    hint: Move | None = None


def panel(sight: Sight, draft: Draft, notice: str | None = None, elsewhere: bool = False) -> Screen:
    match, view = sight.match, sight.view
    assert view.seat is not None
    about = f"-# Match #{match.id} against {sight.mention(view.seat.other)} · {match.rules} rules"
    if match.status is not Status.RUNNING:
        won = match.status is Status.FINISHED and match.winner is view.seat
        title = "You won!" if won else "The match is over"
        return screen(f"### {title}\n{about}", *sight.ending(), sight.afterwards())

    place = f" · <#{match.channel_id}>" if elsewhere and match.channel_id else ""
    draft = draft if draft.ply == view.ply else Draft()
    just_scored = bool(view.scorings) and len(view.actions[view.seat]) == len(Action)
    hint = None
    if draft.hint:
        hint = f"**Hint:** I suggest {narration.move_words(draft.hint, view.rules)}."
    if not view.my_move:
        controls: list[Block | None] = [_waiting(sight)]
    else:
        controls = _answering(sight) if view.offer else _acting(sight, draft)
    may_hint = view.my_move and match.opponent_id == COMPUTER
    return screen(
        f"### {_title(view)}\n{about} · round {view.round_number} · move {view.ply + 1}{place}",
        *(sight.scoring(view.scorings[-1]) if just_scored else ()),
        sight.table_picture(),
        lines(_my_cards(view), _outlook(view)),
        lines(*_news(sight), hint, notice),
        *controls,
        buttons(
            None if view.my_move else Button("Refresh", control("refresh", match.id)),
            Button("Hint", control("hint", match.id, view.ply)) if may_hint else None,
            None if just_scored else sight.scoring_button(),
            GUIDE_BUTTON,
            Button("Resign", control("resign", match.id)),
        ),
    )


def play_button(
    match_id: int, ply: int, move: Move, label: str, icon: Item | None = None
) -> Button:
    return Button(label, control("play", match_id, ply, write_move(move)), "success", icon)


def answer_label(view: View, move: Take | TakePile) -> str:
    """Says what each side gets."""
    assert view.offer is not None
    if isinstance(move, Take):
        assert isinstance(view.offer, Gift)
        return f"Take {move.card.label} (they get {tallied(divide(view.offer, move)[1], False)})"
    if isinstance(view.offer, VeiledPiles):
        piles = [f"{top.label} + hidden" for top in view.offer.tops]
    else:
        assert isinstance(view.offer, Competition)
        piles = [pile_words(pile, Rules.CLASSIC) for pile in view.offer.piles]
    return f"Pile {move.index + 1}: {piles[move.index]} (they get {piles[1 - move.index]})"


def standing_of(view: View, item: Item) -> str:
    """How a geisha stands, for lists that cover the picture on a phone."""
    assert view.seat is not None
    holder = view.favor[item]
    token = "" if holder is None else " · token " + ("yours" if holder is view.seat else "theirs")
    cards = f"you {view.counted(view.seat, item)}, them {view.counted(view.seat.other, item)}"
    return f"{item.charm} charm · {cards}{token}"


def _title(view: View) -> str:
    if not view.my_move:
        return "Their turn"
    return f"Answer their {view.offer.action.label}" if view.offer else "Your turn"


def _news(sight: Sight) -> list[str]:
    """The opponent's moves since the viewer's last, or that last move itself."""
    view = sight.view
    mine = [index for index, (seat, _) in enumerate(view.log) if seat is view.seat]
    start = min(mine[-1] + 1, len(view.log) - 1) if mine else 0
    return narration.move_lines(view, sight.names)[start:]


def _my_cards(view: View) -> str:
    own = view.own
    drew = "" if view.drawn is None else f" (you drew {view.drawn.label})"
    return lines(
        f"**Your hand:** {tallied(own.hand) or 'empty'}{drew}",
        None if own.secret is None else f"**Your Secret:** {with_icon(own.secret)}",
        f"**Your Trade Off:** {tallied(own.traded)}" if own.traded else None,
    )


def _outlook(view: View) -> str:
    assert view.seat is not None
    settled = decided(view)
    fates = {view.seat: "yours", view.seat.other: "theirs", None: "nobody’s"}
    groups = [
        f"{named(items)} {word}"
        for holder, word in fates.items()
        if (items := [item for item in settled if settled[item] is holder])
    ]
    return lines(
        f"-# Unseen cards: {tallied(view.unseen, icons=False)}.",
        f"-# Decided this round: {'; '.join(groups) or 'no geisha yet'}.",
    )


def _waiting(sight: Sight) -> str:
    if sight.match.deadline is None:
        return "The computer is thinking…"
    return (
        f"Their time ends {moment(sight.match.deadline)}.\n"
        "-# This panel updates itself for 15 minutes after your last click; then press Refresh."
    )


def _answering(sight: Sight) -> list[Block | None]:
    view = sight.view
    assert view.offer is not None
    answers = [move for move in legal_moves(view) if isinstance(move, Take | TakePile)]
    row = tuple(
        play_button(
            sight.match.id,
            view.ply,
            move,
            answer_label(view, move),
            move.card if isinstance(move, Take) else None,
        )
        for move in answers
    )
    share = "one card" if isinstance(view.offer, Gift) else "one pile"
    due = f"Your time ends {moment(sight.match.deadline)}."
    return [f"**Take {share}** for your side; they get the rest. {due}", *((b,) for b in row)]


def _acting(sight: Sight, draft: Draft) -> list[Block | None]:
    view, match_id = sight.view, sight.match.id
    assert view.seat is not None
    left, hand = view.actions[view.seat], view.own.hand
    picked = draft.cards or (hand if len(left) == 1 else ())
    prompt = "**Pick cards.** The number decides the action."
    if len(left) == 1:
        prompt = "**Your last action** takes the cards that you have left."
    explained = [action for action in left if action == len(picked)] or left
    blocks: list[Block | None] = [
        lines(
            f"{prompt} Your time ends {moment(sight.match.deadline)}.",
            *(f"**{counted(a, 'card')}, {a.label}:** {ACTION_HELP[a]}" for a in explained),
        ),
        Menu(
            # A new id for each state, or picking the same cards again would send nothing.
            control("pick", match_id, view.ply, write_cards(picked) or "-"),
            f"Pick {listed((str(action.value) for action in left), 'or')} of your cards",
            _card_options(view, picked),
            least=min(left),
            most=max(left),
        ),
    ]
    if not picked:
        return blocks
    action = Action(len(picked))
    if action not in left:
        counts = listed((f"{a.value} for {a.label}" for a in left), "or")
        return [*blocks, f"**You already used {action.label} this round.** Pick {counts}."]
    ways = _distinct(plays_of(picked, view.rules))
    move = ways[0] if len(ways) == 1 else draft.piles
    if len(ways) > 1:
        blocks.append(_pile_menu(sight, ways, draft.piles))
    if isinstance(move, Competition):
        blocks.append(_preview(move, view.rules))
    if move:
        blocks.append((play_button(match_id, view.ply, move, _confirm_label(move, view.rules)),))
    return blocks


def _card_options(view: View, picked: Cards) -> tuple[Option, ...]:
    hand, options = view.own.hand, []
    for index, item in enumerate(hand):
        nth = hand[:index].count(item)
        value, chosen = f"{item.letter}{nth}", nth < picked.count(item)
        options.append(Option(item.label, value, standing_of(view, item), item, chosen))
    return tuple(options)


def _distinct(plays: tuple[Play, ...]) -> list[Play]:
    """One order for twin-topped piles: the referee tosses a coin for it anyway."""
    return [p for p in plays if not isinstance(p, Competition) or p.piles[0] <= p.piles[1]]


def _pile_menu(sight: Sight, ways: list[Play], chosen: Competition | None) -> Menu:
    rules = sight.view.rules
    options = tuple(
        Option(
            " | ".join(pile_words(pile, rules) for pile in way.piles),
            write_move(way),
            f"They see {named(way.tops)}" if rules is Rules.VEILED else None,
            chosen=way == chosen,
        )
        for way in ways
        if isinstance(way, Competition)
    )
    state = write_move(chosen) if chosen else write_cards(ways[0].cards)
    return Menu(
        control("piles", sight.match.id, sight.view.ply, state), "Arrange the two piles", options
    )


def _preview(move: Competition, rules: Rules) -> str:
    if rules is Rules.CLASSIC:
        return "They will see all four cards."
    one, two = (with_icon(top) for top in move.tops)
    return f"They will see {one} and {two}, each on top of a hidden card."


def _confirm_label(move: Play, rules: Rules) -> str:
    if isinstance(move, Competition):
        return "Offer " + " | ".join(pile_words(pile, rules) for pile in move.piles)
    if move.action is Action.SECRET:
        return f"Keep {named(move.cards)} as my Secret"
    if move.action is Action.TRADE_OFF:
        return f"Trade off {named(move.cards)}"
    return f"Offer {named(move.cards)} as a Gift"
