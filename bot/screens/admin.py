"""Screens for a server's settings, admins' confirmations, and missing permissions."""

from collections.abc import Sequence

from bot.engine.pieces import Rules, listed
from bot.model.limits import MAX_RUNNING, MAX_WAITING, ROLE_PING_EVERY
from bot.model.match import Pace, Status
from bot.model.match_view import VisibleMatch
from bot.model.preferences import ServerSettings
from bot.players.screens import Choices, choice, language_choice
from bot.screens.parts import Button, EntityMenu, Screen, control, lines, screen
from bot.screens.phrases import PACES, RULE_SETS, RULES, duration, pace_words, person, sentences
from bot.words import lazy_text, lazy_text_as, say, say_as, translate

PERMISSIONS = {
    "view_channel": lazy_text_as("Discord's permission", "View Channel"),
    "send_messages": lazy_text_as("Discord's permission", "Send Messages"),
    "attach_files": lazy_text_as("Discord's permission", "Attach Files"),
    "create_public_threads": lazy_text_as("Discord's permission", "Create Public Threads"),
    "send_messages_in_threads": lazy_text_as("Discord's permission", "Send Messages in Threads"),
}
"""Every permission that the invite link asks for, with its name in Discord."""
PERMISSION_NAMES = PERMISSIONS | {"connect": lazy_text_as("Discord's permission", "Connect")}

NOT_IN_THREAD = lazy_text(
    "I am not in this private thread. Mention me here to add me, then try again."
)
LOCKED_THREAD = lazy_text("This thread is locked, so nobody could play in it. Use another channel.")
FORCED_PRIVATE = lazy_text(
    "Discord keeps my replies private here, so there can be no board. "
    "You need **Use External Apps** in this channel, or an admin can add me to the server."
)


def missing_permissions(names: Sequence[str], channel_id: int) -> str:
    return say(
        "I lack {permissions} in {channel}. Ask an admin to allow that, or use another channel.",
        permissions=listed(f"**{translate(PERMISSION_NAMES[name])}**" for name in names),
        channel=f"<#{channel_id}>",
    )


def not_a_member(invite_link: str) -> str:
    return say(
        "This server has my commands but not me, so I cannot post a board. "
        "An admin can add me with this link: {link}",
        link=f"<{invite_link}>",
    )


def wrong_channel(server: ServerSettings) -> str:
    if not server.channels:
        return say(
            "The channels for matches are gone, so ask an admin to choose others in `/settings`."
        )
    return say(
        "In this server, matches are played in {channels}. Try there, or ask an admin.",
        channels=listed((f"<#{channel}>" for channel in server.channels), "or"),
    )


def settings(server: ServerSettings, existing: Sequence[int], notice: str | None) -> Screen:
    def default(what: str) -> str:
        return say_as("menu", "Default: {choice}", choice=what)

    threads: Choices = {
        "off": (say_as("menu", "Boards stand in the channel"), None),
        "on": (
            say_as("menu", "A thread for each match"),
            say_as("menu", "Needs Create Public Threads and Send Messages in Threads"),
        ),
    }
    rules: Choices = {r.value: (default(RULE_SETS[r]), RULES[r]) for r in Rules}
    paces: Choices = {p.value: (default(PACES[p]), pace_words(p)) for p in Pace}
    across: Choices = {
        "on": (
            say_as("menu", "Members can play across servers"),
            say_as("menu", "Strangers see no name, and no server"),
        ),
        "off": (say_as("menu", "Members play only each other"), None),
    }
    role = say(
        "**Role for open challenges**, pinged at most once in {time}. "
        "Use one that members opt in to.",
        time=duration(ROLE_PING_EVERY),
    )
    no_channel = say_as("menu", "Any channel")
    if server.channels:
        no_channel = say_as("menu", "Its channels are gone: choose others")
    limits = say(
        "A member can have {waiting} challenges waiting and {running} matches running.",
        waiting=MAX_WAITING,
        running=MAX_RUNNING,
    )
    striking = say(
        "To end a running match or void a finished one, use `/settings match:` with its number."
    )
    automatic = say_as("menu", "Boards’ language: the server’s own")
    return screen(
        lines(f"### {say('Server settings')}", say("Saved as you choose.")),
        choice("set", "rules", rules, server.rules),
        choice("set", "pace", paces, server.pace),
        choice("set", "threads", threads, "on" if server.threads else "off"),
        say("**Allowed channels**, with their threads. With none chosen, any channel is allowed."),
        EntityMenu(
            "channel", control("set", "channels", sum(server.channels)), no_channel, tuple(existing)
        ),
        language_choice("set", automatic, server.language),
        choice("set", "across_servers", across, "on" if server.across_servers else "off"),
        lines(role, notice),
        _role_menu("role_id", server.role_id),
        lines(striking, f"-# {limits}"),
        (
            Button.saying("Test this channel", control("test-channel")),
            Button.saying("Tournaments and puzzles", control("club")),
            Button.saying("Post the club message", control("club-post")),
        ),
    )


def events_page(anyone_organises: bool, role: int | None, channel: int | None) -> Screen:
    who: Choices = {
        "off": (say_as("menu", "Admins and the role below can organise"), None),
        "on": (say_as("menu", "Any member can organise"), None),
    }
    return screen(
        lines(f"### {say_as('button', 'Tournaments and puzzles')}", say("Saved as you choose.")),
        choice("set", "anyone_organises", who, "on" if anyone_organises else "off"),
        _role_menu("organiser_role_id", role),
        say("**Daily puzzle**, posted at midnight UTC in the channel that you choose."),
        EntityMenu(
            "channel",
            control("set", "puzzle_channel_id", channel or 0),
            say_as("menu", "Not posted"),
            (channel,) if channel else (),
            single=True,
        ),
        (
            Button.saying("Download results", control("sheet", 0)),
            Button.saying("End the season", control("season")),
        ),
    )


def _role_menu(setting: str, role: int | None) -> EntityMenu:
    chosen = (role,) if role else ()
    return EntityMenu("role", control("set", setting, role or 0), say_as("menu", "No role"), chosen)


def confirm_season(season: int) -> Screen:
    question = say(
        "End season {season}? Its final ladder is posted here and kept, "
        "and every rating starts afresh.",
        season=season,
    )
    return screen(
        sentences([question, say("This cannot be undone.")]),
        (Button.saying("End the season", control("season-yes", season), "danger"),),
        (Button.saying("Leave it", control("dismiss")),),
    )


def confirm_cancel_or_void(
    match: VisibleMatch, effect: str | None, effect_stamp: int | None
) -> Screen:
    """Ask an admin to confirm cancelling a running match or voiding a finished one.

    `effect` says what that does to the match's tournament. The button carries `effect_stamp`, so
    that the click applies only if the effect is still the same.
    """
    promised = () if effect_stamp is None else (effect_stamp,)
    ids = (user_id for user_id in (match.challenger_id, match.opponent_id) if user_id is not None)
    facts = {"match": match.id, "players": listed(person(user_id, match.level) for user_id in ids)}
    label = say_as("button", "Yes, end it")
    question = say(
        "End match #{match} of {players}? It is cancelled, and nobody’s rating changes.", **facts
    )
    if match.status is Status.FINISHED:
        label = say_as("button", "Yes, void it")
        question = say(
            "Void match #{match} of {players}? It leaves both histories, and every rating is "
            "worked out again without it.",
            **facts,
        )
    return screen(
        sentences([question, say("This cannot be undone.")]),
        effect,
        (
            Button(
                label, control("strike", match.id, match.status, match.stamp, *promised), "danger"
            ),
            Button.saying("Leave it", control("dismiss")),
        ),
    )
