import pytest

from bot.model.limits import DAY, MINUTE
from bot.model.match import Status


async def test_anyone_may_accept_an_open_challenge_but_only_one_does(club):
    challenge = await club.first.slash("challenge")
    assert "challenges anyone" in challenge and "Decline" not in challenge.buttons
    clicks = [
        member.send_click(challenge, "hk:accept:1") for member in (club.second, club.onlooker)
    ]
    await club.env.settle()
    assert sorted("already accepted" in club.reply(click) for click in clicks) == [False, True]
    assert len(club.public) == 1 and (await club.table()).match.status is Status.RUNNING


@pytest.mark.parametrize(
    ("who", "label", "reply"),
    [
        ("first", "Accept", "This is your own challenge"),
        ("onlooker", "Accept", "for someone else"),
        ("onlooker", "Decline", "for someone else"),
        ("second", "Withdraw", "Only the challenger"),
    ],
)
@pytest.mark.sweep
async def test_the_wrong_person_cannot_answer_a_challenge(club, who, label, reply):
    challenge = await club.first.slash("challenge", opponent=club.second)
    answer = await getattr(club, who).click(challenge, label)
    assert answer.private and reply in answer and "Accept" in challenge.buttons


@pytest.mark.parametrize(
    ("who", "label", "told"),
    [("second", "Decline", "declined"), ("first", "Withdraw", "withdrawn")],
)
async def test_a_challenge_is_declined_or_withdrawn(club, who, label, told):
    challenge = await club.first.slash("challenge", opponent=club.second)
    await getattr(club, who).click(challenge, label)
    assert f"was {told}" in challenge and not challenge.buttons
    late = club.second.send_click(challenge, "hk:accept:1")
    await club.env.settle()
    assert f"That challenge was {told}" in club.reply(late)


async def test_yourself_and_other_bots_cannot_be_challenged(club):
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    for options, reply in [
        ({"opponent": club.first}, "You cannot challenge yourself"),
        ({"opponent": robot}, "Other bots cannot play"),
        ({"opponent": club.second, "level": "hard"}, "`level` is for playing the computer"),
    ]:
        assert reply in await club.first.slash("challenge", **options)
    assert not club.public


@pytest.mark.parametrize(
    ("permission", "name"), [("attach_files", "Attach Files"), ("send_messages", "Send Messages")]
)
@pytest.mark.sweep
async def test_a_missing_permission_is_named_with_its_channel(club, permission, name):
    waiting = await club.first.slash("challenge")
    await club.deny(permission)
    for answer in (await club.first.slash("challenge"), await club.second.click(waiting, "Accept")):
        assert answer.private and f"**{name}**" in answer and club.channel.mention in answer
    assert (await club.table()).match.status is Status.WAITING


async def test_a_waiting_challenge_blocks_nothing(club):
    for _ in range(3):
        await club.first.slash("challenge", opponent=club.second)
    await club.start(club.second, club.onlooker)
    assert "Your turn" in club.second.panel


@pytest.mark.parametrize(("pace", "lifetime"), [("live", 15 * MINUTE), ("relaxed", DAY)])
@pytest.mark.sweep
async def test_a_challenge_expires(club, pace, lifetime):
    challenge = await club.first.slash("challenge", opponent=club.second, pace=pace)
    await club.wait(lifetime - 1)
    assert "Accept" in challenge.buttons
    await club.wait(2)
    assert "expired" in challenge and not challenge.buttons


async def test_a_fourth_waiting_challenge_is_refused_until_one_is_withdrawn(club):
    for _ in range(3):
        await club.first.slash("challenge")
    assert "3 challenges waiting" in await club.first.slash("challenge")
    await club.first.click(await club.first.slash("matches"), "Withdraw #2")
    assert "challenges anyone" in await club.first.slash("challenge")


@pytest.mark.slow
async def test_an_eleventh_running_match_is_refused_from_either_side(club):
    early = await club.first.slash("challenge")
    for _ in range(10):
        await club.start()
    assert "You are already playing 10" in await club.first.slash("challenge")
    assert "The challenger is already playing 10" in await club.onlooker.click(early, "Accept")
    invitation = await club.onlooker.slash("challenge", opponent=club.second)
    assert "You are already playing 10" in await club.second.click(invitation, "Accept")
    assert (await club.table(1)).match.status is Status.WAITING
    assert len((await club.second.slash("matches")).buttons) == 11


async def test_a_rematch_lets_the_other_player_start(club):
    await club.quick_win(club.first, club.second)
    final = club.board
    assert "for the match's players" in await club.onlooker.click(final, "Rematch")
    offer = await club.first.click(final, "Rematch")
    assert "to a rematch" in offer and offer.stored.ping_user_ids == [club.second.id]
    assert "own challenge" in await club.first.click(final, "Accept rematch")
    assert "already on offer" in await club.first.press(final, "hk:rematch:1")
    assert "Your turn" in await club.second.click(final, "Accept rematch")
    assert "under way" in await club.second.press(final, "hk:rematch:1")
    assert club.board.id == offer.id and "Their turn" in club.first.panel


async def test_withdrawing_and_repeating_cannot_ping_someone_without_end(club):
    for _ in range(10):
        await club.first.click(
            await club.first.slash("challenge", opponent=club.second), "Withdraw"
        )
    assert "in the last hour" in await club.first.slash("challenge", opponent=club.second)
    await club.wait(61 * MINUTE)
    assert "Accept" in (await club.first.slash("challenge", opponent=club.second)).buttons
