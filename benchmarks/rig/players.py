"""People who play match after match by reading their panels and clicking."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.rig import payloads
from benchmarks.rig.chat import Interaction, Message
from benchmarks.rig.payloads import BOT_ID, Json
from benchmarks.rig.standin import StandIn

COMMAND, CLICK, AUTOCOMPLETE = 2, 3, 4
STALLED_AFTER = 60
_RAISED = 1
_BETWEEN_TAPS = 0.2, 0.8


@dataclass
class Ledger:
    """What the players did and were told, to hold against the database afterwards."""

    clicked: dict[tuple[int, int], str] = field(default_factory=dict)
    confirmed: dict[int, int] = field(default_factory=dict)
    """For each match, how many moves a panel has shown as played."""
    players: dict[int, "Person"] = field(default_factory=dict)
    went_back: int = 0
    finished: int = 0
    moves: int = 0
    web_moves: int = 0
    redraw_seconds: list[float] = field(default_factory=list)
    places: dict[tuple[int, int], "Person"] = field(default_factory=dict)
    """For each match and channel that shows it, someone who plays there."""
    unshown: dict[tuple[int, int], float] = field(default_factory=dict)
    """When the move was made that each of those boards has yet to show."""
    board_seconds: list[float] = field(default_factory=list)

    def saw(self, message: Message) -> None:
        """Of each change to a public message."""
        board = not message.body.get("content") and (
            message.controls("hand") or message.controls("rematch")
        )
        key = board and (int(board[0]["custom_id"].split(":")[2]), message.channel_id)
        if key and (since := self.unshown.pop(key, None)):
            self.board_seconds.append(time.monotonic() - since)

    async def reaches(
        self, playing: asyncio.Future[Any], moves: float = 0, finished: float = 0
    ) -> None:
        """Waits for so much play, and fails if the players do, or stand still."""
        seen, since = self.moves, time.monotonic()
        while self.moves < moves or self.finished < finished:
            if self.moves != seen:
                seen, since = self.moves, time.monotonic()
            if time.monotonic() - since > STALLED_AFTER:
                raise TimeoutError(f"nobody has moved for {STALLED_AFTER} s, after {seen} moves")
            if (await asyncio.wait([playing], timeout=0.05))[0]:
                raise RuntimeError("the players stopped") from playing.exception()


class Person:
    def __init__(self, discord: StandIn, guild_id: int, user_id: int) -> None:
        self.discord, self.guild_id, self.id = discord, guild_id, user_id
        self.panel: Message | None = None
        self._latest: Interaction | None = None

    async def watch(self, condition: Callable[[Message], object]) -> Message:
        """Waits for their panel to meet a condition, and follows it if it moves to the bottom."""
        while (panel := self.panel) is not None:
            await panel.until(lambda: not panel.parts or condition(panel))
            if panel.parts:
                return panel
            later = self._latest.follow_ups if self._latest else []
            self.panel = next((message for message in later if _ply(message) >= 0), None)
        raise TimeoutError

    async def command(
        self, name: str, /, opponent: int | None = None, **options: str | int
    ) -> Message:
        """Returns the reply, once it has something to say."""
        listed: list[Json] = [
            {"name": k, "type": 3 if isinstance(v, str) else 4, "value": v}
            for k, v in options.items()
        ]
        name, _, part = name.partition(" ")
        given = [{"name": part, "type": 1, "options": listed}] if part else listed
        data: Json = {"id": "1", "name": name, "type": 1, "options": given}
        if opponent:
            listed.append({"name": "opponent", "type": 6, "value": str(opponent)})
            data["resolved"] = {
                "users": {str(opponent): payloads.user(opponent)},
                "members": {str(opponent): payloads.member(opponent)},
            }
        self._latest = await self.discord.interact(self.guild_id, self.id, COMMAND, data)
        return await reply_to(self._latest)

    async def suggestions(self) -> list[Json]:
        option = {"name": "card", "type": 3, "value": "", "focused": True}
        data = {
            "id": "1",
            "name": "play",
            "type": 1,
            "options": [{"name": "secret", "type": 1, "options": [option]}],
        }
        record = await self.discord.interact(self.guild_id, self.id, AUTOCOMPLETE, data)
        await record.acknowledged.wait()
        return list(record.answer["choices"])

    async def click(
        self, message: Message, custom_id: str, values: list[str] | None = None
    ) -> Interaction:
        data = {
            "custom_id": custom_id,
            "component_type": 3 if values else 2,
            "values": values or [],
        }
        self._latest = await self.discord.interact(self.guild_id, self.id, CLICK, data, message)
        return self._latest


class Pair:
    """Two people, or one and the computer. After any trouble they open a new panel and go on."""

    def __init__(
        self,
        discord: StandIn,
        number: int,
        ledger: Ledger,
        level: str | None = None,
        patience: float = 20,
        across: bool = False,
    ) -> None:
        """With `across`, the two are in neighbouring servers, and so on different shards."""
        servers, self.across = discord.guild_ids, across
        self.people = [
            Person(
                discord, servers[(number + seat * across) % len(servers)], 10**6 + 2 * number + seat
            )
            for seat in (0, 1)
        ]
        self.ledger, self.level, self.patience = ledger, level, patience
        self.match: int | None = None
        self.starting = True
        self.double_clicks = 0.0
        self._hurried = True
        self._rng = Random(number)

    async def play(self, period: float = 0, delay: float = 0, spread: float = 0) -> None:
        """A move every `period` ± `spread` seconds, until no match is left or may start."""
        due, self._hurried = time.monotonic() + delay, period < 5
        while self.starting or self.match:
            await asyncio.sleep(max(0, due - time.monotonic()))
            due = max(due + period + self._rng.uniform(-spread, spread), time.monotonic())
            try:
                async with asyncio.timeout(self.patience):
                    await (self._move() if self.match else self.start())
            except (TimeoutError, ConnectionError):
                for person in self.people:
                    person.panel = None
                await asyncio.sleep(0.2 + self._rng.random() / 2)

    async def start(self) -> None:
        first, second = self.people
        first.panel = second.panel = None
        if self.level:
            await first.command("challenge", BOT_ID, level=self.level, pace="live")
            self.match = _number(await first.command("hand"))
            return
        if self.across:
            await self._find()
            return
        # After a crash a challenge or a match may be there, though its reply never came.
        listing = await second.command("matches")
        if not listing.controls("hand") and not listing.controls("accept"):
            listing = await first.command("challenge", second.id, pace="live")
        for control in listing.controls("accept")[:1]:
            # Pressed on the challenge itself, so that the answer is the panel.
            challenge = Message(1, second.guild_id + 1, private=False)
            listing = await reply_to(await second.click(challenge, control["custom_id"]))
            second.panel = listing
        self.match = _number(listing)

    async def _find(self) -> None:
        first, second = self.people
        discord = first.discord
        while discord.searching not in (None, self):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        if not (again := discord.searching is self):
            discord.searching = self
            for person in self.people:  # Newcomers, whom no gap in rating keeps apart.
                person.id += 10**7
        found = _number(await second.command("matches")) if again else None
        if found is None:
            await first.command("find", pace="live")
            await second.command("find", pace="live")
            found = _number(await second.command("matches"))
        for person in self.people if again else ():  # Or it would find one of the next pair.
            lobby = Message(1, person.guild_id + 1, private=True)
            await reply_to(await person.click(lobby, "hk:search-cancel"))
        if found:
            self.match, discord.searching = found, None

    async def _move(self) -> None:
        assert self.match is not None
        players = self.people[:1] if self.level else self.people
        for person in players:
            if not await self._look(person):
                continue
            if _over(person.panel):
                self.ledger.finished += 1
                self.match = None
                return
            assert person.panel is not None
            if self.level:
                self._note(await person.watch(lambda panel: not panel.controls("refresh")))
            if person.panel.controls("play") or person.panel.controls("card"):
                await self._click_through(person, person.panel)
                return
        # Each panel says that it is the other's turn, so one of them has lost its token.
        await asyncio.sleep(0.1)
        raise TimeoutError

    async def _look(self, person: Person) -> bool:
        """Makes sure that the person has a current panel."""
        assert self.match is not None
        known = self.ledger.confirmed.get(self.match, 0)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.patience / 4):
                self._note(await person.watch(lambda old: _over(old) or _ply(old) >= known))
                return True
        board = Message(1, person.guild_id + 1, private=False)
        panel = await reply_to(await person.click(board, f"hk:hand:{self.match}"))
        if not _over(panel) and _ply(panel) < 0:
            return False
        self.ledger.went_back += not _over(panel) and _ply(panel) < known
        person.panel = panel
        self._note(panel)
        return True

    async def _click_through(self, person: Person, panel: Message) -> None:
        assert self.match is not None
        ply = _ply(panel)
        if not panel.controls("play"):
            await self._raise_cards(person, panel)
        if _ply(panel) != ply or not panel.controls("play"):
            return
        button = Random(ply).choice(panel.controls("play"))
        self.ledger.clicked[self.match, ply] = button["custom_id"].rpartition(":")[2]
        if self._rng.random() < self.double_clicks:
            await person.click(panel, button["custom_id"])
        began = time.monotonic()
        for one in self.people:
            self.ledger.unshown.setdefault((self.match, one.guild_id + 1), began)
        await person.click(panel, button["custom_id"])
        await panel.until(lambda: _over(panel) or _ply(panel) > ply)
        self.ledger.redraw_seconds.append(time.monotonic() - began)
        self._note(panel, ply + 1)
        await person.discord.chat(person.guild_id, person.id)

    async def _raise_cards(self, person: Person, panel: Message) -> None:
        """Taps one card after another without waiting for the panel, and then looks at it."""

        def raised() -> set[str]:
            return {c["custom_id"] for c in panel.controls("card") if c["style"] == _RAISED}

        ply, hand = _ply(panel), [card["custom_id"] for card in panel.controls("card")]
        rng = Random(f"{self.match} {ply}")  # So that a second try picks the same move.
        sizes = re.findall("(?:# |· )([1-4])\xa0", panel.text)
        wanted = rng.sample(hand, int(rng.choice(sizes or "4")))
        for card in [*(raised() - set(wanted)), *(c for c in wanted if c not in raised())]:
            await person.click(panel, card)
            await asyncio.sleep(0 if self._hurried else self._rng.uniform(*_BETWEEN_TAPS))
        await panel.until(lambda: raised() == set(wanted) or _ply(panel) != ply)

    def _note(self, panel: Message, at_least: int = 0) -> None:
        self._confirm(max(at_least, _ply(panel)))

    def _confirm(self, plies: int) -> None:
        assert self.match is not None
        known = self.ledger.confirmed.get(self.match, 0)
        self.ledger.confirmed[self.match] = now = max(known, plies)
        self.ledger.moves += now - known
        self.ledger.players[self.match] = self.people[0]
        for one in self.people:  # Copies, since those who search come back as newcomers.
            self.ledger.places[self.match, one.guild_id + 1] = copy(one)


async def reply_to(record: Interaction) -> Message:
    await record.acknowledged.wait()
    message = record.original
    assert message is not None
    await message.until(lambda: message.text.strip())
    return message


def _number(message: Message) -> int | None:
    """Of a running match. Ids say it in every language."""
    controls = message.controls("hand") or message.controls("more")
    return int(controls[0]["custom_id"].split(":")[2]) if controls else None


def _ply(panel: Message) -> int:
    """Of a running match's panel, or else -1. The id of More ends with it."""
    more = panel.controls("more")
    return int(more[0]["custom_id"].rpartition(":")[2]) if more else -1


def _over(panel: Message | None) -> bool:
    return bool(panel and (panel.controls("rematch") or panel.controls("review")))
