"""A tournament's main public message, and its private pages of results."""

from collections.abc import Mapping, Sequence

from bot.ladder.archive import PODIUM
from bot.screens import phrases
from bot.screens.match_display import watch_buttons
from bot.screens.parts import (
    Block,
    Button,
    Buttons,
    EntityMenu,
    Screen,
    buttons,
    control,
    in_rows,
    lines,
    resting,
    screen,
)
from bot.tournaments import arena, course, timetable
from bot.tournaments.limits import MAX_PLAYERS, MOVES_TO_SCORE, WAITS_FOR_A_CHANNEL
from bot.tournaments.model import (
    CancelledFor,
    EntrantStatus,
    Format,
    Games,
    Pairing,
    Repeat,
    Settlement,
    Stage,
    Tournament,
    TournamentState,
)
from bot.tournaments.pictures import Names, bracket_picture
from bot.tournaments.standings import Line
from bot.words import lazy_text, say, say_as, say_n, timestamp, translate

FORMATS = {
    Format.SWISS: lazy_text("Swiss"),
    Format.ROUND_ROBIN: lazy_text("round robin"),
    Format.KNOCKOUT: lazy_text("knockout"),
    Format.ARENA: lazy_text("arena"),
}
REPEATS = {
    Repeat.DAILY: lazy_text("daily"),
    Repeat.WEEKLY: lazy_text("weekly"),
    Repeat.MONTHLY: lazy_text("monthly"),
}
_TIE_BREAKS = {
    Format.SWISS: lazy_text("Points, then Buchholz."),
    Format.ROUND_ROBIN: lazy_text("Points, then results among the tied, then Sonneborn-Berger."),
    Format.ARENA: lazy_text("Points, then wins."),
}
_SETTLEMENTS = {
    Settlement.NO_SHOW: lazy_text("no-show"),
    Settlement.WALKOVER: lazy_text("walkover"),
    Settlement.AWARDED: lazy_text("awarded"),
    Settlement.VOIDED: lazy_text("void"),
}
_SCORELESS = {
    Settlement.CUT_SHORT: lazy_text("too short to score"),
    Settlement.UNFINISHED: lazy_text("past the end"),
    Settlement.WALKOVER: lazy_text("stopped"),
    Settlement.VOIDED: lazy_text("void"),
}
"""Why an arena's match has no result."""
_CANCELLED_FOR = {
    CancelledFor.ORGANISER: lazy_text("Its organiser called it off."),
    CancelledFor.TOO_FEW: lazy_text("Fewer than two had joined at its start."),
    CancelledFor.NEVER_STARTED: lazy_text("Nobody started it in time."),
    CancelledFor.NO_CHANNEL: lazy_text("Its channel is gone."),
    CancelledFor.START_MISSED: lazy_text("I could not start it on time."),
}
_GONE = {
    EntrantStatus.LEFT: lazy_text("withdrawn"),
    EntrantStatus.REMOVED: lazy_text("removed"),
    EntrantStatus.PAUSED: lazy_text("paused"),
}
PAGE = 10
"""Pairings per page. With a link on each, this many leave room for the standings."""
_OWN_MATCHES = 3
"""How many of their latest arena matches a reader sees on every page."""
_NAMED = 64

Links = Mapping[int, str]
"""Links to boards, by match id."""


def main_message(
    event: TournamentState,
    links: Links,
    games: Games,
    tables: bool,
    names: Names,
    watch_links: Links,
) -> Screen:
    """Pass `tables` if matches can be watched at the web table, and `watch_links` to some."""
    tournament, stage = event.tournament, event.tournament.stage
    round_ = None
    if event.pairings and not tournament.is_arena:
        pairings = _pairings(event, pairings_on_page(event), links, games)
        unlisted = _more(sum(bool(pairing.seeds) for pairing in event.current) - PAGE)
        round_ = lines(f"**{round_name(tournament, tournament.round)}**", *pairings, unlisted)
    blocks: list[Block | None]
    if stage is Stage.SIGN_UP:
        blocks = [_sign_up(event), _arena_rules(tournament)]
    elif stage is Stage.CANCELLED:
        blocks = [cancellation(tournament)]
    elif stage is Stage.FINISHED:
        ending = lines(say("This tournament is over."), early_end(event), *podium_lines(event))
        blocks = [ending, round_, _overview(event, names)]
    else:
        blocks = [
            round_ or _arena_clock(event),
            watch_buttons(watch_links),
            _overview(event, names),
            _arena_rules(tournament),
        ]
    return screen(heading(tournament), *blocks, *_main_buttons(event, tables))


def join_button(tournament: Tournament) -> Button:
    label = say_as("button", "Check in") if tournament.checking_in else say_as("button", "Join")
    return Button(label, control("enter", tournament.id), "success")


def manage_button(tournament: Tournament) -> Button:
    return Button.saying("Manage", control("manage", tournament.id))


def download_button(tournament: Tournament) -> Button:
    return Button.saying("Download results", control("sheet", tournament.id))


def player_buttons(event: TournamentState, reader: int | None = None) -> Buttons:
    """Return the controls for taking part, or only those that apply to a `reader`."""
    tournament, number = event.tournament, event.tournament.id
    running, own = tournament.stage is Stage.RUNNING, event.entrant(reader) if reader else None
    may_be_in = reader is None or (own and own.playing)
    may_be_out = not (own and (own.playing or own.presence is EntrantStatus.REMOVED))
    offered = {
        Button.saying("My match", control("seat", number), "primary"): (running and may_be_in),
        join_button(tournament): course.may_join(event) and may_be_out,
        Button.saying("Pause", control("pause", number)): (
            running and tournament.is_arena and may_be_in
        ),
    }
    return tuple(button for button, applies in offered.items() if applies)


def reply(event: TournamentState, reader: int, words: str) -> Screen:
    return screen(words, player_buttons(event, reader))


def _main_buttons(event: TournamentState, tables: bool) -> list[Buttons]:
    tournament, number, series = event.tournament, event.tournament.id, event.tournament.series
    running = tournament.stage is Stage.RUNNING
    has_table = series and (series.id != number or tournament.stage is Stage.FINISHED)
    offered = {
        Button.saying("Leave", control("withdraw-from", number)): (
            (running and tournament.is_arena) or tournament.stage is Stage.SIGN_UP
        ),
        Button.saying("All results", control("tournament", number)): event.pairings,
        Button.saying("Watch", control("watch", number)): tables and running,
        Button.saying("Series table", control("series", number)): has_table and not running,
        manage_button(tournament): tournament.open or series,
    }
    return in_rows([*player_buttons(event), *(b for b, applies in offered.items() if applies)])


def pairings_on_page(
    event: TournamentState, round_: int | None = None, page: int = 0, reader: int | None = None
) -> list[Pairing]:
    """Return one page of a round's pairings, with byes last, and the `reader`'s own.

    An arena's pages run through all its pairings, the latest first.
    """
    number = round_ or event.tournament.round
    pairings = [p for p in event.pairings if p.round == number and p.seeds]
    if event.tournament.is_arena:
        pairings = list(reversed(event.pairings))
    pairings.sort(key=lambda pairing: len(pairing.seeds) < 2)
    entrant = event.entrant(reader) if reader else None
    own = [p for p in pairings if entrant and entrant.seed in p.seeds][:_OWN_MATCHES]
    return [p for index, p in enumerate(pairings) if index // PAGE == page or p in own]


def pages(event: TournamentState) -> int:
    players = sum(entrant.seed > 0 for entrant in event.entrants)
    return -(-max(1, players, len(event.pairings) * event.tournament.is_arena) // PAGE)


def details(
    event: TournamentState,
    round_: int,
    page: int,
    links: Links,
    downloads: bool,
    reader: int,
    games: Games,
    names: Names,
) -> Screen:
    """Return a page of results. Every page has the `reader`'s pairing, line and bracket."""
    tournament, number = event.tournament, event.tournament.id
    waiting = None
    if tournament.open and tournament.channel_id is None:
        waiting = say(
            "Its channel is gone. It is cancelled {when}, "
            "unless its organiser uses `/tournament show` in another.",
            when=timestamp(tournament.changed_at + WAITS_FOR_A_CHANNEL),
        )
    if not event.pairings:
        first = main_message(event, links, games, False, names, {})
        return screen(*first.blocks, waiting)

    def to(label: str, other_round: int, other_page: int, tag: str) -> Button:
        there = 0 < other_round <= tournament.round and 0 <= other_page < pages(event)
        return Button(
            label,
            control("tournament-page", number, other_round, other_page, tag),
            disabled=not there,
        )

    on_page = pairings_on_page(event, round_, page, reader)
    pairings = _pairings(event, on_page, links, games)
    caption = say("Latest matches") if tournament.is_arena else round_name(tournament, round_)
    find = EntityMenu(
        "user", control("find-entrant", number), say_as("menu", "Find a player"), (), True
    )
    rounds = (
        to(say_as("button", "Earlier round"), round_ - 1, page, "rb"),
        to(say_as("button", "Later round"), round_ + 1, page, "rn"),
    )
    where = say("page {page} of {pages}", page=page + 1, pages=pages(event))
    turning = (
        to(say_as("button", "Previous"), round_, page - 1, "p"),
        to(say_as("button", "Next"), round_, page + 1, "n"),
    )
    return screen(
        heading(tournament),
        waiting,
        cancellation(tournament) if tournament.stage is Stage.CANCELLED else early_end(event),
        _arena_clock(event) if tournament.is_arena and tournament.open else None,
        lines(f"**{caption}**", *pairings) if pairings else None,
        bracket_picture(event, names, round_, on_page, reader),
        _standings(event, page, reader),
        player_buttons(event),
        *((f"-# {where}", turning, find) if pages(event) > 1 else ()),
        buttons(
            *(() if tournament.is_arena else rounds),
            download_button(tournament) if downloads else None,
            manage_button(tournament)
            if downloads and (tournament.open or tournament.series)
            else None,
        ),
    )


def at_rest(tournament: Tournament) -> Screen:
    reopen = control("tournament-page", tournament.id, 0, 0)
    return resting(f"-# {title(tournament, in_private=True)}", reopen)


def confirm_cancelling(tournament: Tournament) -> Screen:
    name = phrases.escaped(tournament.name)
    return screen(
        say("Cancel {name}? Its entrants are told.", name=name)
        if tournament.stage is Stage.SIGN_UP
        else say("Cancel {name}? Its running matches end, and nobody gets a title.", name=name),
        say("Its series goes on, until you stop it under **Manage**.")
        if tournament.series and tournament.series.running
        else None,
        (
            Button(
                say_as("button: of a tournament", "Yes, end it"),
                control("call-off", tournament.id),
                "danger",
            ),
            Button.saying("Leave it", control("dismiss")),
        ),
    )


def numbered_name(number: int, name: str) -> str:
    return f"#{number} · {name}"


def thread_name(tournament: Tournament, index: int) -> str:
    return f"{numbered(tournament) if tournament.name_blocked else tournament.name} · {index + 1}"


def title(tournament: Tournament, in_private: bool = False) -> str:
    """Return the tournament's escaped name, or its number where AutoMod would block the name."""
    blocked = tournament.name_blocked and not in_private
    return numbered(tournament) if blocked else phrases.escaped(tournament.name)


def round_name(tournament: Tournament, number: int) -> str:
    return phrases.name_of_round(tournament.format, number, tournament.rounds or 0)


def cancellation(tournament: Tournament) -> str:
    cause: str | None = tournament.cancelled_for and _CANCELLED_FOR[tournament.cancelled_for]
    if tournament.cancelled_for is CancelledFor.TOO_FEW and tournament.has_check_in:
        cause = say("Fewer than two had checked in.")
    if tournament.cancelled_for is CancelledFor.TOO_FEW and tournament.is_arena:
        cause = say("Fewer than two came to play.")
    return phrases.sentences([say("This tournament is cancelled."), cause])


def early_end(event: TournamentState) -> str | None:
    """Return what the end cut off, if anything: a Swiss's last rounds, or an arena's matches."""
    tournament = event.tournament
    if any(pairing.how is Settlement.UNFINISHED for pairing in event.pairings):
        return say("Matches that run past the end are rated, and score nothing.")
    if tournament.stage is not Stage.FINISHED or tournament.round >= (tournament.rounds or 0):
        return None
    ended = say(
        "It ended early, after round {round} of {rounds}.",
        round=tournament.round,
        rounds=tournament.rounds,
    )
    if sum(entrant.playing for entrant in event.entrants) < 2:
        return phrases.sentences([ended, say("Fewer than two players were left.")])
    return phrases.sentences([ended, say("Another round would repeat a pairing, or a free point.")])


def podium_lines(event: TournamentState) -> list[str]:
    told = []
    for place in range(1, PODIUM + 1):
        names = [_player(event, one.seed) for one in event.entrants if one.place == place]
        if names:
            shown_names = phrases.comma_separated([*names[:PAGE], *["…"] * (len(names) > PAGE)])
            told.append(f"**{phrases.sentence(title_words(place))}** · {shown_names}")
        elif place == 1:
            told.append(say("Nobody has won it."))
    return told


def numbered(tournament: Tournament) -> str:
    return say("Tournament {tournament}", tournament=tournament.id)


def heading(tournament: Tournament) -> str:
    terms: list[str] = [
        FORMATS[tournament.format],
        phrases.RULE_SETS[tournament.rules],
        phrases.PACES[tournament.pace],
    ]
    terms += [say("best of three")] if tournament.best_of > 1 else []
    terms += [say_n("{n} minute", "{n} minutes", tournament.minutes)] if tournament.minutes else []
    terms += [REPEATS[series.repeat]] if (series := tournament.series) and series.running else []
    terms += [say("run by {player}", player=phrases.person(tournament.organiser_id))]
    return (
        f"### {title(tournament)}\n-# {numbered(tournament)} · {' · '.join(map(translate, terms))}"
    )


def _sign_up(event: TournamentState) -> str:
    tournament, players = event.tournament, event.playing
    start = say("It starts on the organiser’s word.")
    if tournament.starts_at:
        start = say(
            "It starts {when}.",
            when=f"{timestamp(tournament.starts_at)} ({timestamp(tournament.starts_at, 'f')})",
        )
    check_in = None
    if tournament.checking_in:
        check_in = say("**Check in now**, also to join. Only those with ✓ are paired.")
    elif tournament.has_check_in:
        check_in = check_in_notice(tournament)
    count = say_n("{n} player", "{n} players", len(players))
    return lines(
        start,
        check_in,
        f"**{count}** ({len(players)}/{MAX_PLAYERS[tournament.format]})",
        phrases.comma_separated(
            phrases.person(one.user_id) + "\xa0✓" * one.checked_in for one in players[:_NAMED]
        ),
        f"-# {say_as('of players', '…and {count} more.', count=len(players) - _NAMED)}"
        if len(players) > _NAMED
        else None,
    )


def check_in_notice(tournament: Tournament) -> str:
    opens = timestamp(timetable.reminder_time(tournament), "f")
    return say("To be paired, check in from {when}.", when=opens)


def _arena_clock(event: TournamentState) -> str:
    ends = say("**It ends {when}.** Join at any time.", when=timestamp(event.tournament.ends_at))
    return lines(ends, say_n("{n} player", "{n} players", len(event.playing)), why_held(event))


def why_held(event: TournamentState) -> str | None:
    """Return why two of an arena's players are free and not paired, if there are two such."""
    if not (held := arena.held(event)):
        return None
    words = say(
        "{player} and {opponent} have just met, so they wait for someone else to be free. "
        "If nobody is, they meet again {when}.",
        player=phrases.person(held[0].user_id),
        opponent=phrases.person(held[1].user_id),
        when=timestamp(arena.rematch_time(event)),
    )
    return phrases.sentence(words)


def _arena_rules(tournament: Tournament) -> str | None:
    rules = say(
        "A win is 2 points, and 4 after two wins in a row. "
        "A match of under {moves} moves scores nothing.",
        moves=MOVES_TO_SCORE,
    )
    return f"-# {rules}" if tournament.is_arena else None


def _more(count: int) -> str | None:
    return f"-# {say('…and {count} more.', count=count)}" if count > 0 else None


def _player(event: TournamentState, seed: int, bold: bool = False) -> str:
    name = phrases.person(event.seeded(seed).user_id)
    name = f"{name} ({seed})" if event.tournament.format is Format.KNOCKOUT else name
    return f"**{name}**" if bold else name


def _pairings(
    event: TournamentState, pairings: Sequence[Pairing], links: Links, games: Games
) -> list[str]:
    told = []
    for pairing in pairings:
        scoreless = event.tournament.is_arena and pairing.how and _SCORELESS.get(pairing.how)
        names = [_player(event, s, s == pairing.winner and not scoreless) for s in pairing.seeds]
        if len(names) < 2:
            told.append(f"{names[0]} · {say('bye')}")
            continue
        score = f"{pairing.first_wins}–{pairing.second_wins}"
        if pairing.how in _SETTLEMENTS:
            points = "–".join(str(int(seed == pairing.winner)) for seed in pairing.seeds)
            score = f"{points} ({translate(_SETTLEMENTS[pairing.how])})"
        if scoreless:
            score = translate(scoreless)
        numbers = (
            f"[#{n}](<{links[n]}>)" if n in links else f"#{n}" for n in games.get(pairing, ())
        )
        facts = (
            phrases.versus(*names),
            score if pairing.how or pairing.first_wins + pairing.second_wins else None,
            " ".join(numbers),
        )
        told.append(" · ".join(fact for fact in facts if fact))
    return told


def _overview(event: TournamentState, names: Names) -> Block | None:
    if event.tournament.format is Format.KNOCKOUT:
        return bracket_picture(event, names, event.tournament.rounds or 0)
    return _standings(event, 0) if any(pairing.how for pairing in event.pairings) else None


def _standings(event: TournamentState, page: int, reader: int | None = None) -> str | None:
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
    rows = [
        told(line)
        for index, line in enumerate(course.lines(event))
        if index // PAGE == page or (own and line.seed == own.seed)
    ]
    table = lines(f"**{say('Standings')}**", *rows, order and f"-# {translate(order)}")
    return table if rows else None


def title_words(place: int) -> str:
    return [say("champion"), say("second place"), say("third place")][place - 1]
