"""Two members go through every kind of screen, by ids alone, so in any language."""

import re

from bot.engine.notation import write_move
from bot.engine.record import read_record
from bot.model.limits import MINUTE
from tests.support.exercises import LESSON, enter, make, picks, solve, today, todays, wrong_moves
from tests.support.samples import conformance


def two_rounds(rules):
    return next(
        record
        for record, _ in conformance()
        if record["rules"] == rules
        and len(record["rounds"]) == 2
        and not re.search(r"competition (.)./\1", str(record))
    )


def panel_of(member):
    verbs = ("hk:more:", "hk:rematch:")
    return [
        seen
        for seen in member.messages
        if seen.private and any(v in str(seen.parts) for v in verbs)
    ][-1]


async def tour(club, look=lambda title, seen: None, whole=True):
    """`look` is shown each screen as it stands."""
    one, two = club.admin, club.second

    async def shown(title, action):
        look(title, seen := await action)
        return seen

    guide = await shown("/rules", one.slash("rules"))
    for page in (2, 3, 4, 5):
        await shown("guide", one.press(guide, f"hk:guide-page:{page}"))
    for command in ("matches", "hand", "board", "history", "stats", "leaderboard", "preferences"):
        await shown(f"/{command}", one.slash(command))
    settings = await shown("/settings", one.slash("settings"))
    await shown("Test this channel", one.use(settings, "test-channel"))
    await shown("refusal", one.slash("challenge", opponent=one))

    record = two_rounds("veiled")
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    board = await shown("challenge", one.slash("challenge", opponent=two, pace="live"))
    await shown("/matches", two.slash("matches"))
    await shown("refusal", one.use(board, "accept"))
    await shown("waiting panel", two.use(board, "accept"))
    look("board", board)
    await shown("give time", two.use(await two.use(panel_of(two), "more"), "time"))
    await two.press(two.messages[-1], "hk:back:1")
    await shown("refusal", one.slash("play secret", card="?"))
    await shown("refusal", two.slash("choose", option="?"))
    await shown("/board", club.onlooker.slash("board"))
    await _play(club, record, look, (one, two), board)
    for member in (one, two):
        look("final panel", panel_of(member))
    look("final board", board)

    replay = await shown("replay", two.use(board, "replay"))
    for step in (4, 12):
        await shown("replay", two.press(replay, f"hk:step:1:{step}:n"))
    await shown("record", two.use(replay, "record"))
    if whole:
        review = await two.use(board, "review")
        await club.thought()
        look("review", review)
        mistake = await two.use(review, "mistake")
        await club.thought()
        look("learning: mistake", mistake)
        await shown("learning: try again", two.use(mistake, "retry"))
    for command in ("history", "stats", "leaderboard"):
        await shown(f"/{command}", one.slash(command))
    await two.suggest("replay", "match")
    await one.suggest("settings", "match")

    await one.use(await one.slash("preferences"), "prefer:display", ["text"])
    rematch = await shown("rematch", one.use(board, "rematch"))
    club.dealer.decks = [record["rounds"][0]["deck"]]
    await two.use(rematch, "accept")
    for ply, move in enumerate(record["rounds"][0]["moves"]):
        mover = await club.mover(2)
        await mover.press(panel_of(mover), f"hk:play:2:{ply}:{move}")
    look("text mode", panel_of(one))
    look("board in text mode", rematch)
    await shown("/resign", one.slash("resign"))
    await shown("/matches", one.slash("matches"))
    for title, seconds in (("ping", MINUTE + 1), ("warning", 3 * MINUTE), ("result", MINUTE)):
        await club.wait(seconds)
        look(title, club.public[-1])
    question = await shown("void", one.slash("settings", match="2"))
    await shown("voided", one.use(question, "strike"))

    await _far_away(club, shown, look)

    await _tournaments(club, shown, look)

    await _club_nights(club, shown, look)

    await _learning(club, shown, look, whole)

    privacy = await shown("/privacy", two.slash("privacy"))
    await shown("export", two.use(privacy, "export"))
    await shown("erase", two.use(privacy, "erase"))
    await shown("erased", two.use(privacy, "erase-yes"))
    await one.slash("challenge", level="easy")
    look("against the computer", club.public[-1])


async def _far_away(club, shown, look):
    one, home = club.admin, club.second.in_dm
    await club.first.slash("challenge")
    await club.first.slash("find", rules="classic")
    lobby = await shown("/find", one.slash("find"))
    await shown("/matches", one.slash("matches"))
    await shown("/challenge in the bot's DM", home.slash("challenge"))
    await shown("found", home.slash("find"))
    look("board across servers", club.public[-1])
    look("panel across servers", panel_of(home))
    await one.press(lobby, "hk:search")
    for control in ("stats:shared", "leaders:1:shared", "resign-yes:4:0"):
        await shown(control, one.press(lobby, f"hk:{control}"))
    friends = club.without_the_bot()
    board = await shown("challenge in a DM", friends.first.slash("challenge"))
    await friends.second.use(board, "accept")
    look("board in a DM", board)
    look("panel in a DM", panel_of(friends.first))


async def _tournaments(club, shown, look):
    one = club.admin
    for kind, options in (("swiss", {"starts": "2h"}), ("knockout", {"best_of": "3"})):
        await shown(
            "tournament", one.slash("tournament create", name="2026", format=kind, **options)
        )
        living = club.public[-1]
        for member in (one, club.first, club.onlooker):
            await member.use(living, "enter")
        look("tournament: sign-up", living)
        await one.slash("tournament start")
        look("tournament: round", living)
        look("tournament: ping", club.public[-1])
        details = await shown("tournament: details", one.slash("tournament show"))
        await one.use(details, "sheet")
        await shown("/playing", one.slash("playing"))
        for member in (club.first, club.onlooker):
            question = await shown(
                "tournament: ruling", one.slash("tournament remove", player=member)
            )
            await shown("tournament: ruled", one.use(question, "rule"))
        look("tournament: news", club.public[-1])
        look("tournament: podium", living)
    await shown("tournament: titles", one.slash("stats"))
    page = await shown("tournament: settings", one.use(await one.slash("settings"), "club"))
    await one.use(await shown("season", one.use(page, "season")), "season-yes")
    look("season", club.public[-1])


async def _club_nights(club, shown, look):
    one, options = club.admin, {"name": "2026", "format": "arena", "repeat": "daily", "minutes": 2}
    question = await shown("club: zone", one.slash("tournament create", starts="20:00", **options))
    await shown("club: time", one.use(question, "zone", ["UTC"]))
    await one.use(question, "start-ok")
    living = club.public[-1]
    for member in (one, club.first):
        await member.use(living, "enter")
    await shown("club: manage", one.use(living, "manage"))
    await shown("club: moved", one.slash("tournament edit", starts="16m"))
    await club.wait(MINUTE + 1)
    look("club: reminder", club.public[-1])
    for member in (one, club.onlooker):
        await member.use(living, "enter")
    look("club: check-in", living)
    await club.wait(15 * MINUTE)
    await one.use(living, "seat")
    await club.wait(91)
    look("club: arena", living)
    look("club: paused", club.public[-1])
    await club.wait(MINUTE)
    await shown("club: series", one.use(living, "series"))
    await one.use(await one.use(living, "manage"), "series-stop")


async def _learning(club, shown, look, whole):
    one = club.onlooker
    await shown("learning: /help", one.slash("help"))
    page = await shown("learning: lesson", one.slash("learn"))
    await one.use(page, "lesson")
    await make(one, page, "gift abf")
    for move in LESSON:
        look("learning: lesson", page)
        await make(one, page, move)
    look("learning: lesson", page)
    await shown("learning: lesson", one.use(page, "lesson"))
    view, solution = todays(club)
    page = await shown("learning: first puzzle", one.slash("puzzle"))
    await shown("learning: puzzle", one.use(page, "puzzle-open"))
    form = await shown("learning: analyse", enter(one, view))
    if whole:
        await make(one, page, write_move(wrong_moves(view, solution)[0]))
        await club.thought()
        look("learning: puzzle refuted", page)
        await one.use(page, "puzzle-open")
        await one.use(form, "analyse")
        await club.thought()
        look("learning: analysis", form)
    await solve(one, page)
    look("learning: puzzle solved", page)
    await shown("learning: solvers", one.use(page, "solvers"))
    await one.use(page, "share")
    day = f"day{today(club)}"
    for control in (f"puzzle-open:{day}", f"line:puzzle:{day}:0", f"line:puzzle:{day}:9"):
        await one.press(page, f"hk:{control}")
        await club.thought()
        look("learning: puzzle's answer", page)
    look("learning: puzzle shared", club.public[-1])
    settings = await club.admin.use(await club.admin.slash("settings"), "club")
    await club.admin.use(settings, "set:puzzle_channel_id", [str(club.channel.id)])
    look("learning: daily puzzle", club.public[-1])


async def _play(club, record, look, members, board):
    game, looked = read_record(record), set()
    for ply, (seat, move) in enumerate(game.moves):
        mover, kind = members[seat], type(move).__name__
        panel = panel_of(mover)
        if kind not in looked or ply == 12:
            await mover.suggest("play secret", "card")
            await mover.suggest("choose", "option")
            if ply == 12:
                look("panel after scoring", panel)
                look("panel: more", await mover.use(panel, "more"))
                await mover.use(panel, "back")
            if hasattr(move, "cards") and not panel.moves:
                await mover.tap(panel, *picks("".join(card.letter for card in move.cards)))
            look(f"panel: {kind}", panel)
            if kind == "TakePile":
                look("board", board)
            looked.add(kind)
        await mover.press(panel, f"hk:play:1:{ply}:{write_move(move)}")
