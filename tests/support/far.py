"""Matches between people who are in different places."""

import re

from bot.model.match import Status
from tests.support.samples import DECK


async def found(first, second, **options):
    """Returns the number of the match that two searches start. The first to search moves first."""
    first.club.dealer.decks.append(DECK)
    await first.slash("find", **options)
    return int(re.search(r"#(\d+)", (await second.slash("find", **options)).text)[1])


def board_of(member):
    return [seen for seen in member.messages if not seen.private and "### Hanamikoji #" in seen][-1]


def pings_of(member):
    return [seen for seen in member.messages if member.id in seen.notified]


async def both_move(number, first, second):
    for member, card in ((first, "f"), (second, "g")):
        await member.press(member.panel, f"hk:play:{number}:{int(card == 'g')}:secret {card}")


async def mover_among(number, *members):
    """None once the match is over."""
    match, game, _ = await members[0].club.table(number)
    if match.status is Status.RUNNING:
        return next(member for member in members if member.id == match.player(game.mover))
    return None


async def finished(first, second, **options):
    """A found match, which the second player resigns."""
    number = await found(first, second, **options)
    await both_move(number, first, second)
    await second.press(second.panel, f"hk:resign-yes:{number}:1")
    return number
