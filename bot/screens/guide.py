"""The pages on how to play."""

from bot.art import guide, table
from bot.engine.notation import read_cards
from bot.engine.pieces import NO_FAVOR, Colour, Item, Rules, Seat
from bot.engine.scoring import score
from bot.screens import narration
from bot.screens.parts import Block, Button, Picture, Screen, control, lines, screen
from bot.screens.phrases import comma_separated, sentences
from bot.words import lazy_text, say, say_as, translate

PAGES = 5
CREDIT = lazy_text(
    "Hanamikoji is by Kota Nakayama, published by EmperorS4. This bot is unofficial."
)


def page(number: int) -> Screen:
    number = min(max(number, 1), PAGES)
    title, *blocks = (_goal, _turn, _scoring, _rule_sets, _tips)[number - 1]()
    back, on = (control("guide-page", number + step) for step in (-1, 1))
    return screen(
        f"### {title}\n-# {say('How to play, page {page} of {pages}', page=number, pages=PAGES)}",
        *blocks,
        (
            Button(say_as("button: of a page", "Back"), back, disabled=number == 1),
            Button.saying("Next", on, "primary", disabled=number == PAGES),
            Button.saying("Learn by playing", control("learn")),
        ),
    )


def invitation() -> str:
    return f"-# {say('New to Hanamikoji? `/learn` teaches it in five minutes.')}"


def charms() -> str:
    each = comma_separated(f"{translate(item.label)} {item.charm}" for item in Item)
    return say("The geishas and their charm: {charms}.", charms=each)


def _goal() -> list[Block]:
    return [
        say("Win over the geishas"),
        Picture("geishas.png", guide.geishas(), charms(), charms()),
        say(
            "Seven geishas each love one item. Get more of her item onto your side than your "
            "opponent does, and she favors you: her token slides your way.\n"
            "**Hold 4 geishas, or geishas worth 11 charm, and you win.**\n"
            "Her number is both her charm and how many of her cards exist: 21 in all."
        ),
    ]


def _turn() -> list[Block]:
    alt = say("The four action markers, each beside the cards that it takes.")
    fair = say(
        "Each deck is shuffled with secure random numbers, and the computer never sees your cards."
    )
    return [
        say("Draw a card, then act"),
        Picture("actions.png", guide.actions(), alt, ""),
        say(
            "You start with six cards, and one card is removed unseen. A round gives you four "
            "turns, and you use **each action once**, in any order:\n"
            "**Secret, 1 card:** hidden until scoring, when it counts for you.\n"
            "**Trade Off, 2 cards:** discarded unseen. They count for nobody.\n"
            "**Gift, 3 cards:** your opponent takes one, and you get the other two.\n"
            "**Competition, 4 cards:** make two piles of two. Your opponent takes one; you get "
            "the other.\n"
            "When you are offered cards, you choose first and then take your own turn."
        ),
        say(
            "Press **My hand**, **tap cards to raise them**, and confirm. Their number chooses "
            "the action, and a second tap lowers one. For piles, tap top, under, top, under.\n"
            "Each move has a **clock**, and you lose if yours runs out."
        ),
        f"-# {fair}",
    ]


def _scoring() -> list[Block]:
    shown = (read_cards("acddefg"), read_cards("bcdffgg"))
    end = score(1, shown, (Item.SHAMISEN, Item.BLOSSOM), NO_FAVOR, Rules.VEILED)
    words = narration.scoring_lines(end, narration.Names(narration.YOU, narration.YOUR_OPPONENT))
    drawing = table.scoring(end, table.Seating((Colour.RED, Colour.BLUE), Seat.FIRST))
    return [
        say("Score the round"),
        Picture("scoring.png", drawing, sentences(words), lines(say("An example:"), *words)),
        say(
            "After eight turns both Secrets turn up. For each geisha, the side with more of her "
            "cards takes her token. On a tie it stays where it is.\n"
            "Here each side holds three geishas, but your opponent’s are worth 11 charm: they "
            "win.\n"
            "If nobody has won, **the tokens stay**, all the cards are dealt again, and the other "
            "player starts."
        ),
    ]


def _rule_sets() -> list[Block]:
    alt = say(
        "One Competition twice: veiled, with each pile's lower card hidden; classic, all face up."
    )
    differences = say(
        "Every challenge says which rules it uses. They differ in two ways.\n"
        "**Veiled:** in a Competition the chooser sees only each pile’s top card, so you can "
        "bluff. If one player has 4 geishas and the other 11 charm, the geishas win.\n"
        "**Classic**, the published game: all four cards show, and the 11 charm wins.\n"
        "To practise, `/challenge` me with `level: easy`, and press **Hint** when in doubt."
    )
    return [
        say("Veiled or classic"),
        Picture("rules.png", guide.rule_sets(), alt, ""),
        lines(differences, f"-# {translate(CREDIT)}"),
    ]


def _tips() -> list[Block]:
    return [
        say("How strong players play"),
        say("**Save your Competition** for late in the round, when you know more."),
        say("**Open with a Secret or a Trade Off.** They show nothing of your hand."),
        say("**Spend your Secret on a geisha who is still open**, not on one who is decided."),
        say("**Trade off a 2 rather than a 4 or a 5.** She is the cheapest to give up."),
        say("**Put two of a kind in a Gift.** One of them is sure to be yours."),
        say("**Keep two of a kind in one pile**, rather than one in each."),
        f"-# {say('Habits of my strongest level. Each wins more often than its opposite.')}",
    ]
