"""Screens for `/find`: a search for an opponent, as its player sees it."""

from collections.abc import Sequence

from bot.engine.pieces import Rules
from bot.finding.pairing import Search
from bot.finding.use_cases import SearchStatus
from bot.model.match import Pace
from bot.model.match_view import VisibleMatch
from bot.screens.parts import Block, Button, Screen, control, lines, resting, screen
from bot.screens.phrases import PACES, RULE_SETS, person, sentences
from bot.words import lazy_text, say, say_n, timestamp, translate

WHERE = {"anywhere": lazy_text("in any server"), "server": lazy_text("in this server only")}
_CHALLENGES_SHOWN = 5


def search_status(
    found: SearchStatus, challenges: Sequence[VisibleMatch], confined: bool, pings: bool
) -> Screen:
    """Return the screen of a running search. `confined` means that admins keep it in the server."""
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
            f"-# {_terms(search.rules, search.pace)} · {translate(where)}",
            sentences([waiting, _ping_and_expiry(search, pings)]),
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
            Button.saying("Accept #{match}", control("join", match.id), "success", match=match.id)
            for match in challenges
        ),
        (_computer_button(), Button.saying("Refresh", control("search")), _cancel_button()),
    )


def summary(search: Search) -> tuple[Block, ...]:
    """Return a search's line and Cancel button, for the list of a player's matches."""
    expiry = say("expires {when}", when=timestamp(search.expires_at))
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


def expired() -> Screen:
    return screen(say("Your search has ended. `/find` starts another."), (_computer_button(),))


def over() -> Screen:
    return screen(
        say("You are not searching any more. `/matches` shows any match that came of it.")
    )


def _ping_and_expiry(search: Search, pings: bool) -> str:
    when = timestamp(search.expires_at)
    if not pings:
        return say("Your pings are off, so watch this channel. The search ends {when}.", when=when)
    return say("I will tell you when the match starts. The search ends {when}.", when=when)


def _terms(rules: Rules, pace: Pace) -> str:
    return f"{translate(RULE_SETS[rules])} · {translate(PACES[pace])}"


def _challenge_line(match: VisibleMatch) -> str:
    return f"**#{match.id}** {person(match.challenger_id)} · {_terms(match.rules, match.pace)}"


def _computer_button() -> Button:
    return Button.saying("Play the computer", control("computer"), "primary")


def _cancel_button() -> Button:
    return Button.saying("Cancel search", control("search-cancel"))
