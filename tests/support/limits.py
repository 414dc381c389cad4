"""Discord's documented limits that the simulator lets through, checked on every request."""

import re
from urllib.parse import urlsplit

from simcord.backend.access import channel_accessible
from simcord.backend.errors import BackendError
from simcord.components import walk_components
from simcord.http.router import RequestContext

V2 = ATTACH_FILES = 1 << 15
CONNECT, MANAGE_THREADS = 1 << 20, 1 << 34
VOICE = 2
FOLLOW_UPS = 5
CREATE_EVENTS, MANAGE_EVENTS = 1 << 44, 1 << 33
FINISHED = 3


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def check_message(body, files, emoji_ids):
    parts = list(walk_components(body.get("components") or []))
    texts = [part["content"] for part in parts if part["type"] == 10]
    assert len(parts) <= 40
    assert sum(map(utf16_length, texts)) <= 4000
    assert utf16_length(body.get("content") or "") <= 2000
    if (body.get("flags") or 0) & V2:
        assert not body.get("content")
        assert not body.get("embeds")
    if texts or body.get("content"):
        assert body["allowed_mentions"].get("parse", []) == []
        assert len(body["allowed_mentions"].get("users", [])) <= 100
    for text in texts:
        assert not re.search(r"\{[a-g]\}", text), "an icon's placeholder was left in"
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(ids) == len(set(ids))
    assert all(len(custom_id) <= 100 for custom_id in ids)
    shown = set()
    for part in parts:
        check_component(part, emoji_ids)
        shown |= {item["media"]["url"] for item in part.get("items", [])}
        shown |= {part["file"]["url"]} if part["type"] == 13 else set()
    kept = [file for file in body.get("attachments") or [] if "filename" not in file]
    if body.get("content"):  # A plain message shows its files under its text.
        assert all(file["description"] for file in body.get("attachments") or [])
        shown |= {f"attachment://{name}" for name in files}
    assert len(shown) == len(kept) + len(files)
    assert shown >= {f"attachment://{name}" for name in files}
    assert all(0 < len(content) <= 10 * 2**20 for content in files.values())


def check_component(part, emoji_ids):
    options = part.get("options", [])
    if part["type"] == 1:
        kinds = [child["type"] for child in part["components"]]
        assert len(kinds) == 1 or (1 < len(kinds) <= 5 and set(kinds) == {2})
    if part["type"] == 2:
        assert 0 < len(part["label"]) <= (34 if part.get("emoji") else 38), part["label"]
        assert (part["style"] == 5) == ("url" in part) != ("custom_id" in part)
        assert len(part.get("url", "")) <= 512
    if part["type"] == 3:
        assert 0 < len(options) <= 25
        assert part["min_values"] <= part["max_values"] <= len(options)
        assert len({option["value"] for option in options}) == len(options)
        assert sum(option["default"] for option in options) <= part["max_values"]
        assert len(part["placeholder"]) <= 150
    for option in options:
        assert all(len(option.get(key) or "") <= 100 for key in ("label", "value", "description"))
    for holder in (part, *options):
        if holder.get("emoji"):
            assert int(holder["emoji"]["id"]) in emoji_ids
    for item in part.get("items", []):
        assert 0 < len(item["description"]) <= 1024


def check_command(command):
    assert re.fullmatch(r"[a-z0-9_-]{1,32}", command["name"])
    assert 0 < len(command["description"]) <= 100
    for locale, name in (command.get("name_localizations") or {}).items():
        assert re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), name
        beside = [option["name_localizations"][locale] for option in command.get("options", [])]
        assert len(beside) == len(set(beside)), beside
    for text in (command.get("description_localizations") or {}).values():
        assert 0 < len(text) <= 100, text
    for choice in command.get("choices", []):
        for text in (choice["name"], *(choice.get("name_localizations") or {}).values()):
            assert len(text) <= 100, text
    for option in command.get("options", []):
        check_command(option)


def check_request(backend, method, path, json, files):
    """Fails on a payload that Discord would refuse, and answers as Discord does to the rest."""
    if method == "PUT" and path.endswith("/commands"):
        for command in json:
            check_command(command)
        names = [pair for c in json for pair in (c.get("name_localizations") or {}).items()]
        assert len(names) == len(set(names))
    body = json.get("data", json) if isinstance(json, dict) else {}
    choices = body.get("choices", [])
    assert len(choices) <= 25
    assert all(0 < len(choice["name"]) <= 100 and len(choice["value"]) <= 100 for choice in choices)
    check_message(body, files, set(backend.application_emojis))
    for part in walk_components(body.get("components") or []):
        if urlsplit(part.get("url", "")).hostname in getattr(backend, "refused_hosts", ()):
            raise BackendError(400, 50035, "Invalid Form Body")
    if found := re.match(r"/guilds/(\d+)/scheduled-events/?(\d*)", path):
        check_event(backend, method, int(found[1]), int(found[2] or 0))

    if found := re.match(r"/channels/(\d+)", path):
        if channel := backend.channels.get(int(found[1])):
            check_own_token(backend, channel)
    elif found := re.match(r"/(?:webhooks|interactions)/\d+/simcord_interaction_(\d+)", path):
        record = backend.interactions[int(found[1])]
        channel = backend.channels.get(record.channel_id)
        following = method == "POST" and path.startswith("/webhooks")
        if following and visited(backend, channel) and len(record.followup_ids) >= FOLLOW_UPS:
            raise BackendError(400, 40094, "Maximum number of follow up messages")
    if found and channel and channel.guild_id:
        check_place(backend, channel, method, path, files)


def check_event(backend, method, guild_id, event_id):
    """Create Events covers the bot's own entries. Manage Events creates none."""
    enough = CREATE_EVENTS if method == "POST" else CREATE_EVENTS | MANAGE_EVENTS
    granted = backend.compute_permissions(guild_id, backend.bot_user.id, None)
    if method != "GET" and not granted & enough:
        raise BackendError(403, 50013, "Missing Permissions")
    if method == "PATCH" and backend.get_scheduled_event(guild_id, event_id).status == FINISHED:
        raise BackendError(400, 180000, "Cannot update a finished event")


def leave_events_to_us(monkeypatch):
    """The simulator asks for Manage Events throughout, so `check_event` takes its place."""
    require = RequestContext.require_guild_permissions

    def requiring(context, guild_id, *names):
        require(context, guild_id, *(name for name in names if name != "manage_events"))

    monkeypatch.setattr(RequestContext, "require_guild_permissions", requiring)


def visited(backend, channel):
    """Whether only a user's install reaches it."""
    return channel and channel.guild_id in getattr(backend, "disguises", ())


def granted(backend, channel):
    return backend.compute_permissions(channel.guild_id, backend.bot_user.id, channel.id)


def check_own_token(backend, channel):
    """Interaction tokens need none of this."""
    assert not visited(backend, channel), "the bot's own token is refused where it is not installed"
    if channel.guild_id is None:
        if set(channel.recipient_ids) & getattr(backend, "closed_dms", set()):
            raise BackendError(403, 50007, "Cannot send messages to this user")
        return
    if channel.guild_id in getattr(backend, "outages", ()):
        raise BackendError(503, 0, "Service Unavailable")
    unheard = channel.type == VOICE and not granted(backend, channel) & CONNECT
    if unheard or not channel_accessible(backend, channel.id, backend.bot_user.id):
        raise BackendError(403, 50001, "Missing Access")


def check_place(backend, channel, method, path, files):
    if files and not granted(backend, channel) & ATTACH_FILES:
        raise BackendError(403, 50013, "Missing Permissions")
    if not channel.is_thread or method not in ("POST", "PATCH") or "/messages" not in path:
        return
    if channel.thread_metadata.locked and not granted(backend, channel) & MANAGE_THREADS:
        raise BackendError(403, 160005, "Thread is locked")
    if channel.thread_metadata.archived and method == "PATCH":
        raise BackendError(400, 50083, "Thread is archived")
    channel.thread_metadata.archived = False
