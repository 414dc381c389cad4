"""Exports results as CSV that spreadsheets open correctly. Headers are English, like all keys."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from datetime import UTC, datetime

from bot.engine.pieces import Seat
from bot.model.match import COMPUTER, Match, Status
from bot.store import match_log
from bot.store.database import Database
from bot.tournaments import course, standings
from bot.tournaments.limits import without_control_characters
from bot.tournaments.model import NOBODY, SeriesLine, TournamentState

MATCH_COLUMNS = ["match", "ended", "first", "second", "winner", "reason", "tournament", "round"]
MATCH_COLUMNS += ["rules", "pace", "rated", "server"]
NAME_COLUMNS = ("first_name", "second_name", "winner_name")
MAX_ROWS = 20_000
"""The most matches in an admin's download, which must fit in a Discord message."""
_PLAIN = re.compile(r"[\w:+.-]*", re.ASCII)
_DATE_OR_TRUTH = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*|true|false", re.IGNORECASE
)
_PAGE = 50
_PAUSE_SECONDS = 0.003

Names = Mapping[int, str]


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    return "".join(",".join(map(_cell, row)) + "\r\n" for row in rows)


def as_file(text: str) -> bytes:
    """Encode CSV as UTF-8 with a byte order mark, or Excel assumes the system's encoding."""
    return text.encode("utf-8-sig")


async def finished(database: Database, guild_id: int | None = None) -> AsyncIterator[list[Match]]:
    """Yield all finished matches, or a server's latest `MAX_ROWS`, in pages so no move waits."""
    after = 0
    if guild_id is not None:
        after = await database.fetch(match_log.before_the_latest, guild_id, MAX_ROWS)
    while True:
        page = await database.fetch(match_log.finished, guild_id, after, _PAGE)
        if not page:
            return
        yield page
        after = page[-1].id
        await asyncio.sleep(_PAUSE_SECONDS)


def match_row(match: Match, names: Names | None = None) -> list[object]:
    players = [match.player(seat) for seat in (*Seat, match.winner or Seat.FIRST)]
    return [
        match.id,
        datetime.fromtimestamp(match.moved_at, UTC).isoformat(timespec="seconds"),
        *(f"computer:{match.level}" if user == COMPUTER else _id(user) for user in players),
        *(match.ending, match.tournament_id, match.tournament_round, match.rules, match.pace),
        *(int(match.rated), _id(match.guild_id)),
        *([] if names is None else [_name(user, names) for user in players]),
    ]


def match_rows(matches: Iterable[Match], names: Names) -> list[Sequence[object]]:
    finished = (match for match in matches if match.status is Status.FINISHED)
    return [(*MATCH_COLUMNS, *NAME_COLUMNS), *(match_row(match, names) for match in finished)]


def pairing_rows(
    event: TournamentState, names: Names, matches: Iterable[Match]
) -> list[Sequence[object]]:
    """Return a header and a row per pairing, with its latest match and all of its games."""
    played = course.games(event, matches)
    users = {entrant.seed: entrant.user_id for entrant in event.entrants} | {NOBODY: COMPUTER}
    header = ("round", "board", "first", "second", "winner", "reason", "first_wins", "second_wins")
    rows: list[Sequence[object]] = [(*header, "match", *NAME_COLUMNS, "games")]
    for p in event.pairings:
        people = [users[seed] for seed in (p.first, p.second, p.winner)]
        facts = (p.round, p.board + 1, *map(_id, people), p.how, p.first_wins, p.second_wins)
        numbers = " ".join(f"#{number}" for number in played.get(p, ()))
        rows.append((*facts, p.match_id, *(_name(user, names) for user in people), numbers))
    return rows


def standing_rows(event: TournamentState, names: Names) -> list[Sequence[object]]:
    breaks = (way.__name__ for way in standings.TIE_BREAKS.get(event.tournament.format, ()))
    rows: list[Sequence[object]] = [
        ("place", "player", "name", "seed", "status", "points", *breaks)
    ]
    for line in course.lines(event):
        one = event.seeded(line.seed)
        who = _id(one.user_id), _name(one.user_id, names), line.seed, one.presence
        rows.append((line.place, *who, line.points, *line.tie_breaks))
    return rows


def series_rows(table: Iterable[SeriesLine], names: Names) -> list[Sequence[object]]:
    return [
        ("place", "player", "name", "points", "events", "titles"),
        *((place, _id(user), _name(user, names), *scores) for place, user, *scores in table),
    ]


def _cell(value: object) -> str:
    """Format a cell. Quotes more than `csv` does, or Gnumeric may take ' for the separator."""
    text = "" if value is None else str(value)
    return text if _PLAIN.fullmatch(text) else '"' + text.replace('"', '""') + '"'


def _id(number: int) -> str:
    """Format an id as text with an apostrophe, since spreadsheets keep only 15 digits."""
    return f"'{number}" if number > COMPUTER else ""


def _name(user_id: int, names: Names) -> str:
    """Return a name, with an apostrophe first if it could be read as a formula, number or date."""
    name = without_control_characters(names.get(user_id, "")).strip()
    # Where the list separator is a semicolon, each part after one starts a cell.
    name = re.sub(r";(?=\s*\W)", ";'", name)
    safe = not name or (name[0].isalpha() and not _DATE_OR_TRUTH.fullmatch(name))
    return name if safe else f"'{name}"
