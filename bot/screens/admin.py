"""A server's settings, and what to say when a permission is missing."""

from collections.abc import Sequence

from bot.engine.pieces import Rules, Seat, listed
from bot.matches.limits import MAX_RUNNING, MAX_WAITING
from bot.screens.parts import Button, ChannelMenu, Screen, control, screen
from bot.screens.personal import Choices, choice
from bot.screens.words import RULES, pace_words, person
from bot.store.rows import Match, Pace, Server, Status

PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "attach_files": "Attach Files",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
}
"""All that the bot asks for."""
PERMISSION_NAMES = PERMISSIONS | {"connect": "Connect"}

NOT_IN_THREAD = "I am not in this private thread. Mention me here to add me, then try again."
LOCKED_THREAD = "This thread is locked, so nobody could play in it. Use another channel."


def missing_permissions(names: Sequence[str], channel_id: int) -> str:
    wanted = listed(f"**{PERMISSION_NAMES[name]}**" for name in names)
    return (
        f"I lack {wanted} in <#{channel_id}>. Ask an admin to allow that, or use another channel."
    )


def not_a_member(invite_link: str) -> str:
    return (
        "This server has my commands but not me, so I cannot post a board. "
        f"An admin can add me with this link: <{invite_link}>"
    )


def wrong_channel(server: Server) -> str:
    if not server.channels:
        return "The channels for matches are gone, so ask an admin to choose others in `/settings`."
    allowed = listed((f"<#{channel}>" for channel in server.channels), "or")
    return f"In this server, matches are played in {allowed}. Try there, or ask an admin."


def settings(server: Server, existing: Sequence[int]) -> Screen:
    threads: Choices = {
        "off": ("Boards stand in the channel", None),
        "on": (
            "A thread for each match",
            "Needs Create Public Threads and Send Messages in Threads",
        ),
    }
    rules: Choices = {r.value: (f"Default rules: {r}", RULES[r]) for r in Rules}
    paces: Choices = {p.value: (f"Default pace: {p}", pace_words(p)) for p in Pace}
    return screen(
        "### Server settings\nSaved as you choose. They apply to new matches.",
        choice("set", "rules", rules, server.rules),
        choice("set", "pace", paces, server.pace),
        choice("set", "threads", threads, "on" if server.threads else "off"),
        "**Allowed channels**, with their threads. With none chosen, any channel is allowed.",
        ChannelMenu(
            control("set", "channels", sum(server.channels)),
            "Its channels are gone: choose others" if server.channels else "Any channel",
            tuple(existing),
        ),
        "To end a running match or void a finished one, use `/settings match:` with its number.\n"
        f"-# A member can have {MAX_WAITING} challenges waiting and {MAX_RUNNING} matches running.",
        (Button("Test this channel", control("test-channel")),),
    )


def confirm_strike(match: Match) -> Screen:
    players = f"from {person(match.challenger_id)}"
    if match.opponent_id is not None:
        players = "between " + listed(person(match.player(seat), match.level) for seat in Seat)
    verb, effect = "End", "It is cancelled, and nobody’s rating changes."
    if match.status is Status.FINISHED:
        verb = "Void"
        effect = "It leaves both histories, and every rating is worked out again without it."
    yes = control("strike", match.id, match.status, match.stamp)
    return screen(
        f"{verb} match #{match.id} {players}? {effect} This cannot be undone.",
        (
            Button(f"Yes, {verb.lower()} it", yes, "danger"),
            Button("Leave it", control("dismiss")),
        ),
    )
