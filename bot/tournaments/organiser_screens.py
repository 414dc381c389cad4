"""The organiser's controls for an event, its start and its series, and the series' table."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time

from bot.engine.pieces import Rules
from bot.model import refusals
from bot.model.limits import DAY, HOUR, MINUTE
from bot.model.match import Pace
from bot.players.screens import Choices, choice
from bot.screens.parts import Block, Button, Menu, Option, Screen, buttons, control, lines, screen
from bot.screens.phrases import PACES, RULE_SETS, RULES, duration, pace_words, person, sentence
from bot.tournaments import repeats, timetable
from bot.tournaments.model import Series, SeriesLine, SeriesStatus, Stage, Tournament
from bot.tournaments.repeats import POINTS
from bot.tournaments.screens import REPEATS, download_button, heading, manage_button, title
from bot.tournaments.zones import COMMON, city
from bot.words import current_language, say, say_as, say_n, timestamp

_SHIFTS = (-DAY, -HOUR, -15 * MINUTE, 15 * MINUTE, HOUR, DAY)
_LINES_SHOWN = 20


def ask_for_zone(question: int, now: float) -> Screen:
    once = say("I ask only once. The `zone` option has every other city.")
    return screen(
        lines(refusals.TimeZoneNeeded().words, f"-# {once}"),
        _zone_menu(control("zone", question, ""), None, now),
    )


def understood(question: int, starts_at: float, zone: str, now: float, is_own: bool) -> Screen:
    """Ask to confirm a start. A zone that was typed with it cannot be changed here."""
    local = datetime.fromtimestamp(starts_at, ZoneInfo(zone))
    conventions = current_language().conventions
    when = f"{format_date(local, 'full', conventions)} {format_time(local, 'HH:mm')}"
    yes = control("start-ok", question, int(starts_at))
    return screen(
        lines(
            say("I read that as **{when}** ({zone}).", when=when, zone=city(zone)),
            f"-# {say('By your device’s clock: {when}', when=timestamp(starts_at, 'F'))}",
        ),
        (
            Button.saying("Yes, that time", yes, "success"),
            Button.saying("Leave it", control("dismiss")),
        ),
        _zone_menu(control("zone", question, zone), zone, now) if is_own else None,
    )


def series_zone(number: int, now: float) -> tuple[Block, ...]:
    words = say("It repeats by UTC. Choose your time zone, and it follows your clocks instead.")
    return words, _zone_menu(control("series-zone", number), None, now)


def _zone_menu(id_: str, chosen: str | None, now: float) -> Menu:
    options = tuple(
        Option(
            f"{city(zone)} · {datetime.fromtimestamp(now, ZoneInfo(zone)):%H:%M}",
            zone,
            chosen=zone == chosen,
        )
        for zone in COMMON
    )
    return Menu(id_, say_as("menu", "Your time zone"), options)


def controls(tournament: Tournament, now: float, knows_zone: bool) -> Screen:
    """Without `knows_zone`, a series that runs by UTC asks for the organiser's own."""
    number, series, newer = tournament.id, tournament.series, None
    if series and series.latest != number:  # A series is managed at its newest event.
        newer = Button.saying("Manage the next one", control("manage", series.latest))
        series = None
    signing_up = tournament.stage is Stage.SIGN_UP
    in_utc, zones = series_zone(number, now)
    cancel = say_as("button: of a tournament", "Cancel it")
    if signing_up and series and series.running:
        cancel = say_as("button", "Skip this one")
    start = say("It starts {when}.", when=timestamp(tournament.starts_at, "F"))
    return screen(
        heading(tournament),
        start if signing_up and tournament.starts_at else None,
        buttons(
            Button.saying("Start now", control("start-now", number)) if signing_up else None,
            Button(cancel, control("ask-call-off", number)) if tournament.open else None,
            download_button(tournament) if series or not signing_up else None,
            newer,
        ),
        _shifts(tournament, now) if signing_up else None,
        *(_terms(tournament) if signing_up or (series and series.running) else ()),
        _repeats(tournament)
        if tournament.starts_at and (series or signing_up) and not newer
        else None,
        *((_plans(series), _series_buttons(tournament, series, now)) if series else ()),
        in_utc if series and series.running and series.zone == "UTC" and not knows_zone else None,
        zones if series and series.running else None,
    )


def moved(tournament: Tournament) -> Screen:
    told = say("The start has moved to {when}.", when=timestamp(tournament.starts_at, "F"))
    return screen(
        lines(f"-# {title(tournament, in_private=True)}", told, say("Its entrants are told.")),
        buttons(_later_ones_too(tournament), manage_button(tournament)),
    )


def series_table(tournament: Tournament, table: Sequence[SeriesLine], reader: int) -> Screen:
    rows = [
        f"**{line.place}.** {person(line.user_id)} **{line.points}** · "
        + say_n("{n} event", "{n} events", line.events)
        for index, line in enumerate(table)
        if index < _LINES_SHOWN or line.user_id == reader
    ]
    scale = say(
        "Points by place: {points}, and 1 for the rest.", points=", ".join(map(str, POINTS[:-1]))
    )
    return screen(
        f"### {title(tournament, in_private=True)}\n-# {say_as('button', 'Series table')}",
        lines(*rows) or say("No event of this series has finished yet."),
        f"-# {scale}",
    )


def _plans(series: Series) -> str:
    if series.status is SeriesStatus.STOPPED:
        return say("The series is stopped.")
    if series.status is SeriesStatus.PAUSED:
        return say("The series is paused.")
    following = say("The one after this: {when}.", when=timestamp(series.next_at, "F"))
    return lines(following, f"-# {say('It follows the clocks of {zone}.', zone=city(series.zone))}")


def _series_buttons(tournament: Tournament, series: Series, now: float) -> Block:
    if not series.running:
        resume = control("series-resume", tournament.id)
        return (Button.saying("Resume the series", resume, "success"),)
    skip, undo = (
        control(verb, tournament.id, int(series.next_at))
        for verb in ("series-skip", "series-unskip")
    )
    return buttons(
        Button.saying("Skip that one", skip),
        Button.saying("Stop the series", control("series-stop", tournament.id), "danger"),
        Button.saying("Undo the skip", undo) if repeats.skips(series, now) else None,
        _later_ones_too(tournament),
    )


def _later_ones_too(tournament: Tournament) -> Button | None:
    series = tournament.series
    leads = series and series.running and series.latest == tournament.id
    if series and leads and tournament.starts_at not in (None, series.last_at):
        return Button.saying("Move later ones too", control("series-time", tournament.id))
    return None


def _shifts(tournament: Tournament, now: float) -> Menu | None:
    """Each value is a time, so that choosing it twice moves the start once."""
    start = int(tournament.starts_at or now)

    def label(shift: int) -> str:
        if tournament.starts_at is None:
            return say_as("menu", "{time} from now", time=duration(shift))
        if shift < 0:
            return say_as("menu", "{time} earlier", time=duration(-shift))
        return say_as("menu", "{time} later", time=duration(shift))

    latest = timetable.latest_start(tournament) - MINUTE
    shifts = [shift for shift in _SHIFTS if now + 2 * MINUTE < start + shift <= latest]
    options = tuple(Option(label(shift), str(start + shift)) for shift in shifts)
    menu = Menu(control("shift", tournament.id, start), say_as("menu", "Move the start"), options)
    return menu if options else None


def _terms(tournament: Tournament) -> tuple[Menu, Menu]:
    verb = f"terms:{tournament.id}"
    shown = tournament if tournament.stage is Stage.SIGN_UP else tournament.series or tournament
    rules: Choices = {one.value: (sentence(RULE_SETS[one]), RULES[one]) for one in Rules}
    allowed = (pace for pace in Pace if not (tournament.is_arena and pace is Pace.RELAXED))
    paces: Choices = {pace.value: (sentence(PACES[pace]), pace_words(pace)) for pace in allowed}
    return choice(verb, "rules", rules, shown.rules), choice(verb, "pace", paces, shown.pace)


def _repeats(tournament: Tournament) -> Menu:
    chosen = tournament.series.repeat if tournament.series else None
    options = tuple(
        Option(sentence(words), repeat.value, chosen=repeat is chosen)
        for repeat, words in REPEATS.items()
    )
    id_ = control("terms", tournament.id, "repeat", chosen)
    return Menu(id_, say_as("menu", "Make it repeat"), options)
