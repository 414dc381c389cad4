"""Simulated members who join a tournament and play by reading their screens and clicking."""

from random import Random
from typing import Any

import simcord
from simcord.actors import MemberActor
from simcord.backend.models import Message
from simcord.components import walk_components
from simcord.results import ResponseMessage

NAMES = ("Heron", "Otter", "Badger", "Wren", "Turtle")


_RAISED = 1


class StandIn:
    def __init__(self, env: simcord.Env, member: MemberActor) -> None:
        self._env, self.member, self._rng = env, member, Random(member.name)
        self._answered: set[int] = set()

    async def join(self) -> None:
        """Click Join on the newest tournament message that has that button."""
        for message in reversed(self._messages()):
            if buttons := _controls(message, "enter"):
                await self._click(message, buttons[0])
                return

    async def act(self) -> None:
        """Do one thing: answer a ping, confirm a move, or raise cards until they make one."""
        for message in reversed(self._messages()):
            pinged = self.member.id in message.ping_user_ids and message.content
            # A ping asks them to come to a match, or to check in.
            asked = _controls(message, "hand") or _controls(message, "enter")
            if pinged and asked and message.id not in self._answered:
                self._answered.add(message.id)
                return await self._click(message, asked[0])
            if buttons := _controls(message, "play"):
                return await self._click(message, self._rng.choice(buttons))
            if lowered := [card for card in _controls(message, "card") if card["style"] != _RAISED]:
                for card in self._rng.sample(lowered, len(lowered)):
                    await self._click(message, card)
                    if _controls(message, "play"):
                        return None
        return None

    def _messages(self) -> list[Message]:
        backend = self._env.backend
        channels = (c for c in backend.channels.values() if c.guild_id == self.member.guild.id)
        stored = (message for c in channels for message in backend.messages[c.id].values())
        return sorted((m for m in stored if m.visible_to(self.member.id)), key=lambda m: m.id)

    async def _click(self, message: Message, button: dict[str, Any]) -> None:
        await self.member.click(ResponseMessage(self._env, message), custom_id=button["custom_id"])


def _controls(message: Message, verb: str) -> list[dict[str, Any]]:
    parts = walk_components(message.components)
    return [part for part in parts if part.get("custom_id", "").startswith(f"hk:{verb}:")]
