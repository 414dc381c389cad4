"""A player's private panel: the table from their side, their cards, and the controls."""

from typing import NamedTuple

from bot.engine.moves import Competition, Gift, Move, Play, Take, TakePile, VeiledPiles, divide
from bot.engine.notation import write_cards, write_move
from bot.engine.outlook import decided
from bot.engine.pieces import Action, Cards, Item, Rules, listed, named
from bot.engine.view import View, legal_moves, plays_of
from bot.matches.limits import MORE_TIME
from bot.screens import my_matches, narration
from bot.screens.my_matches import Mine
from bot.screens.narration import pile_words
from bot.screens.parts import (
    Block,
    Button,
    Menu,
    Option,
    Screen,
    buttons,
    control,
    in_rows,
    lines,
    screen,
)
from bot.screens.sight import GUIDE_BUTTON, Sight
from bot.screens.words import counted, duration, moment, tallied, time_left, with_icon
from bot.store.rows import Status

ACTION_HELP = {
    Action.SECRET: "hidden, scores for you",
    Action.TRADE_OFF: "discarded unseen",
    Action.GIFT: "they take 1, you get 2",
    Action.COMPETITION: "two piles; they take one, you get the other",
}


class Draft(NamedTuple):
    """A move in the making, or a question that the panel is asking. It holds for one position."""

    ply: int = -1
    cards: Cards = ()
    piles: Competition | None = None
    hint: Move | None = None
    question: Screen | None = None


def panel(
    sight: Sight,
    draft: Draft,
    notice: str | None = None,
    elsewhere: bool = False,
    more_waiting: bool = False,
) -> Screen:
    """`more_waiting` says that it is the player's turn in another match."""
    match, view = sight.match, sight.view
    onward = Button("Next match", control("next", match.id), "primary") if more_waiting else None
    if match.status is not Status.RUNNING:
        won = match.status is Status.FINISHED and match.winner is view.seat
        title = "You won!" if won else "The match is over"
        controls = buttons(onward, *sight.afterwards())
        return screen(f"### {title}\n{_about(sight)}", *sight.ending(), controls)

    draft = draft if draft.ply == view.ply else Draft()
    if draft.question:
        return draft.question
    assert view.seat is not None
    place = f" · <#{match.channel_id}>" if elsewhere and match.channel_id else ""
    position = f" · round {view.round_number} · move {view.ply + 1}"
    just_scored = bool(view.scorings) and len(view.actions[view.seat]) == len(Action)
    hint = None
    if draft.hint:
        hint = f"**Hint:** I suggest {narration.move_words(draft.hint, view.rules)}."
    if not view.my_move:
        task: list[Block | None] = [_waiting(sight)]
    else:
        task = _answering(sight) if view.offer else _acting(sight, draft)
    may_hint = view.my_move and match.against_computer
    may_give_time = not view.my_move and match.deadline
    controls = buttons(
        onward,
        None if view.my_move else _refresh_button(match.id),
        Button("Give time", control("time", match.id, view.ply)) if may_give_time else None,
        Button("Hint", control("hint", match.id, view.ply)) if may_hint else None,
        None if just_scored else sight.scoring_button(),
        GUIDE_BUTTON,
        Button("Resign", control("give-up", match.id)),
    )
    return screen(
        f"### {_title(view)}\n{_about(sight)}{position}{place}",
        *(sight.scoring(view.scorings[-1]) if just_scored else ()),
        sight.table_picture(),
        lines(sight.own_cards(), _outlook(view)),
        lines(*_news(sight), hint, notice),
        *task,
        *in_rows(controls),
    )


def at_rest(sight: Sight, now: float) -> Screen:
    """What a waiting player's panel shrinks to before it can no longer be changed."""
    words = f"Their turn, as of {moment(now)}.\n{_about(sight)}"
    return screen(words, (_refresh_button(sight.match.id),))


def ask_to_resign(sight: Sight, counts: bool) -> Screen:
    """The way back is last and alone, where a second tap on Resign lands."""
    match = sight.match
    question, _ = my_matches.confirm_resignation(Mine(match, sight.view), counts).blocks
    yes = control("give-up-yes", match.id, int(counts), match.stamp)
    return screen(
        f"{question}\n{_about(sight)}",
        (Button("Yes, resign", yes, "danger"),),
        (Button("Keep playing", control("back", match.id)),),
    )


def ask_to_give_time(sight: Sight) -> Screen:
    match, ply = sight.match, sight.view.ply
    gifts = (
        Button(
            f"+ {duration(more)}", control("time-yes", match.id, ply, int(match.deadline + more))
        )
        for more in MORE_TIME[match.pace]
        if match.deadline
    )
    return screen(
        f"**Give them more time for this move?** {time_left(match, 'It ends')}\n{_about(sight)}",
        tuple(gifts),
        (Button("Not now", control("back", match.id)),),
    )


def play_button(
    match_id: int, ply: int, move: Move, label: str, icon: Item | None = None
) -> Button:
    return Button(label, control("play", match_id, ply, write_move(move)), "success", icon)


def answer_label(view: View, move: Take | TakePile) -> str:
    """Says what each side gets, for a list of suggestions. It is too long for a button."""
    mine, theirs = _shares(view, move)
    verb = "Take" if isinstance(move, Take) else f"Pile {move.index + 1}:"
    return f"{verb} {mine} (they get {theirs})"


def standing_of(view: View, item: Item) -> str:
    """How a geisha stands, for lists that cover the picture on a phone."""
    assert view.seat is not None
    holder = view.favor[item]
    token = "" if holder is None else " · token " + ("yours" if holder is view.seat else "theirs")
    cards = f"you {view.counted(view.seat, item)}, them {view.counted(view.seat.other, item)}"
    return f"{item.charm} charm · {cards}{token}"


def _about(sight: Sight) -> str:
    assert sight.view.seat is not None
    opponent = sight.mention(sight.view.seat.other)
    return f"-# Match #{sight.match.id} against {opponent} · {sight.match.rules} rules"


def _refresh_button(match_id: int) -> Button:
    return Button("Refresh", control("refresh", match_id))


def _title(view: View) -> str:
    if not view.my_move:
        return "Their turn"
    return f"Answer their {view.offer.action.label}" if view.offer else "Your turn"


def _news(sight: Sight) -> list[str]:
    """The opponent's moves since the viewer's last, or that last move itself."""
    view = sight.view
    mine = [index for index, (seat, _) in enumerate(view.log) if seat is view.seat]
    start = min(mine[-1] + 1, len(view.log) - 1) if mine else 0
    return sight.move_lines()[start:]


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
    # No promise that it updates: a restart takes away the only means to.
    return f"{time_left(sight.match, 'Their time ends')}\n-# No news? Press Refresh."


def _my_time(sight: Sight) -> str:
    if sight.view.forced:
        return "It is your only move, so it plays itself after a minute."
    return time_left(sight.match, "Your time ends")


def _shares(view: View, move: Take | TakePile) -> tuple[str, str]:
    """What an answer gives the chooser, and the giver."""
    if isinstance(move, Take):
        assert isinstance(view.offer, Gift)
        return move.card.label, tallied(divide(view.offer, move)[1], False)
    if isinstance(view.offer, VeiledPiles):
        piles = [f"{top.label} + hidden" for top in view.offer.tops]
    else:
        assert isinstance(view.offer, Competition)
        piles = [pile_words(pile, Rules.CLASSIC) for pile in view.offer.piles]
    return piles[move.index], piles[1 - move.index]


def _answering(sight: Sight) -> list[Block | None]:
    """What follows from each answer is in the text, since a phone cuts long labels short."""
    view, told, row = sight.view, [], []
    for move in (move for move in legal_moves(view) if isinstance(move, Take | TakePile)):
        mine, theirs = _shares(view, move)
        if isinstance(move, Take):
            told.append(f"**{mine}:** they get {theirs}.")
            row.append(play_button(sight.match.id, view.ply, move, f"Take {mine}", move.card))
        else:
            told.append(f"**Pile {move.index + 1}:** you get {mine}; they get {theirs}.")
            row.append(play_button(sight.match.id, view.ply, move, f"Take pile {move.index + 1}"))
    share = "one card" if isinstance(view.offer, Gift) else "one pile"
    return [lines(f"**Take {share}** for your side. {_my_time(sight)}", *told), tuple(row)]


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
            f"{prompt} {_my_time(sight)}",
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
    if move:
        confirm = play_button(match_id, view.ply, move, _confirm_label(move))
        blocks += [_preview(move, view.rules), (confirm,)]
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


def _preview(move: Play, rules: Rules) -> str | None:
    """An offer in full, which its button has no room for."""
    if isinstance(move, Gift):
        return f"**Your Gift:** {tallied(move.cards)}."
    if not isinstance(move, Competition):
        return None
    one, two = (with_icon(top) for top in move.tops)
    return lines(
        f"**Your piles:** {' | '.join(pile_words(pile, rules) for pile in move.piles)}.",
        "They will see all four cards."
        if rules is Rules.CLASSIC
        else f"They will see {one} and {two}, each on top of a hidden card.",
    )


def _confirm_label(move: Play) -> str:
    if move.action is Action.SECRET:
        return f"Keep {named(move.cards)} as my Secret"
    if move.action is Action.TRADE_OFF:
        return f"Trade off {named(move.cards)}"
    return "Offer this Gift" if move.action is Action.GIFT else "Offer these piles"
