"""History, statistics and the leaderboard."""

from collections.abc import Mapping

from bot.ai.levels import Level
from bot.art.charts import rating_chart
from bot.ladder.ratings import rating_of
from bot.ladder.store import PROVISIONAL_BELOW
from bot.ladder.use_cases import PAGE, History, Leaderboard, Stats, pages
from bot.model.limits import DAY, LISTED_WHILE_IDLE
from bot.model.match import COMPUTER, SHARED
from bot.model.match_view import VisibleMatch
from bot.model.results import Result, Standing, Title
from bot.screens.match_display import share_button
from bot.screens.parts import Button, Menu, Option, Picture, Screen, buttons, control, lines, screen
from bot.screens.phrases import (
    bold_term_and_meaning,
    comma_separated,
    escaped,
    matches,
    person,
    plain_name,
    sentence,
    versus,
)
from bot.tournaments.screens import title_words
from bot.words import number, percent, say, say_as, say_n, timestamp, translate

_TITLES_SHOWN = 10
_IDLE_DAYS = LISTED_WHILE_IDLE // DAY


def result_label(result: Result, names: Mapping[int, str]) -> str:
    """Return a result's menu label. It has no date: menus cannot use the reader's time zone."""
    opponent = plain_name(result.opponent_id, result.level, names)
    return f"#{result.match_id} · {_outcome(result, opponent).replace('**', '')}"


def match_label(match: VisibleMatch, names: Mapping[int, str]) -> str:
    ids = (match.challenger_id, match.opponent_id)
    players = versus(*(plain_name(user_id, match.level, names) for user_id in ids))
    return f"#{match.id} · {translate(match.status.label)} · {players}"


def history_line(result: Result) -> str:
    score = say(
        "{geishas} geishas, {charm} charm",
        geishas=f"{result.geishas}–{result.opponent_geishas}",
        charm=f"{result.charm}–{result.opponent_charm}",
    )
    facts = [f"#{result.match_id}", score, timestamp(result.ended_at, "d")]
    if result.guild_id == SHARED:
        facts.append(say("across servers"))
    if result.rated:
        change = rating_of(result.mu) - rating_of(result.mu_before)
        facts.append(say("rating {change}", change=f"{change:+}"))
    return lines(
        _outcome(result, person(result.opponent_id, result.level)), f"-# {' · '.join(facts)}"
    )


def history(found: History, names: Mapping[int, str], in_server: bool) -> Screen:
    title = say("Matches of {player}", player=person(found.user_id))
    if found.opponent_id is not None:
        who = {"player": person(found.user_id), "opponent": person(found.opponent_id)}
        title = say("Matches of {player} against {opponent}", **who)
    if not found.results:
        nothing = say("No finished match in this server yet. `/challenge` starts one.")
        if not in_server:
            nothing = say("No finished match yet. `/find` starts one.")
        return screen(lines(f"### {title}", nothing))
    last = pages(found.total)
    scope = (found.user_id, "any" if found.opponent_id is None else found.opponent_id)
    newer = control("history", *scope, found.page - 1, "after", found.results[0].id)
    older = control("history", *scope, found.page + 1, "before", found.results[-1].id)
    options = tuple(Option(result_label(r, names), str(r.match_id)) for r in found.results)
    return screen(
        f"### {title}\n-# {matches(found.total)} · {_page(found.page, last)}",
        lines(*map(history_line, found.results)),
        Menu(control("replay-listed", found.page), say_as("menu", "Replay a match"), options),
        (
            Button.saying("Newer", newer, disabled=found.page == 1),
            Button.saying("Older", older, disabled=found.page >= last),
        )
        if last > 1
        else None,
    )


def stats(found: Stats, switch: bool = False) -> Screen:
    """Return a player's statistics. `switch` adds a button between this server and cross-server."""
    mine, ratings, shared = found.standing, found.ratings, found.standing.guild_id == SHARED
    title = f"### {say('Record of {player}', player=person(mine.user_id))}"
    unrated = say("No rated match in this server yet.")
    if mine.earlier:
        unrated = say("No rated match in season {season} yet.", season=mine.season)
    if shared:
        title = f"### {say('Your record across servers')}"
        unrated = say("No rated match across servers yet. `/find` starts one.")
    if found.nickname:
        title += f"\n-# {say('Strangers see you as {name}.', name=found.nickname)}"
    other = buttons(
        _switch(shared, "stats") if switch else None,
        None if shared else share_button("stats", mine.user_id),
    )
    title = lines(title, *map(_title_line, found.titles[:_TITLES_SHOWN]))
    others = lines(
        bold_term_and_meaning(say("Unrated"), matches(mine.unrated)) if mine.unrated else None,
        *(
            bold_term_and_meaning(
                sentence(person(COMPUTER, level)), _record(met.wins, met.played - met.wins)
            )
            for level in Level
            if (met := found.levels.get(level))
        ),
    )
    if not mine.rated or len(ratings) < 2:
        return screen(lines(title, unrated, others), other)
    trend = say_n(
        "Over the last match the rating went from {first} to {last}; lowest {low}, highest {high}.",
        "Over the last {n} matches the rating went from {first} to {last}; "
        "lowest {low}, highest {high}.",
        len(ratings) - 1,
        first=ratings[0],
        last=ratings[-1],
        low=min(ratings),
        high=max(ratings),
    )
    share = f"{_record(mine.wins, mine.losses)} ({percent(mine.wins / mine.rated)})"
    rivals = (
        say("Against {opponent}: {record}", opponent=person(id_), record=_record(won, met - won))
        for id_, met, won in found.rivals
    )
    return screen(
        lines(
            title,
            bold_term_and_meaning(say("Rating"), _rating(found)),
            bold_term_and_meaning(say("Rated matches"), share),
            bold_term_and_meaning(say("Streak"), _streak(mine)),
            bold_term_and_meaning(say("Wins"), _ways(mine)) if mine.wins else None,
            others,
        ),
        Picture("rating.png", rating_chart(ratings), trend, trend),
        lines(f"**{say('Head to head')}**", *rivals),
        other,
    )


def leaderboard(found: Leaderboard, switch: bool = False) -> Screen:
    title = f"### {say('Leaderboard across servers') if found.shared else say('Leaderboard')}"
    if found.season > 1 or found.ended:
        season = say("Season {season}", season=found.season)
        title = f"### {say('Final ladder')} · {season}" if found.ended else f"{title} · {season}"
    earlier = Button(
        say("Season {season}", season=found.season - 1), control("leaders", 1, found.season - 1)
    )
    other = buttons(
        _switch(found.shared, "leaders", 1) if switch else None,
        earlier if found.season > 1 else None,
        share_button("leaders", found.season * found.ended)
        if found.standings and not found.shared
        else None,
    )
    if not found.standings:
        nobody = say(
            "Nobody has a rating from the last {days} days. `/challenge` a member to begin.",
            days=_IDLE_DAYS,
        )
        if found.season > 1:
            nobody = say("Nobody is on this season’s leaderboard. `/challenge` a member to begin.")
        if found.shared:
            nobody = say("No rated match across servers yet. `/find` starts one.")
        return screen(lines(title, nobody), other)
    last, first_rank = pages(found.players), (found.page - 1) * PAGE + 1
    facts = [say_n("{n} player", "{n} players", found.players), _page(found.page, last)]
    if found.my_rank:
        facts.append(say("you are number {rank}", rank=number(found.my_rank)))
    mark = say(
        "? is provisional, under {limit} rated matches. Other ratings from {rating} up rank first.",
        limit=PROVISIONAL_BELOW,
        rating=rating_of(None),
    )
    scope = ["shared"] * found.shared or [str(found.season)] * found.ended
    before, after = (control("leaders", found.page + step, *scope) for step in (-1, 1))
    return screen(
        f"{title}\n-# {' · '.join(facts)}",
        lines(*(_leader_line(rank, s) for rank, s in enumerate(found.standings, first_rank))),
        f"-# {mark}" if any(s.rated < PROVISIONAL_BELOW for s in found.standings) else None,
        (
            Button.saying("Previous", before, disabled=found.page == 1),
            Button.saying("Next", after, disabled=found.page == last),
        )
        if last > 1
        else None,
        other,
    )


def _title_line(title: Title) -> str:
    where = (
        escaped(title.tournament)
        if title.tournament
        else say("Season {season}", season=title.season)
    )
    return bold_term_and_meaning(sentence(title_words(title.place)), where)


def _switch(shared: bool, verb: str, *arguments: object) -> Button:
    if shared:
        return Button.saying("This server", control(verb, *arguments, "server"))
    return Button.saying("Across servers", control(verb, *arguments, "shared"))


def _outcome(result: Result, opponent: str) -> str:
    match result.won, result.reason:
        case True, "geishas":
            return say("**Won** on geishas against {opponent}", opponent=opponent)
        case True, "charm":
            return say("**Won** on charm against {opponent}", opponent=opponent)
        case True, "resignation":
            return say("**Won** by resignation against {opponent}", opponent=opponent)
        case True, _:
            return say("**Won** on time against {opponent}", opponent=opponent)
        case False, "geishas":
            return say("**Lost** on geishas against {opponent}", opponent=opponent)
        case False, "charm":
            return say("**Lost** on charm against {opponent}", opponent=opponent)
        case False, "resignation":
            return say("**Lost** by resignation against {opponent}", opponent=opponent)
    return say("**Lost** on time against {opponent}", opponent=opponent)


def _page(page: int, last: int) -> str:
    return say("page {page} of {pages}", page=page, pages=last)


def _record(wins: int, losses: int) -> str:
    won, lost = say_n("{n} won", "{n} won", wins), say_n("{n} lost", "{n} lost", losses)
    return comma_separated([won, lost])


def _rating(found: Stats) -> str:
    rating = str(rating_of(found.standing.mu))
    if found.standing.rated < PROVISIONAL_BELOW:
        rating = say("{rating} (provisional)", rating=rating)
    place = say("off the leaderboard after {days} days without a rated match", days=_IDLE_DAYS)
    if found.rank:
        place = say("number {rank} of {players}", rank=found.rank, players=number(found.players))
    return comma_separated([rating, place])


def _streak(mine: Standing) -> str:
    now = say_n("{n} win", "{n} wins", mine.streak)
    if mine.streak < 0:
        now = say_n("{n} loss", "{n} losses", -mine.streak)
    best = say_n("best {n} win", "best {n} wins", mine.best_streak)
    return f"{now} · {best}" if mine.best_streak else now


def _ways(mine: Standing) -> str:
    return comma_separated(
        words
        for count, words in (
            (mine.by_geishas, say("{count} on geishas", count=mine.by_geishas)),
            (mine.by_charm, say("{count} on charm", count=mine.by_charm)),
            (mine.by_resignation, say("{count} by resignation", count=mine.by_resignation)),
            (mine.by_timeout, say("{count} on time", count=mine.by_timeout)),
        )
        if count
    )


def _leader_line(rank: int, standing: Standing) -> str:
    mark = "?" if standing.rated < PROVISIONAL_BELOW else ""
    return (
        f"**{rank}.** {person(standing.user_id)} **{rating_of(standing.mu)}{mark}** · "
        f"{_record(standing.wins, standing.losses)}"
    )
