"""A tournament's main public message, and its private pages of results."""

from collections.abc import Mapping, Sequence

from bot.art.bracket import bracket
from bot.ladder.archive import PODIUM
from bot.model.tournament import (
    NOBODY,
    CancelledFor,
    EntrantStatus,
    Format,
    Pairing,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.screens.parts import Block, Button, Picture, Screen, buttons, control, lines, screen
from bot.screens.phrases import (
    PACES,
    RULE_SETS,
    comma_separated,
    escaped,
    person,
    sentence,
    sentences,
    versus,
)
from bot.screens.resting import resting
from bot.tournaments import course, series
from bot.tournaments.limits import MAX_PLAYERS, WAITS_FOR_A_CHANNEL
from bot.tournaments.series import Games
from bot.tournaments.standings import Line
from bot.words import lazy_text, say, say_as, say_n, timestamp, translate

FORMATS = {
    Format.SWISS: lazy_text("Swiss"),
    Format.ROUND_ROBIN: lazy_text("round robin"),
    Format.KNOCKOUT: lazy_text("knockout"),
}
_TIE_BREAKS = {
    Format.SWISS: lazy_text("Points, then Buchholz."),
    Format.ROUND_ROBIN: lazy_text("Points, then results among the tied, then Sonneborn-Berger."),
}
_SETTLEMENTS = {
    Settlement.NO_SHOW: lazy_text("no-show"),
    Settlement.WALKOVER: lazy_text("walkover"),
    Settlement.AWARDED: lazy_text("awarded"),
    Settlement.VOIDED: lazy_text("void"),
}
_CANCELLED_FOR = {
    CancelledFor.ORGANISER: lazy_text("Its organiser called it off."),
    CancelledFor.TOO_FEW: lazy_text("Fewer than two had joined at its start."),
    CancelledFor.NEVER_STARTED: lazy_text("Nobody started it in time."),
    CancelledFor.NO_CHANNEL: lazy_text("Its channel is gone."),
}
_GONE = {EntrantStatus.LEFT: lazy_text("withdrawn"), EntrantStatus.REMOVED: lazy_text("removed")}
PAGE = 10
"""Pairings per page. With a link on each, this many leave room for the standings."""
_NAMED, _BRACKET_ROUNDS = 64, 4

Links = Mapping[int, str]
"""Links to boards, by match id."""


def main_message(
    event: TournamentState, links: Links, games: Games | None = None, tables: bool = False
) -> Screen:
    """Pass `tables` if matches can be watched at the web table."""
    tournament, number = event.tournament, event.tournament.id
    join = Button(say_as("button", "Join"), control("enter", number), "success")
    everything = Button(say_as("button", "All results"), control("tournament", number))
    if tournament.stage is Stage.SIGN_UP:
        leave = Button(say_as("button", "Leave"), control("withdraw-from", number))
        return screen(_heading(tournament), _sign_up(event), (join, leave))
    if tournament.stage is Stage.CANCELLED:
        return screen(
            _heading(tournament),
            cancellation(tournament),
            (everything,) if event.pairings else None,
        )
    if tournament.stage is Stage.FINISHED:
        ending = lines(say("This tournament is over."), early_end(event), *podium_lines(event))
        return screen(_heading(tournament), ending, _overview(event), (everything,))
    mine = Button(say_as("button", "My match"), control("seat", number), "primary")
    watch = Button(say_as("button", "Watch"), control("watch", number)) if tables else None
    return screen(
        _heading(tournament),
        lines(
            f"**{_round(tournament, tournament.round)}**",
            *_pairings(event, pairings_on_page(event), links, games),
            _more(sum(bool(pairing.seeds) for pairing in event.current) - PAGE),
        ),
        _overview(event),
        buttons(mine, watch, everything, join if course.may_join(event) else None),
    )


def pairings_on_page(
    event: TournamentState, round_: int | None = None, page: int = 0
) -> list[Pairing]:
    """Return one page of a round's pairings, with byes last."""
    pairings = (
        p for p in event.pairings if p.round == (round_ or event.tournament.round) and p.seeds
    )
    return sorted(pairings, key=lambda pairing: len(pairing.seeds) < 2)[page * PAGE :][:PAGE]


def pages(event: TournamentState) -> int:
    return max(1, -(-sum(entrant.seed > 0 for entrant in event.entrants) // PAGE))


def details(
    event: TournamentState,
    round_: int,
    page: int,
    links: Links,
    downloads: bool,
    reader: int | None = None,
    games: Games | None = None,
) -> Screen:
    """Return a page of results. Every page includes the `reader`'s own line of the standings."""
    tournament, number = event.tournament, event.tournament.id
    waiting = None
    if tournament.open and tournament.channel_id is None:
        waiting = say(
            "Its channel is gone. It is cancelled {when}, "
            "unless its organiser uses `/tournament show` in another.",
            when=timestamp(tournament.changed_at + WAITS_FOR_A_CHANNEL),
        )
    if not event.pairings:
        first = main_message(event, links)
        return screen(*first.blocks, waiting)

    def to(label: str, other_round: int, other_page: int, tag: str) -> Button:
        there = 0 < other_round <= tournament.round and 0 <= other_page < pages(event)
        return Button(
            label,
            control("tournament-page", number, other_round, other_page, tag),
            disabled=not there,
        )

    pairings = _pairings(event, pairings_on_page(event, round_, page), links, games)
    where = say("page {page} of {pages}", page=page + 1, pages=pages(event))
    turning = (
        to(say_as("button", "Previous"), round_, page - 1, "p"),
        to(say_as("button", "Next"), round_, page + 1, "n"),
    )
    return screen(
        _heading(tournament),
        waiting,
        cancellation(tournament) if tournament.stage is Stage.CANCELLED else early_end(event),
        lines(f"**{_round(tournament, round_)}**", *pairings) if pairings else None,
        _standings(event, page, reader),
        *((f"-# {where}", turning) if pages(event) > 1 else ()),
        buttons(
            to(say_as("button", "Earlier round"), round_ - 1, page, "rb"),
            to(say_as("button", "Later round"), round_ + 1, page, "rn"),
            Button(say_as("button", "Download results"), control("sheet", number))
            if downloads
            else None,
        ),
    )


def at_rest(tournament: Tournament) -> Screen:
    reopen = control("tournament-page", tournament.id, 0, 0)
    return resting(f"-# {title(tournament, in_private=True)}", reopen)


def confirm_cancelling(tournament: Tournament) -> Screen:
    return screen(
        say(
            "Cancel {name}? Its running matches end, and nobody gets a title.",
            name=escaped(tournament.name),
        ),
        (
            Button(
                say_as("button: of a tournament", "Yes, end it"),
                control("call-off", tournament.id),
                "danger",
            ),
            Button(say_as("button", "Leave it"), control("dismiss")),
        ),
    )


def label(tournament: Tournament) -> str:
    """Return a tournament's label for autocomplete, which shows no markup."""
    return numbered_name(tournament.id, tournament.name)


def numbered_name(number: int, name: str) -> str:
    return f"#{number} · {name}"


def thread_name(tournament: Tournament, index: int) -> str:
    return f"{_numbered(tournament) if tournament.name_blocked else tournament.name} · {index + 1}"


def title(tournament: Tournament, in_private: bool = False) -> str:
    """Return the tournament's escaped name, or its number where AutoMod would block the name."""
    blocked = tournament.name_blocked and not in_private
    return _numbered(tournament) if blocked else escaped(tournament.name)


def round_name(tournament: Tournament, number: int) -> str:
    final = tournament.format is Format.KNOCKOUT and number == tournament.rounds
    return say("The final") if final else _round(tournament, number)


def cancellation(tournament: Tournament) -> str:
    cause = tournament.cancelled_for and _CANCELLED_FOR[tournament.cancelled_for]
    return sentences([say("This tournament is cancelled."), cause])


def early_end(event: TournamentState) -> str | None:
    """Return why a Swiss ended before its last round, if it did."""
    tournament = event.tournament
    if tournament.stage is not Stage.FINISHED or tournament.round == tournament.rounds:
        return None
    ended = say(
        "It ended early, after round {round} of {rounds}.",
        round=tournament.round,
        rounds=tournament.rounds,
    )
    if sum(entrant.playing for entrant in event.entrants) < 2:
        return sentences([ended, say("Fewer than two players were left.")])
    return sentences([ended, say("Another round would repeat a pairing, or a free point.")])


def podium_lines(event: TournamentState) -> list[str]:
    told = []
    for place in range(1, PODIUM + 1):
        names = [_player(event, one.seed) for one in event.entrants if one.place == place]
        if names:
            shown_names = comma_separated([*names[:PAGE], *["…"] * (len(names) > PAGE)])
            told.append(f"**{sentence(title_words(place))}** · {shown_names}")
        elif place == 1:
            told.append(say("Nobody has won it."))
    return told


def _numbered(tournament: Tournament) -> str:
    return say("Tournament {tournament}", tournament=tournament.id)


def _heading(tournament: Tournament) -> str:
    terms: list[str] = [
        FORMATS[tournament.format],
        RULE_SETS[tournament.rules],
        PACES[tournament.pace],
    ]
    terms += [say("best of three")] if tournament.best_of > 1 else []
    terms += [say("run by {player}", player=person(tournament.organiser_id))]
    return (
        f"### {title(tournament)}\n-# {_numbered(tournament)} · {' · '.join(map(translate, terms))}"
    )


def _sign_up(event: TournamentState) -> str:
    tournament, players = event.tournament, event.playing
    start = say("It starts on the organiser’s word.")
    if tournament.starts_at:
        start = say(
            "It starts {when}.",
            when=f"{timestamp(tournament.starts_at)} ({timestamp(tournament.starts_at, 'f')})",
        )
    count = say_n("{n} player", "{n} players", len(players))
    return lines(
        start,
        f"**{count}** ({len(players)}/{MAX_PLAYERS[tournament.format]})",
        comma_separated(person(entrant.user_id) for entrant in players[:_NAMED]),
        f"-# {say_as('of players', '…and {count} more.', count=len(players) - _NAMED)}"
        if len(players) > _NAMED
        else None,
    )


def _round(tournament: Tournament, number: int) -> str:
    return say("Round {round} of {rounds}", round=number, rounds=tournament.rounds)


def _more(count: int) -> str | None:
    return f"-# {say('…and {count} more.', count=count)}" if count > 0 else None


def _player(event: TournamentState, seed: int, bold: bool = False) -> str:
    name = person(event.seeded(seed).user_id)
    name = f"{name} ({seed})" if event.tournament.format is Format.KNOCKOUT else name
    return f"**{name}**" if bold else name


def _pairings(
    event: TournamentState, pairings: Sequence[Pairing], links: Links, games: Games | None
) -> list[str]:
    told, games = [], games or series.games(event)
    for pairing in pairings:
        names = [_player(event, seed, seed == pairing.winner) for seed in pairing.seeds]
        if len(names) < 2:
            told.append(f"{names[0]} · {say('bye')}")
            continue
        score = f"{pairing.first_wins}–{pairing.second_wins}"
        if pairing.how in _SETTLEMENTS:
            points = "–".join(str(int(seed == pairing.winner)) for seed in pairing.seeds)
            score = f"{points} ({translate(_SETTLEMENTS[pairing.how])})"
        numbers = (
            f"[#{n}](<{links[n]}>)" if n in links else f"#{n}" for n in games.get(pairing, ())
        )
        facts = (
            versus(*names),
            score if pairing.how or pairing.first_wins + pairing.second_wins else None,
            " ".join(numbers),
        )
        told.append(" · ".join(fact for fact in facts if fact))
    return told


def _overview(event: TournamentState) -> Block | None:
    if event.tournament.format is not Format.KNOCKOUT:
        return _standings(event, 0) if any(pairing.how for pairing in event.pairings) else None
    last = event.tournament.rounds or 0
    first = max(1, last - _BRACKET_ROUNDS + 1)
    if event.tournament.round < first:
        return None
    known = {p[:2]: (p.first, p.second, p.winner) for p in event.pairings}
    rounds = [
        [
            known.get((number, board), (NOBODY, NOBODY, NOBODY))
            for board in range(1 << last - number)
        ]
        for number in range(first, last + 1)
    ]
    return Picture(
        "bracket.png",
        bracket(rounds),
        say("The bracket, by seed numbers. **All results** has it in words.").replace("**", ""),
        "",
    )


def _standings(event: TournamentState, page: int, reader: int | None = None) -> str:
    def told(line: Line) -> str:
        entrant = event.seeded(line.seed)
        breaks = (
            f" ({', '.join(f'{value:g}' for value in line.tie_breaks)})" if line.tie_breaks else ""
        )
        gone = "" if entrant.playing else f" · {translate(_GONE[entrant.presence])}"
        place = f"{line.place}." if line.place else "–"
        return f"**{place}** {_player(event, line.seed)} **{line.points:g}**{breaks}{gone}"

    order = _TIE_BREAKS.get(event.tournament.format)
    own = event.entrant(reader) if reader else None
    rows = (
        line
        for index, line in enumerate(course.lines(event))
        if index // PAGE == page or (own and line.seed == own.seed)
    )
    return lines(f"**{say('Standings')}**", *map(told, rows), order and f"-# {translate(order)}")


def title_words(place: int) -> str:
    return [say("champion"), say("second place"), say("third place")][place - 1]
