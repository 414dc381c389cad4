"""The right champion: awards, removals and voids, taking them back, and who is told."""

import re

import pytest

from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Status
from bot.tournaments.model import Settlement, Stage
from tests.support.events import (
    agreed_places,
    award,
    begun,
    bulletins,
    crowd,
    event,
    move,
    pairs,
    play,
    remove,
    ruled,
    sheets,
    signed_up,
)

NO_SHOW = 5 * MINUTE + 1


async def playing(club, members):
    return {frozenset(both) for _, *both in await pairs(club, members)}


async def winners(club, round_):
    return {p.winner for p in (await event(club)).pairings if p.round == round_}


async def void(club, number):
    """Returns what the admin was asked."""
    question = await club.admin.slash("settings", match=str(number))
    asked = question.text
    await club.admin.use(question, "strike")
    return asked


def confirming(question):
    return question.buttons["Yes, do that"]["custom_id"]


async def test_an_award_names_its_pairing_and_decides_no_other(club):
    one, two, three, _ = members = crowd(club, 4)
    await begun(club, members, "knockout")
    await award(club, one)
    first, second = [await club.admin.slash("tournament award", player=two) for _ in range(2)]
    assert (
        "Semi-final" in first and three.mention in first and await club.status(2) is Status.RUNNING
    )
    yes = confirming(first)
    await club.admin.press(first, yes)
    for stale in (first, second):
        assert "round 1 already" in await club.admin.press(stale, yes)
    assert await playing(club, members) == {frozenset((one, two))}
    again = await club.admin.slash("tournament award", player=two)
    assert "The final" in again and f"**Champion** · {two.mention}" in again


async def test_a_confirmation_asks_again_if_it_would_now_do_more(club):
    members = crowd(club, 4)
    await begun(club, members, rounds=1)
    table, (_, starter, _) = await pairs(club, members)
    question = await club.admin.slash("tournament award", player=starter)
    assert "Champion" not in question
    await play(club, *table)
    await club.admin.use(question, "rule")
    assert "has moved on" in question and "Champion" in question
    assert (await event(club)).tournament.open
    await club.admin.use(question, "rule")
    assert not (await event(club)).tournament.open


@pytest.mark.slow
async def test_rulings_that_make_no_sense_are_refused(club):
    *members, outsider = crowd(club, 4)
    await signed_up(club, members, rounds=2)
    assert "has not started" in await award(club, members[0])
    await club.admin.slash("tournament start")
    assert "not in this tournament" in await award(club, outsider)
    assert "not in this tournament" in await remove(club, outsider)
    assert "no opponent in round 1" in await award(club, members[2])
    assert "no opponent in round 2" in await award(club, members[0], round=2)
    await remove(club, members[1])
    assert "out of the tournament" in await award(club, members[1], round=1)
    question = await club.admin.slash("tournament award", player=members[0])
    assert "Only its organiser" in await members[0].press(question, confirming(question))
    await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    assert "is cancelled" in await club.admin.use(question, "rule")


@pytest.mark.parametrize("kind", ["knockout", "swiss"])
@pytest.mark.parametrize("undo_first", [True, False])
@pytest.mark.slow
async def test_a_mistaken_award_that_ended_a_round_is_corrected(club, kind, undo_first):
    members = crowd(club, 4)
    await begun(club, members, kind)
    (_, through, _), (_, mistaken, rightful) = await pairs(club, members)
    await award(club, through)
    mistake = await award(club, mistaken)
    if undo_first:
        await club.admin.click(mistake, "Undo")
        assert await playing(club, members) == {frozenset((mistaken, rightful))}
    await award(club, rightful, round=1)
    assert await winners(club, 1) == {members.index(m) + 1 for m in (through, rightful)}
    assert frozenset((through, rightful)) in await playing(club, members)
    assert await club.status(3) is Status.CANCELLED
    assert "no longer paired" in bulletins(club, through)[-1]


@pytest.mark.slow
async def test_a_correction_is_refused_only_once_a_pairing_built_on_it_is_played(club):
    members = crowd(club, 8)
    await begun(club, members, "knockout")
    for member in members[:4]:
        await award(club, member)
    (number, starter, other), _ = await pairs(club, members)
    assert {starter, other} == {members[0], members[3]}
    await move(club, number, starter)
    assert "too late" in await award(club, members[7], round=1)
    await award(club, members[6], round=1)
    assert await playing(club, members) == {
        frozenset((members[0], members[3])),
        frozenset((members[6], members[2])),
    }
    assert (await club.table(number)).game.ply == 1 and await club.status(number) is Status.RUNNING


@pytest.mark.slow
async def test_a_round_robins_result_is_corrected_at_any_time_and_the_podium_with_it(club):
    one, two, three = members = crowd(club, 3)
    living = await begun(club, members, "round-robin")
    while tables := await pairs(club, members):
        await play(club, *tables[0], loser=max(tables[0][1:], key=members.index))
    assert await agreed_places(club, living) == {one.id: 1, two.id: 2, three.id: 3}
    (round_,) = (p.round for p in (await event(club)).pairings if set(p.seeds) == {1, 2})
    await award(club, two, round=round_)
    assert await agreed_places(club, living) == {two.id: 1, one.id: 2, three.id: 3}
    (announced,) = (seen for seen in bulletins(club) if "Champion" in seen)
    assert f"**Champion** · {two.mention}" in announced and "Champion" not in await one.slash(
        "stats"
    )
    await club.admin.click(await award(club, two, round=round_), "Undo")
    assert (await agreed_places(club, living))[one.id] == 1


async def test_an_awarded_final_says_so_and_gives_each_player_one_message(club):
    one, two = members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    await club.wait(2 * MINUTE)
    earlier = {seen.id for seen in club.public}
    done = await award(club, one)
    assert f"awarded it to {one.mention}" in club.board and "Cancelled" not in club.board
    (news,) = (seen for seen in club.public if seen.id not in earlier)
    assert set(news.notified) == {one.id, two.id} and f"**Champion** · {one.mention}" in news
    await club.admin.click(done, "Undo")
    assert not [seen for seen in club.public if "Champion" in seen]
    assert "Champion" not in await one.slash("stats") and "**The final**" in living
    assert await playing(club, members) == {frozenset(members)}


@pytest.mark.parametrize("kind", ["knockout", "swiss", "round-robin"])
@pytest.mark.slow
async def test_a_removal_is_taken_back_until_the_next_round_is_played(club, kind):
    members = crowd(club, 4)
    await begun(club, members, kind)
    table, (_, out, opponent) = await pairs(club, members)
    await play(club, *table)
    await remove(club, out)
    assert (await event(club)).tournament.round == 2
    assert len(bulletins(club, out)) == 1 and "walkover" in bulletins(club, opponent)[0]
    await club.admin.click(await remove(club, out), "Undo")
    assert await playing(club, members) == {frozenset((out, opponent))}
    removal = await remove(club, out)
    number, starter, _ = (await pairs(club, members))[0]
    await move(club, number, starter)
    assert "too late" in await club.admin.click(removal, "Undo")


@pytest.mark.slow
async def test_a_start_and_a_cancellation_are_taken_back(club):
    members = crowd(club, 4)
    living = await signed_up(club, members[:3], rounds=5)
    started = await club.admin.slash("tournament start")
    assert "only 3 rounds" in started
    await club.admin.click(started, "Undo")
    assert "Leave" in living.buttons and await club.status(1) is Status.CANCELLED
    assert (await event(club)).tournament.rounds == 5
    await members[3].use(living, "enter")
    started = await club.admin.slash("tournament start")
    before = await playing(club, members)
    number, starter, _ = (await pairs(club, members))[0]
    await move(club, number, starter)
    assert "too late" in await club.admin.click(started, "Undo")
    cancelled = await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    assert set(bulletins(club)[-1].notified) == {member.id for member in members}
    await club.admin.click(cancelled, "Undo")
    assert await playing(club, members) == before and len(before) == 2


@pytest.mark.parametrize("comes", ["nobody", "the loser of game 1"])
@pytest.mark.slow
async def test_each_game_of_a_series_has_its_own_attendance(club, comes):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout", best_of="3")
    ((number, behind, ahead),) = await pairs(club, members)
    await play(club, number, behind, ahead, loser=behind)
    if comes != "nobody":
        await behind.use(living, "seat")
    await club.wait(NO_SHOW)
    champion = ahead if comes == "nobody" else behind
    assert (await agreed_places(club, living))[champion.id] == 1


@pytest.mark.slow
async def test_every_game_of_a_series_is_in_the_table_and_the_download(club):
    members = crowd(club, 2)
    await begun(club, members, "knockout", best_of="3")
    while tables := await pairs(club, members):
        await play(club, *tables[0])
    page, files = await club.admin.slash("tournament show"), await sheets(club)
    assert all(f"[#{number}](<https://" in page for number in (1, 2, 3))
    assert [row["games"] for row in files["pairings"]] == ["#1 #2 #3"]
    assert [row["match"] for row in files["matches"]] == ["1", "2", "3"]


@pytest.mark.slow
async def test_a_voided_final_gives_no_title_until_the_organiser_awards_it(club):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    ((number, winner, loser),) = await pairs(club, members)
    await play(club, number, winner, loser)
    assert "Nobody has won it" in await void(club, number)
    assert 1 not in (await agreed_places(club, living)).values()
    assert "Champion" not in await winner.slash("stats")
    assert not [seen for seen in club.public if "Champion" in seen]
    await award(club, loser)
    assert (await agreed_places(club, living))[loser.id] == 1


@pytest.mark.parametrize(
    ("kind", "told", "how"),
    [
        ("swiss", "neither has the win", Settlement.VOIDED),
        ("knockout", "stays as it is", Settlement.PLAYED),
    ],
)
@pytest.mark.slow
async def test_an_admin_is_told_what_a_void_does_and_is_held_to_that(club, kind, told, how):
    members = crowd(club, 4)
    await begun(club, members, kind)
    first, second = await pairs(club, members)
    await play(club, *first)
    question = await club.admin.slash("settings", match="1")
    assert "played again" in question
    await play(club, *second)
    await club.admin.use(question, "strike")
    assert told in question and await club.status(1) is Status.FINISHED
    await club.admin.use(question, "strike")
    assert (await event(club)).pairings[0].how is how


@pytest.mark.slow
async def test_a_title_is_taken_away_and_given_back(club):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    ((number, winner, loser),) = await pairs(club, members)
    await play(club, number, winner, loser)
    await club.wait(30 * DAY)
    removal = await remove(club, winner)
    assert await agreed_places(club, living) == {loser.id: 1, winner.id: None}
    assert "Cup" not in await winner.slash("stats")
    await club.admin.click(removal, "Undo")
    assert await agreed_places(club, living) == {winner.id: 1, loser.id: 2}


@pytest.mark.slow
async def test_a_no_show_takes_no_place_from_those_who_played(club):
    members = crowd(club, 4)
    living = await begun(club, members, rounds=1)
    (number, winner, loser), (_, absent, present) = await pairs(club, members)
    await play(club, number, winner, loser)
    await present.use(living, "seat")
    await club.wait(NO_SHOW)
    places = await agreed_places(club, living)
    assert [places[member.id] for member in (winner, present, loser, absent)] == [1, 1, 3, None]
    (told,) = (seen for seen in club.public if absent.id in seen.notified)
    assert "did not play in time" in told


@pytest.mark.parametrize(("pace", "begins"), [("live", False), ("relaxed", True)])
@pytest.mark.slow
async def test_a_start_missed_in_downtime_throws_nobody_out(club, pace, begins):
    members = crowd(club, 4)
    await signed_up(club, members, pace=pace, starts="2h")
    await club.restart(down_for=9 * HOUR)
    await club.wait(2 * NO_SHOW)
    now = await event(club)
    assert len(now.playing) == 4 and (now.tournament.stage is Stage.RUNNING) == begins
    if not begins:
        (told,) = bulletins(club)
        assert set(told.notified) == {member.id for member in (club.admin, *members)}
        await club.admin.slash("tournament start")
        assert len(await pairs(club, members)) == 2


@pytest.mark.slow
async def test_a_tournament_says_why_it_is_cancelled_or_ends_early(club):
    members = crowd(club, 3)
    living = await signed_up(club, members[:1], starts="10m")
    await club.wait(10 * MINUTE)
    for seen in (living, bulletins(club, members[0])[0]):
        assert "Fewer than two had checked in" in seen
    living = await signed_up(club, members[:1], starts="10m", pace="relaxed")
    await club.wait(10 * MINUTE)
    assert "Fewer than two had joined" in living
    living = await begun(club, members, rounds=3)
    await members[2].slash("tournament leave")
    await award(club, members[0])
    for seen in (living, bulletins(club)[-1]):
        assert "ended early, after round 1 of 3" in seen and "would repeat a pairing" in seen


@pytest.mark.slow
async def test_news_is_in_its_readers_language_and_outlives_a_crash(club):
    _, two = members = crowd(club, 2)
    two.speaks("de")
    await begun(club, [*members, club.first, club.second])
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=1)
    await award(club, two)
    await club.restart(crash=True)
    await club.wait(MINUTE)
    assert ["Turnierleitung" in seen for seen in bulletins(club, two)] == [True]
    assert ["organiser" in seen for seen in bulletins(club, club.second)] == [True]


@pytest.mark.slow
async def test_all_of_a_full_field_are_told_within_discords_limits(club):
    members = crowd(club, 128)
    await signed_up(club, members, name="*" * 60)
    await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    assert sorted(user for seen in bulletins(club) for user in seen.notified) == [
        m.id for m in members
    ]


async def test_nobody_with_pings_off_is_promised_one(club):
    await club.first.use(await club.first.slash("preferences"), "prefer:pings", ["off"])
    living = await signed_up(club, [club.second, club.onlooker])
    for reply in (await club.first.use(living, "enter"), await club.first.slash("find")):
        assert "pings are off" in reply and "I will" not in reply
    await club.admin.slash("tournament start")
    assert "has a bye" in bulletins(club)[0] and not bulletins(club, club.first)


@pytest.mark.parametrize("name", ["#2", "#2 · Cup", "Cafe", "two  spaces", "🌸", "CUP"], ids=ascii)
@pytest.mark.sweep
async def test_a_tournament_is_found_by_whatever_name_it_was_given(club, name):
    for given in (name, "Other", "Café", "cup"):
        await signed_up(club, [], name=given)
    assert "Tournament 1 " in await club.first.slash("tournament show", name=name)
    for number, choice in zip(
        (4, 3, 2, 1), await club.first.suggest("tournament show", "name"), strict=True
    ):
        assert f"Tournament {number} " in await club.first.slash(
            "tournament show", name=choice["value"]
        )


@pytest.mark.slow
async def test_an_old_tournament_is_found_and_namesakes_are_told_apart(club):
    for number in range(27):
        await club.admin.slash("tournament create", name=f"Week {number}", format="swiss")
        await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    assert "Tournament 1 " in await club.first.slash("tournament show", name="week 0")
    for _ in range(2):
        await signed_up(club, [])
    assert "#29 and #28" in await club.first.slash("tournament show", name="Cup")


@pytest.mark.parametrize("times", [1, 99])
async def test_the_organiser_is_told_when_automod_blocks_the_name(club, requests, times):
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=200000, times=times)
    reply = await club.admin.slash("tournament create", name="Rude", format="swiss")
    await club.wait(HOUR)
    assert "AutoMod" in reply and not [seen for seen in club.public if "Rude" in seen]
    assert sum(r.method == "POST" and r.path.startswith("/channels") for r in requests) <= 5
    if times == 1:
        assert "Join" in club.public[0].buttons and "AutoMod" in bulletins(club, club.admin)[0]


async def test_the_command_is_offered_only_in_servers_that_have_the_bot(club, requests):
    (commands,) = [request.json for request in requests if request.method == "PUT"]
    (command,) = (command for command in commands if command["name"] == "tournament")
    assert (command["contexts"], command["integration_types"]) == ([0], [0])


@pytest.mark.parametrize("first_result", ["no-show", "award"])
@pytest.mark.slow
async def test_undoing_an_award_brings_back_the_result_that_it_replaced(club, first_result):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    ((_, absent, present),) = await pairs(club, members)
    await present.use(living, "seat")
    await (club.wait(NO_SHOW) if first_result == "no-show" else award(club, present))
    before = await agreed_places(club, living)
    await club.admin.click(await award(club, absent), "Undo")
    assert await agreed_places(club, living) == before == {present.id: 1, absent.id: None}


@pytest.mark.slow
async def test_voiding_the_game_that_a_series_was_led_by_takes_the_title(club):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout", best_of="3")
    await play(club, *(await pairs(club, members))[0])
    await club.wait(NO_SHOW)
    assert "Nobody has won it" in await void(club, 1)
    assert 1 not in (await agreed_places(club, living)).values()


@pytest.mark.parametrize("ruling", ["award", "remove", "cancel"])
@pytest.mark.sweep
async def test_someone_who_has_left_but_still_plays_can_be_ruled_on_and_is_told(club, ruling):
    leaver, _ = members = crowd(club, 2)
    await begun(club, members, "knockout")
    await leaver.slash("tournament leave")
    if ruling == "cancel":
        await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    else:
        await ruled(club, ruling, leaver)
    assert await club.status(1) is Status.CANCELLED and len(bulletins(club, leaver)) == 1


async def miss_two_rounds(club, living, members):
    """All come but the last, who is then withdrawn."""
    for _ in range(2):
        for number, starter, other in await pairs(club, members):
            if members[-1] not in (starter, other):
                await award(club, min(starter, other, key=members.index))
            elif starter is members[-1]:
                await other.use(living, "seat")
            else:
                await move(club, number, starter)
        await club.wait(NO_SHOW)
    assert not (await event(club)).entrant(members[-1].id).playing


@pytest.mark.slow
async def test_awarding_a_missed_round_lifts_the_withdrawal_that_it_led_to(club):
    members = crowd(club, 4)
    living = await begun(club, members, "round-robin")
    await miss_two_rounds(club, living, members)
    await award(club, members[-1], round=2)
    assert len(await pairs(club, members)) == 2
    assert "is back in the tournament" in bulletins(club, members[-1])[-1]


@pytest.mark.slow
async def test_a_swiss_round_is_paired_again_among_those_who_were_in_it(club):
    *members, late = crowd(club, 5)
    living = await begun(club, members, rounds=3)
    for member in members[:2]:
        await award(club, member)
    assert "from round 3" in await late.use(living, "enter")
    await award(club, members[2], round=1)
    assert set().union(*await playing(club, members)) == set(members)
    assert (await event(club)).pairing_of(late.id) is None


@pytest.mark.parametrize(
    ("then", "told"), [("cancel", "neither has the win"), ("leave", "walkover")]
)
@pytest.mark.slow
async def test_a_void_promises_no_replay_that_cannot_be(club, then, told):
    members = crowd(club, 4)
    await begun(club, members, "knockout")
    (number, winner, loser), _ = await pairs(club, members)
    await play(club, number, winner, loser)
    if then == "cancel":
        await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    else:
        await loser.slash("tournament leave")
    for words in (await void(club, number), bulletins(club, winner)[-1].text):
        assert told in words and not re.search("play(ed)? again", words)


@pytest.mark.parametrize("after", [30, 130])
@pytest.mark.sweep
async def test_a_start_that_is_taken_back_keeps_its_time_only_if_that_is_still_ahead(club, after):
    living = await signed_up(club, crowd(club, 2), starts="2m")
    started = await club.admin.slash("tournament start")
    await club.wait(after)
    await club.admin.click(started, "Undo")
    assert "Leave" in living.buttons and ("organiser’s word" in living) == (after > 120)


async def test_undoing_a_correction_brings_back_the_final_that_nobody_played(club):
    top, two, three = members = crowd(club, 3)
    living = await begun(club, members, "knockout")
    await award(club, two)
    await two.click(living, "My match")
    await club.wait(NO_SHOW)
    before = await agreed_places(club, living)
    mistake = await award(club, three, round=1)
    await top.click(living, "My match")
    await club.restart()
    await club.admin.click(mistake, "Undo")
    assert await agreed_places(club, living) == before and before[two.id] == 1
    assert not await pairs(club, members)


async def test_awards_on_top_of_each_other_are_undone_one_by_one(club):
    members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    ((_, absent, present),) = await pairs(club, members)
    await present.use(living, "seat")
    await club.wait(NO_SHOW)
    before = (await event(club))[1:]
    for member in (absent, present, absent):
        await award(club, member)
    for member in (absent, present, absent):
        await club.admin.click(await award(club, member), "Undo")
    assert (await event(club))[1:] == before


async def test_undoing_the_removal_of_someone_who_had_left_does_not_enter_them(club):
    members = crowd(club, 4)
    await begun(club, members)
    (number, stays, gone), _ = await pairs(club, members)
    await play(club, number, stays, gone)
    await gone.slash("tournament leave")
    undone = await club.admin.click(await remove(club, gone), "Undo")
    assert "is taken back" in undone and not (await event(club)).entrant(gone.id).playing


async def test_someone_erased_during_a_cancellation_is_not_dealt_in_by_its_undo(club):
    stays, erased = members = crowd(club, 2)
    living = await begun(club, members, "knockout")
    cancelled = await club.admin.use(await club.admin.slash("tournament cancel"), "call-off")
    await erased.press(await erased.slash("privacy"), "hk:erase-yes:here")
    await club.admin.click(await club.admin.click(cancelled, "Undo"), "Yes, do that")
    assert f"**Champion** · {stays.mention}" in living
