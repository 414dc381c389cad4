"""History, statistics and the leaderboard."""

from collections.abc import Mapping
from types import MappingProxyType

from bot.art.charts import rating_chart
from bot.matches.archive import PAGE, History, Leaderboard, Stats, pages
from bot.matches.limits import LISTED_WHILE_IDLE
from bot.matches.ratings import PROVISIONAL_BELOW, points
from bot.screens.parts import Button, Menu, Option, Picture, Screen, control, lines, screen
from bot.screens.words import counted, duration, moment, person, plain_name
from bot.store.rows import Match, Result, Standing

NO_NAMES: Mapping[int, str] = MappingProxyType({})
_HOW = {
    "geishas": "on geishas",
    "charm": "on charm",
    "resignation": "by resignation",
    "timeout": "on time",
}


def result_label(result: Result, names: Mapping[int, str] = NO_NAMES) -> str:
    """For menus. It has no date, since they cannot show the reader's own."""
    opponent = plain_name(result.opponent_id, result.level, names)
    outcome = f"{'Won' if result.won else 'Lost'} {_HOW[result.reason]}"
    return f"#{result.match_id} · {outcome} against {opponent}"


def match_label(match: Match, names: Mapping[int, str]) -> str:
    ids = (match.challenger_id, match.opponent_id)
    players = " against ".join(plain_name(user_id, match.level, names) for user_id in ids)
    return f"#{match.id} · {match.status} · {players}"


def history_line(result: Result) -> str:
    change = f" · rating {points(result.mu) - points(result.mu_before):+}" if result.rated else ""
    return (
        f"**{'Won' if result.won else 'Lost'}** {_HOW[result.reason]} against "
        f"{person(result.opponent_id, result.level)}\n"
        f"-# #{result.match_id} · {result.geishas}–{result.opponent_geishas} geishas, "
        f"{result.charm}–{result.opponent_charm} charm · {moment(result.ended_at, 'd')}{change}"
    )


def history(found: History, names: Mapping[int, str] = NO_NAMES) -> Screen:
    against = "" if found.opponent_id is None else f" against {person(found.opponent_id)}"
    title = f"### Matches of {person(found.user_id)}{against}"
    if not found.results:
        return screen(f"{title}\nNo finished match in this server yet. `/challenge` starts one.")
    last = pages(found.total)
    scope = (found.user_id, "any" if found.opponent_id is None else found.opponent_id)
    newer = control("history", *scope, found.page - 1, "after", found.results[0].id)
    older = control("history", *scope, found.page + 1, "before", found.results[-1].id)
    options = tuple(Option(result_label(r, names), str(r.match_id)) for r in found.results)
    return screen(
        f"{title}\n-# {counted(found.total, 'match', 'matches')} · page {found.page} of {last}",
        lines(*map(history_line, found.results)),
        Menu(control("replay-listed", found.page), "Replay a match", options),
        (
            Button("Newer", newer, disabled=found.page == 1),
            Button("Older", older, disabled=found.page >= last),
        )
        if last > 1
        else None,
    )


def stats(found: Stats) -> Screen:
    mine = found.standing
    title = f"### Record of {person(mine.user_id)}"
    computer = None
    if mine.computer_wins or mine.computer_losses:
        computer = f"**Against the computer:** {_record(mine.computer_wins, mine.computer_losses)}"
    unrated = f"**Unrated:** {counted(mine.unrated, 'match', 'matches')}" if mine.unrated else None
    if not mine.rated or len(found.ratings) < 2:
        return screen(lines(title, "No rated match in this server yet.", unrated, computer))
    streak = (
        counted(mine.streak, "win") if mine.streak > 0 else counted(-mine.streak, "loss", "losses")
    )
    ways = [f"{n} {how}" for way, how in _HOW.items() if (n := getattr(mine, f"by_{way}"))]
    ratings = found.ratings
    trend = (
        f"Over the last {counted(len(ratings) - 1, 'match', 'matches')} the rating went "
        f"from {ratings[0]} to {ratings[-1]}; lowest {min(ratings)}, highest {max(ratings)}."
    )
    provisional = " (provisional)" if mine.rated < PROVISIONAL_BELOW else ""
    place = f"number {found.rank} of {found.players:,}"
    if found.rank is None:
        place = f"off the leaderboard after {duration(LISTED_WHILE_IDLE)} without a rated match"
    return screen(
        lines(
            title,
            f"**Rating:** {points(mine.mu)}{provisional}, {place}",
            f"**Rated matches:** {_record(mine.wins, mine.losses)} ({mine.wins / mine.rated:.0%})",
            f"**Streak:** {streak} · best {counted(mine.best_streak, 'win')}",
            f"**Wins:** {', '.join(ways)}" if ways else None,
            unrated,
            computer,
        ),
        Picture("rating.png", rating_chart(ratings), trend, trend),
        lines(
            "**Head to head**",
            *(
                f"Against {person(rival)}: {_record(wins, played - wins)}"
                for rival, played, wins in found.rivals
            ),
        ),
    )


def leaderboard(found: Leaderboard) -> Screen:
    if not found.standings:
        return screen(
            f"### Leaderboard\nNobody has a rating from the last {duration(LISTED_WHILE_IDLE)}. "
            "`/challenge` a member to begin."
        )
    last, first_rank = pages(found.players), (found.page - 1) * PAGE + 1
    mine = f" · you are number {found.my_rank:,}" if found.my_rank else ""
    provisional = any(standing.rated < PROVISIONAL_BELOW for standing in found.standings)
    return screen(
        "### Leaderboard\n"
        f"-# {counted(found.players, 'player')} · page {found.page} of {last}{mine}",
        lines(*(_leader_line(rank, s) for rank, s in enumerate(found.standings, first_rank))),
        f"-# ? is provisional, under {PROVISIONAL_BELOW} rated matches, and ranks below the rest."
        if provisional
        else None,
        (
            Button("Previous", control("leaders", found.page - 1), disabled=found.page == 1),
            Button("Next", control("leaders", found.page + 1), disabled=found.page == last),
        )
        if last > 1
        else None,
    )


def _record(wins: int, losses: int) -> str:
    return f"{wins:,} won, {losses:,} lost"


def _leader_line(rank: int, standing: Standing) -> str:
    mark = "?" if standing.rated < PROVISIONAL_BELOW else ""
    return (
        f"**{rank}.** {person(standing.user_id)} **{points(standing.mu)}{mark}** · "
        f"{_record(standing.wins, standing.losses)}"
    )
