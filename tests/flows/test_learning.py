"""The lesson, help, puzzles, the review and analysis, through commands and clicks."""

import json
import re
from random import Random

import pytest

from benchmarks.engine import random_match
from bot.ai.advice import essence
from bot.ai.solver import reply_to, sure_wins
from bot.engine.notation import write_move
from bot.engine.pieces import ACTIONS, Item, Rules, Seat
from bot.engine.record import read_record
from bot.engine.view import legal_moves
from bot.learning import analysis, puzzles
from bot.learning.attempts import Key
from bot.model.limits import DAY, MINUTE
from tests.support.exercises import (
    LESSON,
    enter,
    entry_of,
    make,
    picks,
    puzzle_position,
    solve,
    today,
    todays,
    wrong_moves,
)
from tests.support.samples import DECK, conformance


@pytest.mark.parametrize("where", ["server", "dm in words"])
@pytest.mark.sweep
async def test_the_lesson_goes_from_first_sight_to_the_computer_over_restarts(club, where):
    me = club.first if where == "server" else club.first.in_dm
    if where != "server":
        await me.use(await me.slash("preferences"), "prefer:display", ["text"])
    page = await me.click(await me.slash("rules"), "Learn by playing")
    assert page.private and "step 1 of 9" in page and bool(page.files) == (where == "server")
    await me.click(page, "Next")
    for step, move in enumerate(LESSON, 2):
        assert f"step {step} of 9" in page and "time" not in page
        await make(me, page, move)
        if step in (3, 6):
            await club.restart(down_for=16 * MINUTE)
            page = await me.slash("learn" if step == 3 else "hand")
    assert "You win with 4 geishas and 9 charm, against 3 geishas and 12 charm" in page
    assert "4 geishas beat 11 charm" in page and "11 charm beats 4 geishas" in page
    assert "**forced**" in page
    await me.click(page, "Next")
    await me.click(page, "Play the computer")
    assert (await club.table()).match.level == "easy"
    assert "step 1 of 9" in await me.slash("learn")


async def test_a_wrong_move_in_the_lesson_gets_a_kind_reason_and_another_go(club):
    page = await club.first.slash("learn")
    await club.first.click(page, "Next")
    wrong = ["gift abf", "trade-off ee", "take g", "gift dff", "pile 2", "competition af/df"]
    whys = ["needs 1", "other Fan gone", "half of all", "three Sham", "a tie", "Teas apart"]
    for bad, why, good in zip(wrong, whys, LESSON, strict=True):
        await make(club.first, page, bad)
        assert why in page.text.partition("**Not quite.**")[2]
        await make(club.first, page, good)
    assert "step 8 of 9" in page


async def test_the_lesson_accepts_a_move_that_is_as_good(club):
    page = await club.first.click(await club.first.slash("learn"), "Next")
    await make(club.first, page, "trade-off ab")
    assert (
        "step 3 of 9" in page and "just as good!** The lesson goes on from a Secret of Fan" in page
    )


async def test_an_old_lesson_message_never_rewinds(club):
    me = club.first
    welcome = await me.slash("learn")
    old = [
        await me.click(await me.slash("learn"), "Next"),
        await me.slash("learn"),
    ]
    page = await me.slash("learn")
    for move in LESSON[:3]:
        await make(me, page, move)
    await me.click(welcome, "Next")
    await me.tap(old[0], "b0")
    await me.press(old[1], "hk:play:lesson:0:secret b")
    assert all("step 5 of 9" in seen for seen in (welcome, *old, await me.slash("learn")))


async def test_only_a_newcomers_challenge_leads_to_the_lesson(club):
    await club.onlooker.slash("challenge", level="easy")
    assert "`/learn`" in club.onlooker.panel
    await club.quick_win(club.first, club.second)
    assert "`/learn`" not in await club.first.slash("challenge", opponent=club.second)
    assert "`/learn`" in await club.first.slash("challenge", opponent=club.admin)


async def test_help_and_a_mention_say_what_there_is(club):
    assert "Today’s puzzle" in (await club.first.slash("help")).buttons
    for words in ("good evening", f"{club.computer.mention} hello?", club.computer.mention):
        await club.first.actor.send(club.channel, words)
    (answer,) = [seen for seen in club.public if "`/rules`" in seen]
    assert not answer.notified and answer.id > club.public[1].id
    assert "step 1 of 9" in await club.second.click(answer, "Learn")
    lounge = club.guild.create_text_channel("lounge")
    await club.admin.use(await club.admin.slash("settings"), "set:channels", [str(club.channel.id)])
    await club.second.actor.send(lounge, club.computer.mention)
    assert "`/rules`" not in club.public[-1]


@pytest.mark.slow
async def test_a_daily_puzzle_refutes_a_wrong_move_and_keeps_a_streak_to_share(club):
    me = club.first
    for streak in ("1 day", "2 days"):
        view, solution = todays(club)
        page = await me.slash("puzzle")
        assert page.private and page.text == (await club.second.slash("puzzle")).text
        miss = wrong_moves(view, solution)[0]
        for _ in range(2):
            await make(me, page, write_move(miss))
            await club.thought()
            assert "no sure win" in page and "scoring.png" in page.files and "2 tries left" in page
            await me.click(page, "Try again")
        await club.restart(down_for=16 * MINUTE)
        await solve(me, page)
        assert "Solved in 2 tries" in page and f"Streak: {streak}" in page
        await me.click(page, "Share")
        shared = club.public[-1]
        assert streak in shared and not shared.files
        assert not any(thing.label in shared for thing in (*Item, *ACTIONS))
        assert "Find the one move" in await club.second.click(shared, "Solve it")
        await club.restart(down_for=DAY)
    await club.restart(down_for=DAY)
    await solve(me, page := await me.slash("puzzle"))
    assert "Streak: 1 day" in page


async def step_through(member, page):
    """Goes from Show the answer to the winning scoring, and back to where it began."""
    await member.click(page, "Show the answer")
    await member.club.thought()
    steps = int(re.search(r"step 1 of (\d)", page.text)[1])
    for _ in range(steps - 1):
        assert "**Your move:**" in page and "moves.png" in page.files
        await member.click(page, "Next")
        await member.club.thought()
    assert steps > 1 and "You win with" in page and list(page.files) == ["scoring.png"]
    await member.click(page, "Done")
    await member.club.thought()


async def thought_after(member, page, label):
    await member.click(page, label)
    await member.club.thought()
    return page


async def test_a_solved_puzzle_shows_both_replies_and_leads_to_its_answer(club):
    key = next(Key("extra", n) for n in puzzles.extras(0) if has_other_replies(n))
    page = await club.first.press(await club.first.slash("help"), f"hk:puzzle:{key}")
    await solve(club.first, page)
    assert "Solved in 1 try" in page and "you would still win" in page
    await step_through(club.first, page)


def has_other_replies(index):
    line = reply_to(*puzzles.puzzle(index))
    return line.branches and line.secret is not None


def puzzle_with_a_second_trap():
    """The key of one in which a later move can throw the win away, and such a move."""
    for index in puzzles.extras(6):
        view, solution = puzzles.puzzle(index)
        later = puzzles.ending(view, reply_to(view, solution))
        wins = set(map(essence, sure_wins(later)))
        if wrong := [move for move in legal_moves(later) if essence(move) not in wins]:
            return Key("extra", index), wrong[0]
    raise AssertionError


@pytest.mark.slow
async def test_a_puzzle_is_solved_only_when_the_win_is_finished(club):
    (key, wrong), me = puzzle_with_a_second_trap(), club.first
    page = await me.press(await me.slash("help"), f"hk:puzzle:{key}")
    await make(me, page, write_move(puzzles.puzzle(key.place).solution))
    await club.thought()
    assert "Right so far" in page and "Solved" not in page
    midway, first_card = puzzle_position(page), puzzles.puzzle(key.place).view.own.hand[0].letter
    await me.press(page, f"hk:card:puzzle:{key}:0:{first_card}0")
    assert puzzle_position(page) == midway, "a late tap does not take it back"
    await club.wait(16 * MINUTE)
    await club.restart()
    await make(me, await me.click(page, "Refresh"), write_move(wrong))
    await club.thought()
    assert "no sure win" in page and "2 tries left" in page
    assert puzzle_position(await me.click(page, "Try again")) == midway
    await solve(me, page)
    assert "You win with" in page and "Solved in 2 tries" in page and "scoring.png" in page.files


@pytest.mark.slow
async def test_three_misses_end_a_puzzle_and_nothing_gives_it_away_before(club):
    me = club.first.in_dm
    await solve(me, await me.slash("puzzle"))
    await club.restart(down_for=DAY)
    view, solution = todays(club)
    page = await me.slash("puzzle")
    assert write_move(solution) not in str(page.parts) and not page.moves
    for miss in wrong_moves(view, solution)[:3]:
        await make(me, page, write_move(miss))
        await club.thought()
        if "Try again" in page.buttons:
            assert "do not know" in await me.press(page, f"hk:line:puzzle:day{today(club)}:0")
            await me.click(page, "Try again")
    await step_through(me, page)
    assert "Not solved" in page and "Sure to win" in page and "Share" not in page.buttons
    day = today(club)
    await me.press(page, f"hk:play:puzzle:day{day}:{view.ply}:{write_move(solution)}")
    await club.thought()
    assert "Not solved" in page and "Streak" not in page
    for forged in (f"day{day + 1}", "extra3", "own0-5", "extra99999", "nothing"):
        assert "do not know" in await me.press(page, f"hk:puzzle-open:{forged}")


@pytest.mark.slow
async def test_another_follows_a_players_level_and_export_and_erasure_cover_it(club):
    me, grades = club.first, []
    await me.click(await me.slash("learn"), "Next")
    await solve(me, page := await me.slash("puzzle"))
    for _ in range(4):
        await me.click(page, "Another")
        grades.append(int(re.search(r"Difficulty (\d)", page.text)[1]))
        await solve(me, page)
    assert grades == [1, 1, 2, 3], "a learner's first three are easy"
    privacy = await me.slash("privacy")
    facts = json.loads((await me.use(privacy, "export")).files["hanamikoji-preferences.json"])
    assert facts["lesson_step"] == 2 and [one["solved"] for one in facts["puzzles"]] == [True] * 5
    await me.use(privacy, "erase")
    await me.use(privacy, "erase-yes")
    assert "Find the one move" in await me.slash("puzzle")
    assert "step 1 of 9" in await me.slash("learn")


async def test_an_admin_has_the_puzzle_posted_once_a_day(club):
    def posts():
        return [seen for seen in club.public if "Solve it" in seen.buttons]

    page = await club.admin.use(await club.admin.slash("settings"), "club")
    closed = club.guild.create_text_channel("closed")
    await club.deny("send_messages", channel=closed)
    assert "Send Messages" in await club.admin.use(page, "set:puzzle_channel_id", [str(closed.id)])
    await club.admin.use(page, "set:puzzle_channel_id", [str(club.channel.id)])
    await club.restart()
    await club.wait(2 * MINUTE)
    assert len(posts()) == 1 and "table.png" in posts()[0].files
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=503, times=1)
    await club.wait(DAY - club.env.now().timestamp() % DAY + 1)
    await club.wait(MINUTE + 1)
    assert len({seen.text for seen in posts()}) == len(posts()) == 2
    assert (await club.second.click(posts()[-1], "Solve it")).private
    await club.admin.use(page, "set:puzzle_channel_id", [])
    await club.wait(DAY)
    assert len(posts()) == 2


def missing_a_sure_win():
    """A short record whose first player passed one up, that position, and a sure win there."""
    for record, _ in conformance():
        game = read_record(record)
        if len(game.rounds) == 1 and not re.search(r"competition (.)./\1", str(record)):
            for position, (seat, move) in zip(game.positions(), game.moves, strict=False):
                sure = sure_wins(view := position.view(seat))
                if not seat and sure and essence(move) not in map(essence, sure):
                    return record, view, sure[0]
    raise AssertionError


@pytest.mark.slow
async def test_a_review_teaches_a_mistake_and_lets_it_be_tried_again(club):
    (record, view, win), me = missing_a_sure_win(), club.first
    await club.start(deck=record["rounds"][0]["deck"], rules=record["rules"])
    for ply, move in enumerate(record["rounds"][0]["moves"]):
        mover = await club.mover()
        await mover.press(mover.panel, f"hk:play:1:{ply}:{move}")
    review = await me.click(club.board, "Review")
    await club.thought()
    assert "with" in review.text.split("\n")[1] and "**Accuracy" in review and "**Luck:**" in review
    assert "You missed a sure win. Your chance to win went from 100% to" in review

    await club.restart(down_for=16 * MINUTE)
    page = await me.use(review, f"mistake:1:{view.ply}")
    await club.thought()
    fall = re.search("went from 100% to ..?%", page.text)[0]
    assert fall in review and "as you saw it" in page and "moves.png" in page.files
    assert "whatever they hold" in page and "Removed" not in str(page.parts)
    await step_through(me, page)
    await me.click(page, "Try again")
    await make(me, page, write_move(win))
    await club.thought()
    assert "**The best move:**" in page and "100%" in page
    forged = await club.onlooker.press(club.board, f"hk:mistake:1:{view.ply}")
    assert "for the match's players" in forged

    await solve(me, page := await me.slash("puzzle"))
    await me.click(page, "Another")
    await club.thought()
    assert "A sure win that you missed in match #1" in page
    while found := re.search(r"hk:(?:card|play):puzzle:own[\d-]+([^:]*):", str(page.parts)):
        await make(me, page, write_move(sure_wins(puzzles.read_path(view, found[1]))[0]))
        await club.thought()
    assert "Solved in 1 try" in page
    await me.click(page, "Another")
    assert "Another puzzle" in page


@pytest.mark.slow
async def test_a_review_says_that_the_player_resigned(club):
    await club.quick_win(club.first, club.second)
    review = await club.second.click(club.board, "Review")
    await club.thought()
    assert "you resigned" in review and "Well played" not in review
    assert re.search(r"Round 1: your chance went from \d+% to 0%\.", review.alt)


@pytest.mark.slow
async def test_a_hint_gives_its_reason_and_marks_an_answer(club):
    club.dealer.decks = [DECK]
    await club.first.slash("challenge", level="easy")
    while "Answer their" not in club.first.panel or len(club.first.panel.moves) < 2:
        await club.first.move(club.rng)
        await club.thought()
    await club.first.click(panel := club.first.panel, "Hint")
    await club.thought()
    assert re.search(r"\*\*Hint:\*\* I suggest taking [^.]+\.\n-# \w", panel.text)
    assert ("moves.png" in panel.files) == ("Compare it" in panel)
    assert [panel.buttons[label]["style"] for label in panel.moves].count(3) == 1


@pytest.mark.parametrize("rules", Rules)
def test_any_real_position_can_be_entered_for_analysis(rules):
    rng = Random(1)
    for game in (game for _ in range(30) for game in random_match(rules, rng).positions()):
        if game.mover is not None:
            view = game.view(game.mover)
            entry = entry_of(view)
            entered = analysis.view_of(analysis.Entry.read(str(entry)))
            assert len(f"hk:analyse-set:theirs:{entry}") <= 100
            assert analysis.same_table(entered, game.view(None)) and entered.unseen == view.unseen
            assert len(legal_moves(entered)) == len(legal_moves(view))


@pytest.mark.slow
async def test_analysis_ranks_the_moves_of_an_entered_table(club):
    me, (view, _) = club.first.in_dm, puzzles.puzzle(6)
    page = await enter(me, view)
    await me.click(page, "Advise me")
    await club.thought()
    assert "**1. 100%**" in page and "whatever they hold" in page and "**4. " in page
    await step_through(me, page)
    await me.use(await me.slash("preferences"), "prefer:display", ["text"])
    await me.use(page, "analyse-form")
    await me.click(page, "Advise me")
    await club.thought()
    assert "**Your hand:**" in page and "After B, likely yours" in page
    await me.click(page, "Show the answer")
    await club.thought()
    assert "**Your hand:**" in page and "drew" not in page
    assert "Had they taken" in await thought_after(me, page, "Next")
    await thought_after(me, page, "Done")
    await me.click(page, "Change the position")
    assert "Advise me" in page.buttons and "drew" not in page


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("t...aabbcc", "**Your hand:** pick 7, not 6"),
        ("t.12..aabbcc", "players take turns"),
        ("t.12345678.", "no turn left"),
        ("t..aA.aabbccd", "Flute cannot be on both sides"),
        ("t..abcd.aabbccd", "already won"),
        ("t.15..aabbccd...a", "3 Flute cards, and only 2 exist"),
        ("g...aabbcc.....gg", "Their Gift"),
    ],
)
@pytest.mark.sweep
async def test_an_impossible_position_is_told_what_is_wrong(club, entry, cause):
    page = await club.first.slash("analyse")
    written = f"veiled.{entry}".ljust(len(entry) + 7 + 9 - entry.count("."), ".")
    assert cause in await club.first.press(page, f"hk:analyse:{written}")
    assert "Advise me" in page.buttons


async def test_the_form_drops_what_no_longer_fits_and_shows_an_error_until_it_is_mended(club):
    me, page = club.first, await club.first.slash("analyse")
    await me.use(page, "analyse-set:hand", picks("abcdef"))
    await me.click(page, "Advise me")
    await me.use(page, "analyse-set:tokens", ["a"])
    assert "pick 7, not 6" in page and len(me.messages) == 1
    await me.use(page, "analyse-set:hand", picks("abcdefg"))
    assert "cannot be right" not in page
    await me.use(page, "analyse-set:task", ["g"])
    assert "Your hand: I took out Blossom, to make it fit" in page
    assert sum(option["default"] for option in page.menus[3]["options"]) == 6


@pytest.mark.slow
async def test_analysis_refuses_the_table_of_a_running_match_whatever_the_hand(club):
    await club.under_way()
    view = (await club.table()).game.view(Seat.FIRST)
    other = view._replace(own=view.own._replace(hand=view.unseen[:7], secret=view.unseen[-1]))
    for member, refused in ((club.first.in_dm, True), (club.onlooker, False)):
        answer = await member.click(await enter(member, other), "Advise me")
        await club.thought()
        assert ("one of your running matches" in answer) == refused
        assert ("The best moves" in answer) != refused
    line = f"hk:line:analyse:{entry_of(other)}:0"
    assert "one of your running matches" in await club.first.press(club.first.panel, line)


async def test_analysis_refuses_the_hand_of_a_running_match_with_a_token_moved(club):
    await club.start(deck=DECK)
    view = (await club.table()).game.view(Seat.FIRST)
    page = await enter(club.first, view._replace(favor=(Seat.FIRST, *view.favor[1:])))
    assert "one of your running matches" in await club.first.click(page, "Advise me")


@pytest.mark.slow
async def test_a_member_has_one_question_at_a_time(club):
    pages = [await enter(club.first, puzzles.puzzle(6).view) for _ in range(2)]
    answers = [await club.first.click(page, "Advise me") for page in pages]
    await club.thought()
    assert "The best moves" in answers[0] and "still working" in answers[1]
