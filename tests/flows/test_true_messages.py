"""Every message that can be reached is true, and news arrives."""

import re

import pytest
from simcord.builders import ChannelHandle

from bot.engine.record import read_record
from bot.matches.referee import Referee
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Status
from tests.support.far import finished
from tests.support.samples import DECK, conformance

IDLE = 16 * MINUTE


async def resign(member):
    await member.click(await member.slash("resign"), "Yes, resign")


async def erase(member):
    question = await member.click(await member.slash("privacy"), "Erase me")
    await member.click(question, "Yes, in every server")


async def void(club, number):
    await club.admin.click(await club.admin.slash("settings", match=str(number)), "Yes, void it")


async def test_the_absent_player_gets_one_result_message(club):
    await club.under_way("relaxed")
    await club.wait(HOUR)
    await resign(club.first)
    (news,) = club.results
    assert news.notified == [club.second.id] and f"{club.first.mention} resigned" in news
    await club.restart(crash=True)
    await club.wait(HOUR)
    assert "You won!" in await club.second.click(news, "See how it ended")
    assert "**Won** by resignation" in await club.second.slash("matches")
    assert not club.results


async def test_a_result_that_is_still_unread_follows_a_void(club):
    await club.under_way("relaxed")
    await club.wait(HOUR)
    await resign(club.first)
    await void(club, 1)
    (news,) = club.results
    assert "voided" in news and "wins" not in news


@pytest.mark.parametrize("fate", ["open", "archived", "locked", "deleted"])
@pytest.mark.sweep
async def test_a_result_arrives_from_a_thread_and_its_signpost_stays_true(club, fate):
    await club.admin.select(await club.admin.slash("settings"), ["on"], 2)
    await club.under_way("relaxed")
    (thread,), signpost = club.channel.threads, club.public[0]
    await club.wait(HOUR)
    if fate == "locked":
        await club.lock(thread)
    elif fate == "deleted":
        club.env.backend.delete_channel(thread.id)
        await club.env.settle()
        assert thread.mention not in signpost
    elif fate == "archived":
        club.env.backend.channels[thread.id].thread_metadata.archived = True
    await club.admin.click(await club.admin.slash("settings", match="1"), "Yes, end it")
    (news,) = club.results
    assert sorted(news.notified) == [club.first.id, club.second.id]
    assert (news.stored.channel_id == thread.id) == (fate in ("open", "archived"))
    assert "played match #1" in signpost and "Cancelled" in signpost and not signpost.buttons


async def test_a_round_that_ends_on_an_answer_tells_who_took_what_and_its_ties(club):
    def fits(record):
        *_, offer, _ = record["rounds"][0]["moves"]
        end = read_record(record).scorings[0]
        tied = [card for card in set(end.sides[0]) if all(s.count(card) == 1 for s in end.sides)]
        veiled = record["rules"] == "veiled" and offer.startswith("comp") and offer[12] != offer[15]
        return veiled and tied and not end.outcome

    record = next(record for record, _ in conformance() if fits(record))
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start()
    for move in record["rounds"][0]["moves"]:
        await (await club.mover()).type(move)
    (_, offer), (_, answer) = read_record(record).rounds[0].log[-2:]
    taken, left = (
        " and ".join(c.label for c in offer.piles[i]) for i in (answer.index, 1 - answer.index)
    )
    assert f"You took {taken}; your opponent got {left}." in club.first.panel
    assert f"took {taken};" in club.board and f"took {taken};" in club.second.panel
    assert re.search("A tie keeps .* in the centre", club.board.text)
    assert "Her token stays in the centre" in club.second.panel.alt


@pytest.mark.slow
async def test_a_tie_that_keeps_a_token_with_a_player_is_named(club):
    def kept(end):
        tied = [i for i in range(7) if end.sides[0].count(i) == end.sides[1].count(i)]
        return any(end.after[i] == 0 for i in tied)

    record = next(
        r
        for r, _ in conformance()[:200]
        if r["rules"] == "classic" and kept(read_record(r).scorings[-1])
    )
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start(rules="classic")
    for move in (move for round_ in record["rounds"] for move in round_["moves"]):
        await (await club.mover()).type(move)
    assert re.search(r"A tie keeps [\w, ]+ with you\.", club.first.panel.text)


async def test_resigning_from_an_idle_panel_ends_that_panel(club):
    await club.under_way("relaxed")
    await club.wait(IDLE)
    panel = await club.first.click(club.first.panel, "Refresh")
    await club.first.behind_more(panel, "Resign")
    assert list(panel.buttons) == ["Yes, resign", "Keep playing"]
    assert "Your turn" in await club.first.click(panel, "Keep playing")
    await club.first.behind_more(panel, "Resign")
    await club.restart()
    await club.first.click(panel, "Yes, resign")
    assert "The match is over" in panel and not panel.menus


async def test_there_is_one_live_panel_whichever_is_clicked(club):
    await club.under_way("relaxed")
    older = club.first.panel
    await club.wait(IDLE)
    await club.first.slash("hand")
    assert len(club.first.panels) == 2
    await club.first.click(older, "Refresh")
    assert [seen.id for seen in club.first.panels] == [older.id]
    question = await club.first.type("trade-off ab", where=club.guild.create_text_channel("far"))
    await club.first.click(question, "Play it in #1")
    assert [seen.id for seen in club.first.panels] == [question.id]


@pytest.mark.parametrize("from_panel", [False, True])
@pytest.mark.sweep
async def test_a_spent_rematch_goes_and_starts_nothing(club, from_panel):
    await club.quick_win(club.first, club.second)
    board, mine, theirs = club.board, club.first.panel, club.second.panel
    if from_panel:
        await club.wait(IDLE)
    await club.first.click(mine if from_panel else board, "Rematch")
    offer = club.public[-1]
    assert offer.notified == [club.second.id] and "Rematch" not in mine.buttons
    await club.second.click(
        theirs if from_panel else board, "Rematch" if from_panel else "Accept rematch"
    )
    assert "Your turn" in club.second.panel
    assert all({"Review", "Replay"} <= seen.buttons.keys() for seen in (board, mine, theirs))
    assert not any("ematch" in label for seen in (board, mine, theirs) for label in seen.buttons)
    await resign(club.second)
    assert "had its rematch, #2" in await club.first.press(board, "hk:rematch:1")


async def test_a_withdrawn_rematch_gives_its_button_back(club):
    await club.quick_win(club.first, club.second)
    board = club.board
    await club.first.click(await club.first.click(board, "Rematch"), "Withdraw")
    assert "Rematch" in board.buttons and "Rematch" in club.first.panel.buttons


@pytest.mark.parametrize("since", ["withdrawn", "made anew", "declined", "expired"])
@pytest.mark.sweep
async def test_accept_rematch_accepts_its_own_offer_or_does_nothing(club, since):
    await club.quick_win(club.first, club.second)
    board, panel = club.board, club.first.panel
    offer = await club.second.click(board, "Rematch")
    await club.wait(DAY if since == "expired" else IDLE)
    if since == "declined":
        await club.first.click(offer, "Decline")
    elif since != "expired":
        await club.second.click(offer, "Withdraw")
    if since == "made anew":
        await club.second.click(board, "Rematch")
    await club.restart()
    before = [seen.text for seen in club.public]
    reply = await club.first.click(panel, "Accept rematch")
    assert since.replace("made anew", "withdrawn") in reply
    assert [seen.text for seen in club.public] == before
    await club.first.click(panel, "Accept rematch" if since == "made anew" else "Rematch")
    assert await club.status(3) is (Status.RUNNING if since == "made anew" else Status.WAITING)


async def test_the_list_of_matches_redraws_when_it_is_used(club):
    for _ in range(3):
        await club.first.slash("challenge", opponent=club.second)
    theirs, mine = await club.second.slash("matches"), await club.first.slash("matches")
    await club.first.click(mine, "Withdraw #1")
    assert list(mine.buttons) == ["Withdraw #2", "Withdraw #3"] and "You withdrew" in mine
    assert "was withdrawn" in await club.second.click(theirs, "Accept #1")
    await club.second.click(theirs, "Accept #2")
    assert list(theirs.buttons) == ["Open #2", "Accept #3"] and "Match #2" in club.second.panel


async def test_after_a_void_live_panels_agree_at_once_and_boards_when_clicked(club):
    for _ in range(2):
        await club.quick_win(club.first, club.second)
    early, later = club.public
    assert "1579" not in later
    await void(club, 1)
    assert "voided" in early and "voided" in club.first.panels[0]
    assert "1579 (+79)" in club.first.panel and "rating +79" in await club.first.slash("history")
    await club.onlooker.click(later, "Replay")
    assert "1579 (+79)" in later


async def test_after_an_erasure_live_panels_agree_at_once_and_boards_when_clicked(club):
    await club.quick_win(club.first, club.second)
    await club.wait(2 * MINUTE)
    await club.under_way()
    await erase(club.first)
    await club.onlooker.click(club.public[0], "Replay")
    assert not [seen for seen in club.messages if club.first.mention in seen]
    assert not club.first.panels and len(club.second.panels) == 2


@pytest.mark.parametrize("finished", [False, True])
async def test_a_damaged_match_that_is_struck_out_says_so_everywhere(club, finished):
    await club.under_way()
    if finished:
        await resign(club.first)
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql("DELETE FROM moves WHERE ply = 1")
    question = await club.admin.slash("settings", match="1")
    if finished:
        assert "is voided" in await club.admin.click(question, "Yes, void it")
    for seen in (club.board, club.first.messages[1], club.second.messages[1]):
        assert ("voided" if finished else "its record is damaged") in seen and not seen.buttons
    assert "No finished match" in await club.second.slash("history")
    assert "Nobody has a rating" in await club.second.slash("leaderboard")


@pytest.mark.parametrize("crash", [False, True])
async def test_after_a_restart_a_waiting_live_player_is_told_at_once(club, crash):
    await club.under_way()
    assert "updates itself" not in club.second.panel
    await club.restart(crash=crash)
    await club.first.type("trade-off ab")
    assert [seen.notified for seen in club.alerts] == [[club.second.id]]


@pytest.mark.parametrize("challenger_starts", [True, False])
async def test_a_challenger_whose_token_has_died_is_told_how_to_open_their_hand(
    club, monkeypatch, challenger_starts
):
    monkeypatch.setattr(club.dealer, "choice", lambda seats: seats[not challenger_starts])
    challenge = await club.first.slash("challenge", opponent=club.second)
    await club.wait(IDLE)
    await club.second.click(challenge, "Accept")
    (told,) = club.alerts
    assert told.notified == [club.first.id] and ("your turn" in told) == challenger_starts
    await club.first.click(told, "My hand")
    await club.play_out(moves=2)
    assert not club.alerts


async def test_next_match_leads_through_all_that_wait_in_one_panel(club):
    for _ in range(3):
        await club.start(deck=DECK)
        await club.wait(MINUTE)
    await club.wait(IDLE)
    panel, before = await club.first.click(club.alerts[0], "My hand"), len(club.first.messages)
    for number in (1, 2, 3):
        assert f"Match #{number}" in panel
        await club.first.move(club.rng)
        if number < 3:
            await club.first.click(panel, "Next match")
    assert "Next match" not in panel.buttons and len(club.first.messages) == before - 3
    await club.second.press(await club.second.slash("hand"), "hk:resign-yes:1:0")
    assert "Match #3" in panel


async def test_text_mode_tells_all_that_a_picture_shows_and_has_no_emoji(club):
    await club.first.select(await club.first.slash("preferences"), ["text"])
    await club.start(deck=DECK)
    assert "The table in round 1." in club.board
    await club.play_out(moves=12)
    assert re.search("Round 1 scoring.*You hold.*Your hand", club.first.panel.text, re.DOTALL)
    assert "The table in round 2" in await club.first.use(club.first.panel, "refresh")
    await resign(club.second)
    assert "**Your hand:**" in club.first.panel
    await club.first.slash("replay", match="1")
    for seen in club.first.messages:
        assert not re.search("[\U0001f300-\U0001faff]", str(seen.parts))


@pytest.mark.parametrize(
    ("move", "reply"),
    [
        ("gift cfg", "not hold Scroll."),
        ("gift ffg", "Their turn"),
        ("gift fgg", "Missing: Blossom."),
        ("gift cgg", "Missing: Scroll and Blossom."),
    ],
)
@pytest.mark.sweep
async def test_a_refusal_names_only_what_is_missing(club, move, reply):
    await club.start(deck=DECK)
    assert reply in await club.first.type(move)


@pytest.mark.parametrize(
    ("offer", "typed", "reply"),
    [
        ("competition ab/ff", "pile one", "You took Flute and Fan"),
        ("competition ab/ff", "the second", "You took Tea and Tea"),
        ("competition ab/ff", "２", "You took Tea and Tea"),  # noqa: RUF001
        ("competition ab/ff", "left", "is not on offer. A Competition has pile 1 and pile 2."),
        ("gift dff", "3", "is not on offer. Take Parasol or Tea."),
    ],
)
@pytest.mark.sweep
async def test_choose_takes_the_pile_or_gives_advice_that_fits_the_offer(club, offer, typed, reply):
    await club.start(deck=DECK)
    await club.first.type(offer)
    assert reply in await club.second.slash("choose", option=typed)


@pytest.mark.slow
async def test_a_match_is_found_by_its_number_or_its_players(club):
    await club.quick_win(club.first, club.onlooker)
    for _ in range(12):
        await club.quick_win(club.first, club.second)
    for typed in ("1", "#1", "ONLOOK"):
        assert (await club.first.suggest("replay", "match", typed))[0]["value"] == "1"
        found = await club.admin.suggest("settings", "match", typed)
        assert found[0]["name"] == "#1 · finished · first against onlooker"
    (label,) = (choice["name"] for choice in await club.admin.suggest("replay", "match", "3"))
    assert "Replay of match #3" in await club.admin.slash("replay", match=label)
    (menu,) = (await club.first.slash("history")).menus
    assert menu["options"][0]["label"] == "#13 · Won by resignation against second"


async def test_an_onlookers_board_links_to_a_board_that_is_there(club):
    assert "No match is running in this channel" in await club.onlooker.slash("board")
    await club.start()
    club.env.backend.delete_message(club.channel.id, club.board.id)
    reply = await club.onlooker.slash("board")
    assert f"/{club.guild.id}/{club.channel.id}/{club.board.id}" in reply and reply.private


@pytest.mark.parametrize(
    "control",
    [
        "refresh:1",
        "card:1:0:f0",
        "more:1:0",
        "resign:1",
        "next:1",
        "back:1",
        "dismiss",
        "guide-page:2",
    ],
)
@pytest.mark.sweep
async def test_nothing_private_is_ever_drawn_on_a_public_message(club, control):
    await club.start(deck=DECK)
    before = club.board.text
    await club.first.press(club.board, f"hk:{control}")
    assert [seen.text for seen in club.onlooker.messages] == [before]
    assert len(club.first.panels) == 1


async def test_an_old_result_whose_board_was_deleted_is_not_posted_again(club):
    await club.quick_win(club.first, club.second)
    board = club.board
    await club.wait(2 * DAY)
    club.env.backend.delete_message(club.channel.id, board.id)
    await void(club, 1)
    assert not club.public


async def test_erasing_myself_posts_nothing_that_names_me(club, requests):
    await club.under_way("relaxed")
    await club.wait(HOUR)
    requests.clear()
    await erase(club.first)
    assert str(club.first.id) not in str([r.json for r in requests if "/channels" in r.path])
    assert club.results[0].notified == [club.second.id]


async def test_next_match_appears_when_another_match_comes_to_me(club):
    await club.start(club.onlooker, club.first, deck=DECK)
    await club.start(club.second, club.first, deck=DECK)
    panel = club.first.panel
    await club.onlooker.type("secret f")
    assert "Match #2" in panel and "Next match" in panel.buttons


@pytest.mark.parametrize("cause", ["declined", "erased", "blocked", "offered to a stranger"])
@pytest.mark.sweep
async def test_rematch_is_not_offered_where_it_could_only_be_refused(club, cause):
    other = club.abroad().first if "stranger" in cause else club.second
    await finished(club.first, other)
    mine, theirs = club.first.panel, other.panel
    if cause == "erased":
        await erase(other)
    elif cause == "blocked":
        await club.first.use(await club.first.slash("preferences"), "block", [str(other.id)])
        await club.first.press(mine, "hk:refresh:1")
    else:
        await club.first.use(mine, "rematch")
        member, verb = (other, "decline") if cause == "declined" else (club.first, "withdraw")
        await member.use(club.public[-1], verb)
        assert "Rematch" in theirs.buttons
    assert "Rematch" not in mine.buttons and "Replay" in mine.buttons


async def test_a_board_that_a_kill_left_unnoted_goes_when_it_is_clicked(club):
    await club.start(deck=DECK)
    spare = club.board
    async with club.services.core.database.write() as connection:
        await connection.exec_driver_sql("DELETE FROM posts")
        await connection.exec_driver_sql("UPDATE matches SET version = version + 1")
    await club.restart(crash=True)
    assert club.board.id != spare.id
    assert "Your turn" in await club.first.click(spare, "My hand")
    await club.first.click(club.board, "My hand")
    assert (
        [seen.id for seen in club.public if "### Hanamikoji" in seen]
        == [club.board.id]
        != [spare.id]
    )


async def test_a_new_season_does_not_deny_the_matches_of_the_last(club):
    await club.quick_win(club.first, club.second)
    await club.admin.press(await club.admin.slash("settings"), "hk:season-yes:1")
    assert "No rated match in season 2 yet" in await club.first.slash("stats")
    assert "this season’s leaderboard" in await club.first.slash("leaderboard")


async def test_a_forced_move_told_at_a_scoring_says_that_it_was_forced(club):
    record = next(r for r, _ in conformance() if r["rounds"][0]["moves"][-1].startswith("secret"))
    club.dealer.decks = [round_["deck"] for round_ in record["rounds"]]
    await club.start(rules=record["rules"])
    for move in record["rounds"][0]["moves"][:-1]:
        await (await club.mover()).type(move)
    await club.wait(MINUTE + 1)
    assert (await club.table()).game.scorings
    for seen in (club.board, club.first.panel, club.second.panel):
        assert re.search(r"played a Secret[\w ]*\. \(Forced, so it played itself\.\)", seen.text)


async def test_a_subscriber_that_raises_spoils_a_move_for_nobody(club, monkeypatch, logged_errors):
    def subscribed_first(referee, *given):
        build(referee, *given)
        referee.publisher.changes.add(lambda table: 1 / (1 - (table.game.ply if table.game else 0)))

    build = Referee.__init__
    monkeypatch.setattr(Referee, "__init__", subscribed_first)
    await club.restart()
    await club.start(deck=DECK)
    assert "Their turn" in await club.first.type("secret f") and "Your turn" in club.second.panel
    assert "ZeroDivisionError" in logged_errors.pop()


async def test_a_result_from_a_locked_forum_post_is_not_sent_to_the_forum(club, requests):
    backend = club.env.backend
    forum = backend.create_channel(club.guild.id, "forum", type=15)
    post = backend.create_thread(forum.id, "post", club.first.id, type=11)
    await club.env.settle()
    thread = ChannelHandle(club.env, club.guild, post)
    await club.under_way("relaxed", where=thread)
    await club.wait(HOUR)
    post.thread_metadata.locked = True
    await club.admin.use(await club.admin.slash("settings", match="1"), "strike")
    posted = [request.path for request in requests if request.method == "POST"]
    assert f"/channels/{post.id}/messages" in posted
    assert f"/channels/{forum.id}/messages" not in posted


@pytest.mark.parametrize("code", [200000, 50008])
@pytest.mark.sweep
async def test_a_ping_that_discord_will_never_take_holds_the_clock_and_is_no_bug(club, code):
    await club.under_way()
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=code, times=None)
    await club.wait(10 * MINUTE)
    assert (await club.table()).match.held_at is not None


async def test_a_board_in_a_thread_catches_up_with_no_send_messages_in_its_channel(club):
    thread = await club.thread()
    await club.under_way("relaxed", where=thread)
    await club.wait(IDLE)
    await club.deny("send_messages", "view_channel")
    await club.first.type("trade-off ab", where=thread)
    assert "Trade Off." not in club.board
    await club.env.bot.services.core.background.close()  # The change comes while the bot is down.
    await club.deny("send_messages")
    await club.restart(crash=True)
    assert "Trade Off." in club.board
