"""A simulated server, and members who know only what they can see in it."""

import asyncio
import re
from random import Random

import discord
from simcord import interactions
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.components import walk_components
from simcord.results import InteractionResult, ResponseMessage

from bot.client import create_bot
from bot.demo.installs import Disguise, with_installs
from bot.demo.world import bot_member, with_locales
from bot.engine.notation import read_cards, read_move
from bot.engine.view import legal_moves
from bot.model.limits import DAY
from bot.model.match import Status
from bot.screens.admin import PERMISSIONS
from tests.support.samples import DECK

SILENT = 1 << 12


class Seen:
    """A live handle on one message."""

    def __init__(self, env, stored):
        self.env, self.stored, self.id = env, stored, stored.id

    @property
    def parts(self):
        return list(walk_components(self.stored.components))

    @property
    def text(self):
        """Without the cards' icons, and with a plain space before a card's count."""
        texts = [self.stored.content, *(part.get("content") for part in self.parts)]
        return re.sub(r"<:\w+:\d+>\s", "", "\n".join(filter(None, texts))).replace("\xa0×", " ×")

    @property
    def buttons(self):
        return {part["label"]: part for part in self.parts if part["type"] == 2}

    @property
    def menus(self):
        return [part for part in self.parts if part["type"] in (3, 5, 6, 8)]

    @property
    def moves(self):
        return [
            label for label, part in self.buttons.items() if ":play:" in part.get("custom_id", "")
        ]

    @property
    def link(self):
        return next((part["url"] for part in self.parts if "url" in part), None)

    @property
    def cards(self):
        """The hand's buttons, by the card that each names, such as "f1" for a second Tea."""
        hand = (part for part in self.parts if part.get("custom_id", "").startswith("hk:card:"))
        return {part["custom_id"].rpartition(":")[2]: part for part in hand}

    @property
    def raised(self):
        return [card for card, part in self.cards.items() if part["label"].startswith("↑")]

    @property
    def alt(self):
        return "\n".join(item["description"] for p in self.parts for item in p.get("items", []))

    @property
    def files(self):
        urls = [item["media"]["url"] for part in self.parts for item in part.get("items", [])]
        urls += [part["file"]["url"] for part in self.parts if part["type"] == 13]
        return {url.rpartition("/")[2]: self.env.backend.cdn.get(url) for url in urls}

    @property
    def notified(self):
        """Those whose phone rang when it was posted."""
        return [] if self.stored.flags & SILENT else self.stored.ping_user_ids

    @property
    def private(self):
        return self.stored.is_ephemeral

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.text!r} {list(self.buttons)}>"


class Member:
    def __init__(self, club, actor):
        self.club, self.actor, self.id, self.mention = club, actor, actor.id, actor.mention
        self.interactions = 0

    @property
    def in_dm(self):
        return InDM(self.club, self.actor.user)

    def speaks(self, locale):
        self.club.env.locales[self.id] = locale

    async def use(self, message, verb, values=None):
        """Clicks a control by its verb, whatever language its label is in."""
        ids = [part["custom_id"] for part in message.parts if "custom_id" in part]
        return await self.press(
            message, next(i for i in ids if f"{i}:".startswith(f"hk:{verb}:")), values
        )

    async def slash(self, name, /, where=None, **options):
        if isinstance(where, str):  # The option of /find, and not a channel.
            where, options["where"] = None, where
        options = {key: getattr(value, "actor", value) for key, value in options.items()}
        return await self._used(self.actor.slash(where or self.club.channel, name, **options))

    async def suggest(self, name, option, typed="", **filled):
        return await self.actor.autocomplete(self.club.channel, name, option, typed, **filled)

    async def click(self, message, label):
        return await self._used(self.actor.click(self._handle(message), label=label))

    async def select(self, message, values, menu=0):
        custom_id = message.menus[menu]["custom_id"]
        return await self._used(
            self.actor.select(self._handle(message), values, custom_id=custom_id)
        )

    def send_click(self, message, custom_id, values=None):
        """A click that is on its way: nothing checks that its control is still there."""
        backend, channel_id = self.club.env.backend, message.stored.channel_id
        record, payload = interactions.base_payload(
            backend,
            type=3,
            channel_id=channel_id,
            guild_id=backend.channels[channel_id].guild_id,
            user_id=self.id,
            data={"custom_id": custom_id, "component_type": 2}
            | ({} if values is None else {"component_type": 3, "values": values}),
        )
        payload["message"] = dict(serializers.message_payload(backend, message.stored))
        record.source_message_id = message.id
        backend.emit("INTERACTION_CREATE", payload)
        return InteractionResult(self.club.env, record)

    async def press(self, message, custom_id, values=None):
        """As `send_click`, and returns the reply."""
        click = self.send_click(message, custom_id, values)
        await self.club.env.settle()
        return self.club.reply(click)

    @property
    def panels(self):
        return [seen for seen in self.messages if seen.private and "-# Match #" in seen]

    @property
    def messages(self):
        return [seen for seen in self.club.messages if seen.stored.visible_to(self.id)]

    @property
    def panel(self):
        return self.panels[-1]

    async def move(self, rng):
        """Makes a random move by clicking, from what the panel shows."""
        if not self.panel.moves:
            if self.panel.raised:
                await self.tap(self.panel, *self.panel.raised)
            size = int(rng.choice(re.findall(r"(?:# |· )(\d)\xa0", self.panel.text) or "4"))
            await self.tap(self.panel, *rng.sample(list(self.panel.cards), size))
        await self.click(self.panel, rng.choice(self.panel.moves))

    async def tap(self, message, *cards):
        for card in cards:
            custom_id = message.cards[card]["custom_id"]
            await self._used(self.actor.click(self._handle(message), custom_id=custom_id))
        return message

    async def behind_more(self, panel, label):
        await self.use(panel, "more")
        return await self.click(panel, label)

    async def type(self, notation, **where):
        """Makes a move by slash command."""
        verb, _, rest = notation.partition(" ")
        if verb == "pile":
            return await self.slash("choose", option=notation, **where)
        names = [card.label for card in read_cards(rest.replace("/", ""))]
        if verb == "take":
            return await self.slash("choose", option=names[0], **where)
        read_move(notation)
        keys = {"secret": ["card"], "competition": ["top1", "under1", "top2", "under2"]}
        options = zip(keys.get(verb, ["first", "second", "third"]), names, strict=False)
        return await self.slash(f"play {verb}", **dict(options), **where)

    def _handle(self, message):
        return ResponseMessage(self.club.env, message.stored)

    async def _used(self, action):
        result = await action
        assert result.acknowledged
        self.interactions += 1
        await self.club.after_interaction()
        return self.club.reply(result)


class InDM(Member):
    """The same person, in their DM with the bot."""

    async def slash(self, name, /, **options):
        options = {key: getattr(value, "actor", value) for key, value in options.items()}
        return await self._used(self.actor.slash(name, **options))

    @property
    def messages(self):
        stored = self.club.env.backend.messages[self.actor.dm_channel.id].values()
        return [Seen(self.club.env, message) for message in sorted(stored, key=lambda m: m.id)]


class Dealer(Random):
    """Seeded chance, which deals the decks that it is given first and lets the challenger start."""

    def __init__(self, seed):
        super().__init__(seed)
        self.decks = []

    def shuffle(self, cards):
        super().shuffle(cards)
        if self.decks:
            cards[:] = read_cards(self.decks.pop(0))

    def choice(self, options):
        return options[0]


def queued(worker):
    """How many requests wait for the computer."""
    queues = worker._light, worker._strong
    return sum(len(one.moves) + len(one.questions) + len(one.chores) for one in queues)


class Club:
    def __init__(self, env, settings, dealer):
        self.env, self.settings, self.dealer = env, settings, dealer
        self.rng = Random(1)
        self.restart_every_time = False
        if not hasattr(env, "locales"):
            env.disguises, env.locales = with_installs(env), with_locales(env)
            env.backend.disguises, env.backend.closed_dms = env.disguises, set()
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.first, self.second, self.onlooker = map(self.join, ("first", "second", "onlooker"))
        role = self.guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.join("admin", roles=[role])
        self.computer = bot_member(env, self.guild)
        # The simulator lets a bot do nearly anything; our invite link asks for less.
        for role in env.backend.guilds[self.guild.id].roles.values():
            if role.managed:
                role.permissions = discord.Permissions(**dict.fromkeys(PERMISSIONS, True)).value

    def join(self, name, **options):
        return Member(self, self.guild.add_member(self.env.create_user(name), **options))

    def elsewhere(self):
        """Another server with the same members."""
        other = Club(self.env, self.settings, self.dealer)
        other.first, other.second = (
            Member(other, other.guild.add_member(member.actor.user))
            for member in (self.first, self.second)
        )
        return other

    def abroad(self):
        """Another server, with other members."""
        return Club(self.env, self.settings, self.dealer)

    def without_the_bot(self, disguise=Disguise.FRIENDS_DM):
        """A place that only a user's install reaches, with the same members."""
        other = self.elsewhere()
        self.env.disguises[other.guild.id] = disguise
        other.allow_external_apps()
        return other

    def allow_external_apps(self, allowed=True):
        everyone = self.env.backend.guilds[self.guild.id].roles[self.guild.id]
        permissions = discord.Permissions(everyone.permissions)
        permissions.use_external_apps = allowed
        everyone.permissions = permissions.value

    @property
    def services(self):
        return self.env.bot.services

    @property
    def messages(self):
        backend = self.env.backend
        channels = [c.id for c in backend.channels.values() if c.guild_id == self.guild.id]
        stored = [message for channel in channels for message in backend.messages[channel].values()]
        return [Seen(self.env, message) for message in sorted(stored, key=lambda m: m.id)]

    @property
    def public(self):
        return [seen for seen in self.messages if not seen.private]

    @property
    def board(self):
        return [seen for seen in self.public if "### Hanamikoji #" in seen][-1]

    @property
    def alerts(self):
        return [seen for seen in self.public if seen.stored.content and "My hand" in seen.buttons]

    @property
    def results(self):
        return [seen for seen in self.public if " is over: " in seen]

    def reply(self, result):
        """The message that an interaction was answered with, or in."""
        private = [message for message in result.followups if not message.flags.components_v2]
        message = private[-1] if private else result.response or next(iter(result.followups), None)
        return message and Seen(self.env, message._message)

    async def after_interaction(self):
        if self.restart_every_time:
            await self.restart()

    async def restart(self, down_for=0, crash=False):
        old = self.services
        await self.env.settle()
        if crash:
            await old.core.background.close()
            old.core.computer.worker.close()
            await old.core.database.close()
        else:
            with self.env._bot_scope():
                await old.close()
        self.env.backend.advance_clock(down_for)
        await self.env.restart_bot(create_bot(self.settings, rng=self.dealer))

    async def wait(self, seconds):
        """A day at a time: the simulator allows each step only so much real time."""
        while seconds > DAY:
            await self.env.advance_time(DAY)
            seconds -= DAY
        await self.env.advance_time(seconds)

    async def thought(self):
        """Waits for the computer, whose process the simulator knows nothing of."""
        async with asyncio.timeout(120):
            while True:
                await asyncio.sleep(0.005)
                await self.env.settle()
                if (
                    not queued(self.services.core.computer.worker)
                    and not self.services.core.computer.thinking
                ):
                    return await self.env.settle()

    async def start(self, first=None, second=None, deck=None, where=None, **options):
        """Returns the new match's number. The challenger moves first."""
        self.dealer.decks += [deck] if deck else []
        first, second = first or self.first, second or self.second
        challenge = await first.slash("challenge", where, opponent=second, **options)
        number = int(re.search(r"#(\d+)", challenge.text)[1])
        await second.click(challenge, "Accept")
        return number

    async def table(self, number=1):
        return await self.services.core.referee.reader.get(number, fresh=True)

    async def mover(self, number=1):
        match, game, _ = await self.table(number)
        members = (self.first, self.second, self.onlooker, self.admin)
        return next(member for member in members if member.id == match.player(game.mover))

    async def play_out(self, number=1, moves=10**6):
        """Random moves by clicking, until the match ends or so many are made."""
        for _ in range(moves):
            if (await self.table(number)).match.status is not Status.RUNNING:
                return
            mover = await self.mover(number)
            if self.restart_every_time:
                await mover.click(self.board, "My hand")
            await mover.move(self.rng)

    async def under_way(self, pace="live", first=None, second=None, **options):
        """A match in which both have moved, and the challenger is to move again."""
        first, second = first or self.first, second or self.second
        number = await self.start(first, second, deck=DECK, pace=pace, **options)
        for member, card in ((first, "f"), (second, "g")):
            await member.press(member.panel, f"hk:play:{number}:{int(card == 'g')}:secret {card}")
        return number

    async def status(self, number=1):
        return (await self.table(number)).match.status

    async def time_left(self, number=1):
        return round((await self.table(number)).match.deadline - self.env.now().timestamp())

    async def thread(self, private=False):
        backend = self.env.backend
        thread = backend.create_thread(self.channel.id, "side", self.first.id, type=11 + private)
        backend.add_thread_member(thread.id, self.second.id)
        await self.env.settle()
        return next(handle for handle in self.channel.threads if handle.id == thread.id)

    async def hidden_channel(self):
        """One that the onlooker cannot see."""
        channel = self.guild.create_text_channel("hidden")
        await self.deny("view_channel", channel=channel, member=self.onlooker)
        return channel

    async def lock(self, thread, locked=True):
        """Discord's client archives a thread as it locks it."""
        metadata = self.env.backend.channels[thread.id].thread_metadata
        metadata.locked = metadata.archived = locked
        payload = serializers.channel_payload(
            self.env.backend, self.env.backend.channels[thread.id]
        )
        self.env.backend.emit("THREAD_UPDATE", payload)
        await self.env.settle()

    async def outage(self, begins=True):
        backend, guild_id = self.env.backend, self.guild.id
        backend.outages = {guild_id} if begins else set()
        if begins:
            backend.emit("GUILD_DELETE", {"id": str(guild_id), "unavailable": True})
        else:
            payload = serializers.guild_create_payload(backend, backend.guilds[guild_id])
            backend.emit("GUILD_CREATE", {**payload, "unavailable": False})
        await self.env.settle()

    async def quick_win(self, winner, loser):
        """A rated match in few interactions: both move, and the loser resigns."""
        number = await self.start(winner, loser)
        for member in (winner, loser):
            game = (await self.table(number)).game
            await member.type(f"secret {legal_moves(game.view(game.mover))[0].card.letter}")
        await loser.click(await loser.slash("resign"), "Yes, resign")
        return number

    async def grant(self, **permissions):
        """Changes the bot's own role, for the whole server."""
        backend = self.env.backend
        (role,) = (role for role in backend.guilds[self.guild.id].roles.values() if role.managed)
        changed = discord.Permissions(role.permissions)
        changed.update(**permissions)
        backend.edit_role(self.guild.id, role.id, {"permissions": changed.value})
        await self.env.settle()

    async def deny(self, *permissions, channel=None, member=None):
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite((member or self.env.backend.bot_user).id, 1, allow=0, deny=denied)
        self.env.backend.set_overwrite((channel or self.channel).id, overwrite)
        await self.env.settle()
