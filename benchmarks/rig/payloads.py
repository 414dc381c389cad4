"""The least of Discord's objects that discord.py will accept."""

from typing import Any

Json = dict[str, Any]

BOT_ID = 10**17
CLIENT_SECRET = "the client secret"
TOKEN = "rig.bot-token.never-logged"
VIEW_AND_SEND, ATTACH_FILES = 0x4800000C00, 1 << 15
_MEMBER = VIEW_AND_SEND | 1 << 5  # Everyone may manage the server.
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def user(user_id: int) -> Json:
    return {
        "id": str(user_id),
        "username": "u",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id: int) -> Json:
    facts = {"roles": [], "joined_at": _LONG_AGO, "flags": 0, "permissions": str(_MEMBER)}
    return {"user": user(user_id), **facts}


def chunk(request: Json) -> Json:
    members = [member(int(user_id)) for user_id in request["user_ids"]]
    asked = {"guild_id": str(request["guild_id"]), "nonce": request["nonce"]}
    return {**asked, "members": members, "chunk_index": 0, "chunk_count": 1}


def channel(guild_id: int) -> Json:
    """Each server has one channel, whose id follows its own."""
    return {
        "id": str(guild_id + 1),
        "guild_id": str(guild_id),
        "type": 0,
        "name": "table",
        "position": 0,
    }


def thread(thread_id: int, channel_id: int) -> Json:
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
    ids = {"id": str(thread_id), "parent_id": str(channel_id), "owner_id": str(BOT_ID)}
    counts = {"message_count": 0, "member_count": 0, "thread_metadata": metadata}
    return channel(channel_id - 1) | ids | counts | {"type": 11}


def guild(guild_id: int) -> Json:
    everyone = {
        "id": str(guild_id),
        "name": "@everyone",
        "permissions": str(VIEW_AND_SEND | ATTACH_FILES),
    }
    return {
        "id": str(guild_id),
        "name": "rig",
        "owner_id": "1",
        "unavailable": False,
        "roles": [everyone],
        "channels": [channel(guild_id)],
        "members": [member(BOT_ID)],
    }


def application() -> Json:
    texts = {"name": "rig", "description": "", "verify_key": "", "icon": None}
    return {
        "id": str(BOT_ID),
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        **texts,
    }


def message(message_id: int, channel_id: int, body: Json) -> Json:
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(BOT_ID),
        "content": body.get("content") or "",
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
        "timestamp": _LONG_AGO,
        "edited_timestamp": None,
        "type": 0,
        **{name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")},
        **dict.fromkeys(("pinned", "tts", "mention_everyone"), False),
    }
