"""Tournaments, as their organiser and players go through them."""

import csv
import io
import re

NAME = "Cup"


def crowd(club, size):
    """Unrated, so their seeds go in this order."""
    return [club.join(f"player {number}") for number in range(1, size + 1)]


async def signed_up(club, members, kind="swiss", name=NAME, pace="live", **options):
    await club.admin.slash("tournament create", name=name, format=kind, pace=pace, **options)
    living = club.public[-1]
    for member in members:
        await member.use(living, "enter")
    return living


async def begun(club, members, kind="swiss", **options):
    living = await signed_up(club, members, kind, **options)
    await club.admin.slash("tournament start")
    return living


async def event(club, number=1):
    return await club.services.core.director.state(number)


async def pairs(club, members):
    """This round's running matches, as (number, who is to move, the other)."""
    by_id, found = {member.id: member for member in members}, []
    for pairing in (await event(club)).current:
        if pairing.playing and not pairing.how:
            match, game, _ = await club.table(pairing.match_id)
            found.append(
                (match.id, *(by_id[match.player(s)] for s in (game.mover, game.mover.other)))
            )
    return found


async def move(club, number, member):
    game = (await club.table(number)).game
    card = game.view(game.mover).own.hand[0].letter
    panel = await member.press(club.public[0], f"hk:hand:{number}")
    await member.press(panel, f"hk:play:{number}:{game.ply}:secret {card}")


async def play(club, number, starter, other, loser=None):
    """Both move, and one resigns: by default the one who did not start."""
    for member in (starter, other):
        await move(club, number, member)
    loser = loser or other
    await loser.use(await loser.press(club.public[0], f"hk:resign:{number}"), "resign-yes")


async def ruled(club, command, member, **options):
    """The organiser gives a command and confirms it. Returns the reply."""
    question = await club.admin.slash(f"tournament {command}", player=member, **options)
    confirms = any(button["style"] == 4 for button in question.buttons.values())
    return await club.admin.use(question, "rule") if confirms else question


async def award(club, member, **options):
    return await ruled(club, "award", member, **options)


async def remove(club, member, **options):
    return await ruled(club, "remove", member, **options)


async def sheets(club, **options):
    """The rows of each download, by the last word of its name."""
    page = await club.admin.slash("tournament show", **options)
    files = (await club.admin.use(page, "sheet")).files
    return {
        name.removesuffix(".csv").rpartition("-")[2]: list(
            csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        )
        for name, content in files.items()
    }


async def agreed_places(club, living, **options):
    """Each player's place by id, once the table, the download and the podium are seen to agree."""
    page = await club.admin.slash("tournament show", **options)
    listed = re.findall(r"^\*\*(?:(\d+)\.|–)\*\* (<@\d+>|a former player)", page.text, re.MULTILINE)
    rows = (await sheets(club, **options))["standings"]
    names = [f"<@{row['player'][1:]}>" if row["player"] else "a former player" for row in rows]
    assert listed == [(row["place"], name) for row, name in zip(rows, names, strict=True)]
    for place, title in (("1", "Champion"), ("2", "Second place"), ("3", "Third place")):
        line = re.search(rf"\*\*{title}\*\* · .*", living.text)
        podium = re.findall(r"<@\d+>|a former player", line[0]) if line else []
        due = [name for shown, name in listed if shown == place and "is over" in living]
        assert sorted(podium) == sorted(due), living
    return {int(r["player"][1:]): int(r["place"] or 0) or None for r in rows if r["player"]}


def bulletins(club, member=None):
    """A tournament's news, or the part of it that rang a member's phone."""
    news = [
        seen for seen in club.public if seen.stored.content and "hk:tournament:" in str(seen.parts)
    ]
    return [seen for seen in news if member is None or member.id in seen.notified]
