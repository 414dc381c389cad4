"""A seeded walk through commands, clicks and mishaps. `make soak ARGS="--mixed 60"` walks on."""

import os
import re
import time
from itertools import count
from random import Random

import pytest
from discord.utils import snowflake_time
from simcord.http import router

from bot.engine.notation import write_cards, write_move
from bot.engine.view import legal_moves
from bot.host.database_check import problems
from bot.ladder.ratings import rating_of
from bot.model.limits import DAY, HOUR, MINUTE, TIMINGS
from bot.model.match import Ending, Status
from bot.runtime.settings import Settings
from bot.screens.phrases import card_list
from bot.store import match_log
from bot.tournaments.model import Format, Settlement, Stage
from tests.support import events
from tests.support.exercises import picks

SOAK_MINUTES = float(os.environ.get("SOAK_MINUTES", 0))
STEPS = 400 if SOAK_MINUTES else 130
COMMANDS = ["hand", "board", "matches", "resign", "history", "stats", "leaderboard", "preferences"]
# These wait for the computer's process, or change who is owed a ping.
LEFT_ALONE = re.compile(r"hk:(review|hint|prefer:(pings|language)|block|set|test-channel|export)")
TOKEN_LIFE = 14 * MINUTE


class Walk:
    def __init__(self, club, seed):
        self.club, self.rng = club, Random(seed)
        self.players = [club.first, club.second, club.onlooker]
        self.stale, self.warnings, self.judged = [], {}, set()
        self.edited, self.seen = {}, set()
        self.shut_out, self.in_outage, self.restarted_at = False, False, 0

    @property
    def now(self):
        return self.club.env.now().timestamp()

    async def step(self):
        weights = {self.wait: 2, self.mend: 1} if self.in_outage else self.weights()
        await self.rng.choices(list(weights), list(weights.values()))[0]()
        await self.check()

    def weights(self):
        return {
            self.challenge: 6,
            self.move: 30,
            self.click: 14,
            self.stale_click: 6,
            self.clicks_at_once: 6,
            self.command: 6,
            self.wait: 14,
            self.lose_permission: 2,
            self.outage: 1,
            self.restart: 1,
            self.erase: 0.6,
            self.strike: 1.5,
            self.mend: 4,
        }

    # What people, Discord and the host do

    async def challenge(self):
        one, two = self.rng.sample(self.players, 2)
        posted = await one.slash(
            "challenge", opponent=two, pace=self.rng.choice(["live", "relaxed"])
        )
        if "Accept" in posted.buttons and self.rng.random() < 0.8:
            await two.click(posted, "Accept")

    async def move(self):
        running = [t for t in await self.tables() if t.match.status is Status.RUNNING]
        if not running:
            return await self.challenge()
        match, game, _ = self.rng.choice(running)
        mover = next(p for p in self.players if p.id == match.player(game.mover))
        panel = await mover.press(self.club.public[0], f"hk:hand:{match.id}")
        move = write_move(self.rng.choice(legal_moves(game.view(game.mover))))
        await mover.press(panel, f"hk:play:{match.id}:{game.ply}:{move}")
        return None

    def controls(self):
        found = []
        for member in self.players:
            for seen in member.messages[-12:]:
                for part in seen.parts:
                    if "custom_id" in part and not LEFT_ALONE.match(part["custom_id"]):
                        values = [option["value"] for option in part.get("options", [])]
                        picked = self.rng.sample(values, part["min_values"]) if values else None
                        found.append((member, seen, part["custom_id"], picked))
        return found

    async def click(self, many=1):
        if controls := self.controls():
            self.stale += self.rng.choices(controls, k=3)
            await self.send(self.rng.choices(controls, k=many))

    async def stale_click(self):
        there = {seen.id for seen in self.club.messages}
        if stale := [control for control in self.stale if control[1].id in there]:
            await self.send([self.rng.choice(stale)])

    async def clicks_at_once(self):
        if controls := self.controls():
            doubled = self.rng.choice(controls)
            await self.send([doubled, self.rng.choice(controls), doubled])

    async def send(self, controls):
        clicks = [member.send_click(*control) for member, *control in controls]
        await self.club.env.settle()
        assert all(click.acknowledged for click in clicks), controls

    async def command(self):
        await self.rng.choice(self.players).slash(self.rng.choice(COMMANDS))

    async def wait(self):
        spans = [5, 61, 200, 310, 16 * MINUTE, 7 * HOUR, 2 * DAY]
        await self.club.wait(self.rng.choices(spans, [3, 4, 4, 4, 2, 0.3, 0.2])[0])

    async def lose_permission(self):
        self.shut_out = True
        await self.club.deny(self.rng.choice(["view_channel", "send_messages", "attach_files"]))

    async def outage(self):
        self.shut_out = self.in_outage = True
        await self.club.outage()

    async def restart(self):
        await self.club.restart(self.rng.choice([1, 90, HOUR]), crash=self.rng.random() < 0.5)
        self.restarted_at = self.now

    async def erase(self):
        member = self.rng.choice(self.players)
        question = await member.click(await member.slash("privacy"), "Erase me")
        await member.click(question, "Yes, in every server")

    async def strike(self):
        if tables := await self.tables():
            admin = self.club.admin
            question = await admin.slash("settings", match=str(self.rng.choice(tables).match.id))
            if question.buttons:
                await admin.click(question, next(iter(question.buttons)))

    async def mend(self):
        """Access comes back, and someone clicks each board: now all of them must be true."""
        if self.in_outage:
            await self.club.outage(begins=False)
        await self.club.deny()
        self.shut_out = self.in_outage = False
        tables = await self.tables()
        for table in tables:
            await self.club.admin.press(self.club.public[0], f"hk:scoring:{table.match.id}:1")
        for table in await self.tables():
            self.check_public_messages(table)

    # What must hold

    async def tables(self):
        found = match_log.scan(self.club.services.core.database)
        return [await self.club.table(row["id"]) async for row, _ in found]

    async def check(self):
        tables = {table.match.id: table for table in await self.tables()}
        assert all(seen.text or seen.stored.attachments for seen in self.club.messages), "thinking"
        for seen in self.club.public:
            assert not re.search(r"Your (hand|Secret|Trade Off)|(Secret|Trade Off) of", seen.text)
            assert not seen.cards and not seen.moves
        for table in tables.values():
            self.check_warning(table)
            if table.match.active and not self.shut_out:
                self.check_public_messages(table)
        for member in self.players:
            self.check_panels(member, tables)

    def check_warning(self, table):
        match, _, results = table
        if match.status is Status.FINISHED and match.ending is Ending.TIMEOUT:
            loser = match.player(match.winner.other)
            if match.id not in self.judged and loser > 0:
                warned_at = self.warnings[match.id, loser]
                assert match.moved_at - warned_at >= TIMINGS[match.pace].warning - 10
            self.judged.add(match.id)
            assert len(results) == 2

    def check_panels(self, member, tables):
        live = []
        for seen in member.panels:
            match, game, _ = tables[int(re.search(r"-# Match #(\d+)", seen.text)[1])]
            seat, position = (
                match.seat_of(member.id),
                re.search(r"hk:more:\d+:(\d+)", str(seen.parts)),
            )
            if position and seat is not None:
                ply = int(position[1])
                then = [p for p in game.positions() if p.ply == ply][-1]
                hand = card_list(then.view(seat).own.hand, icons=False) or "empty"
                assert re.search(rf"Your hand:\** {hand}( \(|$)", seen.alt or seen.text, re.M)
                held = picks(write_cards(then.view(seat).own.hand))
                assert list(seen.cards) in ([], held)
            if self.has_live_token(seen):
                live.append(match.id)
                assert seat is not None
                assert ("### You won" in seen or "### The match is over" in seen) != match.active
                assert not position or ply == game.ply, (
                    seen,
                    match,
                    self.now,
                    self.edited[seen.id],
                )
                assert ("voided" in seen) == (match.status is Status.VOIDED)
        assert len(live) == len(set(live)), "two live panels"

    def has_live_token(self, seen):
        touched = self.edited.get(seen.id, 0)
        return self.restarted_at < touched > self.now - TOKEN_LIFE

    def check_public_messages(self, table):
        match, game, results = table
        about = [seen for seen in self.club.public if re.search(rf"#{match.id}\b", seen.text)]
        about = [seen for seen in about if not re.search("Shared by|run by", seen.text)]
        named = {int(user) for seen in about for user in re.findall(r"<@(\d+)>", seen.text)}
        assert named <= set(match.people)
        reminders = [seen for seen in about if re.search("your turn|runs out", seen.text)]
        if game is None:
            assert ["Accept" in seen.buttons for seen in about] == [True] * match.active
            return
        (board,) = (seen for seen in about if "### Hanamikoji" in seen)
        if match.status is Status.RUNNING:
            mover = f"<@{match.player(game.mover)}>"
            assert f"**{mover} to " in board and all(mover in seen for seen in reminders)
            assert len(reminders) == (match.alert is not None)
            for seen in (board, *reminders):
                early = int(match.deadline) - int(re.search(r"<t:(\d+):R>", seen.text)[1])
                # What a short restart gives back is not worth an edit.
                assert 0 <= early <= (TIMINGS[match.pace].warning if self.restarted_at else 0)
            return
        assert not reminders and not [seen for seen in about if "My hand" in seen.buttons]
        word = {Status.FINISHED: " wins", Status.VOIDED: "voided", Status.CANCELLED: "Cancelled"}
        word |= {Status.CANCELLED: "changes no rating"} if match.tournament_id else {}
        assert all(word[match.status] in seen for seen in about) and len(about) <= 2
        assert all(f" {rating_of(result.mu)} (" in board for result in results)

    def listening(self, dispatch):
        """Notes each warning that Discord took, and when each private message's token began."""

        def listened(backend, method, path, **options):
            answer = dispatch(backend, method, path, **options)
            text = (isinstance(body := options.get("json"), dict) and body.get("content")) or ""
            warning = re.match(r"<@(\d+)>, your time in Hanamikoji #(\d+)", text)
            if warning and method == "POST":
                self.warnings[int(warning[2]), int(warning[1])] = self.now
            token = re.match(r"/webhooks/\d+/simcord_interaction_(\d+)", path)
            if token and method != "DELETE":
                self.edited[int(answer["id"])] = snowflake_time(int(token[1])).timestamp()
            return answer

        return listened


class TournamentWalk(Walk):
    """One tournament after another, with an organiser who rules, errs and takes things back."""

    def __init__(self, club, seed):
        super().__init__(club, seed)
        self.players += events.crowd(club, 2)
        self.number, self.living, self.undoing = 0, None, []

    def weights(self):
        if not self.number:
            return {self.new_tournament: 1}
        return {
            self.new_tournament: 6,
            self.game: 14,
            self.move: 2,
            self.come: 2,
            self.award: 7,
            self.remove: 2,
            self.undo: 6,
            self.strike: 4,
            self.erase: 0.7,
            self.leave_or_join: 2,
            self.miss_a_turn: 2,
            self.restart: 0.5,
        }

    async def event(self):
        return await events.event(self.club, self.number)

    async def running(self):
        return [table for table in await self.tables() if table.match.status is Status.RUNNING]

    async def new_tournament(self):
        if self.number and (await self.event()).tournament.open:
            return
        kind, self.number = list(Format)[(self.number + 2) % 3], self.number + 1
        options = {"best_of": "3"} if kind is Format.KNOCKOUT else {}
        members = self.rng.sample(self.players, self.rng.randint(3, 4))
        self.living = await events.signed_up(self.club, members, kind, **options)
        await self.club.admin.slash("tournament start", name=f"#{self.number}")

    async def game(self):
        for match, game, _ in (await self.running())[:1]:
            by_id = {member.id: member for member in self.players}
            both = [by_id[match.player(seat)] for seat in (game.mover, game.mover.other)]
            if game.ply == 0:
                await events.play(self.club, match.id, *both, loser=self.rng.choice(both))
            else:
                await both[0].press(self.living, f"hk:resign-yes:{match.id}:1")

    async def move(self):
        if await self.running():
            await super().move()

    async def come(self):
        await self.rng.choice(self.players).press(self.living, f"hk:seat:{self.number}")

    async def award(self):
        earlier = self.rng.randint(1, (await self.event()).tournament.round)
        await self.rule("award", **self.rng.choice([{}, {"round": earlier}]))

    async def remove(self):
        await self.rule("remove")

    async def rule(self, command, **options):
        member, name = self.rng.choice(self.players), f"#{self.number}"
        self.undoing.append(await events.ruled(self.club, command, member, name=name, **options))

    async def undo(self):
        offers = [reply for reply in self.undoing[-3:] if "hk:rule:" in str(reply.parts)]
        for reply in self.rng.sample(offers, min(1, len(offers))):
            await self.club.admin.use(reply, "rule")
            self.seen |= {"undone"} if not reply.buttons else set()

    async def strike(self):
        if tables := (await self.tables())[-4:]:
            number = str(self.rng.choice(tables).match.id)
            if (question := await self.club.admin.slash("settings", match=number)).buttons:
                await self.club.admin.use(question, "strike")

    async def leave_or_join(self):
        verb = self.rng.choice(["withdraw-from", "enter", "enter"])
        await self.rng.choice(self.players).press(self.living, f"hk:{verb}:{self.number}")

    async def miss_a_turn(self):
        await self.club.wait(5 * MINUTE + 1)

    async def check(self):
        await super().check()
        event, running = await self.event(), await self.running()
        places = await events.agreed_places(self.club, self.living, name=f"#{self.number}")
        over = event.tournament.stage is Stage.FINISHED
        assert over or not [entrant for entrant in event.entrants if entrant.place]
        assert not over or places == {e.user_id: e.place for e in event.entrants if e.user_id > 0}
        podiums = [
            s for s in events.bulletins(self.club) if re.search("Champion|Nobody has", s.text)
        ]
        assert sum(f":{self.number}'" in str(seen.parts) for seen in podiums) == over
        ours = {t.match.id for t in running if t.match.tournament_id == self.number}
        assert ours == {pairing.match_id for pairing in event.pairings if not pairing.how}
        assert over != bool(ours), "it must neither stall nor play on"
        self.seen |= {pairing.how for pairing in event.pairings}
        self.seen |= {"series" for p in event.pairings if p.first_wins + p.second_wins > 1}
        self.seen |= {"erased" for entrant in event.entrants if entrant.user_id < 0}


async def walk(open_club, monkeypatch, tmp_path, seed, kind=Walk):
    url = f"sqlite:///{tmp_path}/{kind.__name__}-{seed}.db"
    async with open_club(Settings(database_url=url)) as club:
        walker = kind(club, seed)
        with monkeypatch.context() as patch:
            patch.setattr(router, "dispatch", walker.listening(router.dispatch))
            for _ in range(STEPS):
                await walker.step()
            await walker.mend()
        assert [problem async for problem in problems(club.services.core.database)] == []
        return {table.match.ending for table in await walker.tables()} | walker.seen


@pytest.mark.parametrize("seed", [pytest.param(1, marks=pytest.mark.slow), 2])
async def test_whatever_happens_the_promises_hold(open_club, monkeypatch, tmp_path, seed):
    assert Ending.TIMEOUT in await walk(open_club, monkeypatch, tmp_path, seed)


@pytest.mark.slow
async def test_whatever_is_ruled_the_podium_table_and_download_agree(
    open_club, monkeypatch, tmp_path
):
    seen = await walk(open_club, monkeypatch, tmp_path, 1, TournamentWalk)
    only_in_arenas = {Settlement.CUT_SHORT, Settlement.UNFINISHED}
    assert seen >= {*Settlement, "undone", "series", "erased"} - only_in_arenas


@pytest.mark.skipif(not SOAK_MINUTES, reason="only under make soak")
async def test_they_hold_for_as_long_as_the_soak_lasts(open_club, requests, monkeypatch, tmp_path):
    ends = time.time() + 60 * SOAK_MINUTES
    for seed in count(int(os.environ.get("SOAK_SEED", 3))):
        print(f"seed {seed}", flush=True)
        await walk(open_club, monkeypatch, tmp_path, seed, (Walk, TournamentWalk)[seed % 2])
        requests.clear()
        if time.time() > ends:
            break
