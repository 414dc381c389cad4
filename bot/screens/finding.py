"""A search for an opponent, as its player sees it."""

from collections.abc import Sequence

from bot.engine.pieces import Rules
from bot.finding.finder import Lobby
from bot.screens.parts import Block, Button, Screen, control, lines, screen
from bot.screens.resting import resting
from bot.screens.words import PACES, RULE_SETS, person, sentences
from bot.store.rows import Match, Pace, Search
from bot.words import later, moment, said, say, say_as, say_n

WHERE = {"anywhere": later("in any server"), "server": later("in this server only")}
_CHALLENGES_SHOWN = 5


def lobby(
    found: Lobby, challenges: Sequence[Match] = (), confined: bool = False, pings: bool = True
) -> Screen:
    """`confined` says that the server's admin keeps searches inside it."""
    search, others = found.search, dict(found.others)
    alike = others.pop((search.rules, search.pace), 0)
    waiting = say("Nobody else is waiting on these terms.")
    if alike:
        waiting = say_n(
            "{n} other player is waiting on these terms.",
            "{n} other players are waiting on these terms.",
            alike,
        )
    where = WHERE["anywhere" if search.anywhere else "server"]
    challenges = challenges[:_CHALLENGES_SHOWN]
    return screen(
        lines(
            f"### {say('Looking for an opponent…')}",
            f"-# {_terms(search.rules, search.pace)} · {said(where)}",
            sentences([waiting, _promise(search, pings)]),
            f"-# {say('This server keeps its matches to its own members.')}" if confined else None,
            *(
                f"-# {say('Waiting for {terms}: {count}', terms=_terms(*terms), count=count)}"
                for terms, count in sorted(others.items())
            ),
        ),
        lines(f"**{say('Open challenges here')}**", *map(_challenge_line, challenges))
        if challenges
        else None,
        tuple(
            Button(
                say_as("button", "Accept #{match}", match=match.id),
                control("join", match.id),
                "success",
            )
            for match in challenges
        ),
        (
            _computer_button(),
            Button(say_as("button", "Refresh"), control("search")),
            _cancel_button(),
        ),
    )


def in_short(search: Search) -> tuple[Block, ...]:
    """For the list of a player's matches."""
    expiry = say("expires {when}", when=moment(search.expires_at))
    words = f"**{say('Looking for an opponent…')}** {_terms(search.rules, search.pace)} · {expiry}"
    return words, (_cancel_button(),)


def at_rest() -> Screen:
    return resting(f"-# {say('Your search')}", control("search"))


def cancelled() -> Screen:
    return screen(say("Your search is cancelled."))


def superseded() -> Screen:
    return screen(say("Your search is shown in another message."))


def found(match_id: int) -> Screen:
    return screen(say("Found an opponent! Match #{match} has started.", match=match_id))


def nobody_came() -> Screen:
    return screen(say("Your search has ended. `/find` starts another."), (_computer_button(),))


def over() -> Screen:
    return screen(
        say("You are not searching any more. `/matches` shows any match that came of it.")
    )


def _promise(search: Search, pings: bool) -> str:
    if not pings:
        return say(
            "Your pings are off, so watch this channel. The search ends {when}.",
            when=moment(search.expires_at),
        )
    return say(
        "I will tell you when the match starts. The search ends {when}.",
        when=moment(search.expires_at),
    )


def _terms(rules: Rules, pace: Pace) -> str:
    return f"{said(RULE_SETS[rules])} · {said(PACES[pace])}"


def _challenge_line(match: Match) -> str:
    return f"**#{match.id}** {person(match.challenger_id)} · {_terms(match.rules, match.pace)}"


def _computer_button() -> Button:
    return Button(say_as("button", "Play the computer"), control("computer"), "primary")


def _cancel_button() -> Button:
    return Button(say_as("button", "Cancel search"), control("search-cancel"))
