"""`make bench`: a table, then one line of JSON. Exits 1 if a figure is over its limit."""

import asyncio
import gc
import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks import (
    arena,
    arena_history,
    arena_mixing,
    engine,
    fairness,
    faults,
    load,
    memory,
    size,
    slow_play,
    tournament,
    web,
)
from benchmarks.time_limits import within

LIMITS = {
    "token_requests_a_move": 0.25,
    "board_lag_p99_ratio": 3,
    "upload_kb_a_move": 100,
    "in_words_ratio": 0.05,  # More would flatter the figures for upload and CPU.
    "overload_loss_ratio": 0.1,
    "overload_board_wait_s": 60,
    "ack_p99_ratio": 1.3,
    "ack_p99_ratio_20_hard": 3,
    "computer_matches_stalled": 0,  # Any would flatter the figure above.
    "move_cpu_over_bare": 3.5,
    "kb_per_idle_match": 5,
    "history_10x_ratio": 1.5,
    "move_delay_ms_void": 100,
    "move_delay_ms_exports": 100,
    "pairing_128_cpu_s": 1,
    "round_start_ratio": 1.5,
    "clocks_before_ping": 0,
    "arena_wait_p99_s": 40,
    "arena_repeat_share": 0.2,
    "arena_429s": 0,
    "arena_10x_ratio": 1.5,
    "web_move_p99_ratio": 10,
    "web_reconnect_tries": 1.5,
    "web_spectators_ratio": 1.5,
    "web_study_ratio": 1.5,
    "web_token_requests_a_move": 0.35,
    "web_first_load_kb": 250,
    "small_host_mb": 200,
    "idle_again_mb": 200,
    "lost_moves": 0,
    "boards_behind": 0,
    "other_problems": 0,
}
PARTS = ("engine", "load", "fairness", "tournament", "memory", "faults", "size")
ON_REQUEST = ("tokens", "web")
HISTORIES = {"small": 100_000, "large": 1_000_000}
Figures = dict[str, float | None]


def under_load(folder: Path, matches: int = load.MATCHES) -> Figures:
    gc.disable()  # The rig's own pauses would count as the bot's, or as the yardstick's.
    found = asyncio.run(within(1500, "the load", load.measure(folder, 45, matches)))
    gc.enable()
    steady, at_twice = found.steady, found.at_twice
    bare, unkept, restarted = found.yardstick, found.without_keeping, found.after_restart
    median, slow = np.percentile(steady.redraw_seconds, [50, 99])
    return {
        "ack_p99_ratio": steady.ack_p99 / bare.ack_p99,
        "ack_p99_ms": 1000 * steady.ack_p99,
        "ack_p99_ms_yardstick": 1000 * bare.ack_p99,
        # An answer waits for its upload, whatever the bot does.
        "ack_p99_ms_own": 1000 * (steady.ack_p99 - load.UPLOAD),
        "ack_p99_ms_own_yardstick": 1000 * (bare.ack_p99 - load.UPLOAD),
        "ack_p99_ratio_20_hard": found.with_computer.ack_p99 / bare.ack_p99,
        "computer_matches_stalled": found.computer_matches_stalled,
        "moves_a_second": steady.moves_a_second,
        "token_requests_a_move": steady.own_requests / steady.moves,
        "token_requests_a_move_restarted": restarted.own_requests / restarted.moves,
        "board_lag_p99_ratio": float(np.percentile(steady.board_seconds, 99)) / load.UPLOAD,
        "move_cpu_over_bare": steady.cpu_seconds_a_click / bare.cpu_seconds_a_click,
        "move_cpu_ms": 1000 * steady.cpu_seconds / steady.moves,
        "click_cpu_ms_yardstick": 1000 * bare.cpu_seconds_a_click,
        "upload_kb_a_move": steady.uploaded / steady.moves / 1000,
        "upload_kb_a_move_not_kept": unkept.uploaded / unkept.moves / 1000,
        "in_words_ratio": steady.in_words,
        "redraw_ms_median": 1000 * median,
        "redraw_ms_p99": 1000 * slow,
        "responses_429": found.rate_limited,
        "clicks_a_second_in_time": found.clicks_in_time,
        "clicks_a_second_first_miss": found.first_miss_at,
        "most_matches_held": found.matches_held,
        "peak_moves_a_second": found.peak_moves_a_second,
        "overload_loss_ratio": max(0, 1 - at_twice.moves_a_second / found.peak_moves_a_second),
        "overload_board_wait_s": max(at_twice.board_seconds),
    }


def beside_heavy_requests(folder: Path) -> Figures:
    gc.disable()
    found = asyncio.run(within(400, "fairness", fairness.measure(folder, 30_000)))
    gc.enable()
    return {
        **{f"move_delay_ms_{name}": delay.worst_ms for name, delay in found.items()},
        **{f"redraw_ms_worst_{name}": delay.slowest_redraw_ms for name, delay in found.items()},
        "void_seconds": found["void"].seconds,
        "moves_during_void": found["void"].moves,
    }


def in_tournaments(folder: Path) -> Figures:
    started = asyncio.run(within(200, "a round", tournament.round_start(folder / "round")))
    crowded = asyncio.run(within(900, "an arena", arena.measure(folder / "arena")))
    long = asyncio.run(within(300, "a long arena", arena_history.measure(folder / "history")))
    return {**started, **crowded, **long, **arena_mixing.measure()}


def memory_used(folder: Path) -> Figures:
    return {**asyncio.run(within(1500, "memory", memory.measure(folder)))}


def where_tokens_die(folder: Path) -> Figures:
    found = asyncio.run(within(7200, "slow play", slow_play.measure(folder)))
    return {f"token_requests_a_move_{way}": figure for way, figure in found.items()}


def under_faults(folder: Path, matches: int = load.MATCHES, postgres: str | None = None) -> Figures:
    surviving = faults.survive(
        folder, 2000, 20, min(50, matches // 6), postgres=postgres, with_tournament=True
    )
    found = asyncio.run(within(900, "the faults", surviving))
    for problem in found.problems:
        click.echo(problem, err=True)
    return {
        "lost_moves": found.lost_moves,
        "moves_under_faults": found.moves,
        "web_moves_under_faults": found.web_moves,
        "kills": found.kills,
        "injected_faults": found.faults,
        "kinds_of_injected_fault": found.kinds_of_fault,
        "boards_behind": found.boards_behind,
        "other_problems": len(found.problems),
    }


def prepare_sizes(folder: Path) -> float:
    """Writes the long histories, and returns the memory figure. Nothing here is timed."""
    for name, matches in HISTORIES.items():
        size.seed_history(folder / name, matches)
    return asyncio.run(within(600, "idle memory", size.kb_per_idle_match(folder / "idle", 20_000)))


def at_size(folder: Path, idle_kb: float) -> Figures:
    timing = size.list_seconds([folder / name for name in HISTORIES])
    small, large = asyncio.run(within(300, "the lists", timing))
    return {
        "kb_per_idle_match": idle_kb,
        "history_10x_ratio": max(large[name] / small[name] for name in size.LISTS),
        **{f"{name}_ms_at_100k": 1000 * small[name] for name in size.LISTS},
        **{f"{name}_ms_at_1m": 1000 * large[name] for name in size.LISTS},
    }


def measure(
    parts: tuple[str, ...],
    folder: Path,
    matches: int = load.MATCHES,
    postgres: str | None = None,
    tables: int = web.MATCHES,
) -> Iterator[Figures]:
    began = time.monotonic()

    def begin(part: str) -> bool:
        if part in parts:
            click.echo(f"Minute {(time.monotonic() - began) / 60:.1f}: {part}", err=True)
        return part in parts

    if begin("engine"):
        yield {"engine_matches_a_second": engine.matches_a_second()}
    if begin("load"):
        yield under_load(folder / "load", matches)
    if begin("fairness"):
        yield beside_heavy_requests(folder / "fairness")
    with ProcessPoolExecutor(1) as pool:
        # Memory is not timed and mostly waits, so it can share the machine.
        watching = pool.submit(memory_used, folder / "memory") if begin("memory") else None
        if begin("tournament"):
            yield in_tournaments(folder)
        yield watching.result() if watching else {}
    if begin("tokens"):
        yield where_tokens_die(folder / "tokens")
    if begin("web"):
        gc.disable()
        yield asyncio.run(within(1800, "the web table", web.measure(folder / "web", tables)))
        gc.enable()
    with ProcessPoolExecutor(1) as pool:
        # The faults are counted, not timed, so they can share the machine.
        preparing = pool.submit(prepare_sizes, folder) if "size" in parts else None
        if begin("faults"):
            yield under_faults(folder / "faults", matches, postgres)
        if begin("size") and preparing:
            yield at_size(folder, preparing.result())


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS + ON_REQUEST))
@click.option(
    "--matches",
    default=load.MATCHES,
    show_default=True,
    type=click.IntRange(6),
    help="How many run at once under load. A sixth as many, up to 50, run under faults.",
)
@click.option(
    "--postgres", metavar="URL", help="An empty database, on which faults run in two processes."
)
@click.option(
    "--tables",
    default=web.MATCHES,
    show_default=True,
    type=click.IntRange(50),
    help="How many matches run at once at the web table.",
)
def main(
    parts: tuple[str, ...], matches: int, postgres: str | None, tables: int = web.MATCHES
) -> None:
    """Measure the bot against a stand-in for Discord. By default, every part but tokens and web."""
    figures: Figures = {}
    with TemporaryDirectory(prefix="hanamikoji-bench-") as folder:
        try:
            for found in measure(parts or PARTS, Path(folder), matches, postgres, tables):
                figures |= found
        except TimeoutError as error:
            raise click.ClickException(f"The benchmark gave up: {error}.") from None
        finally:
            missed = report(figures)  # A part that fails must not lose the earlier ones.
    sys.exit(missed)


def report(figures: Figures) -> bool:
    """Prints the figures, and returns whether any is over its limit."""
    figures = {key: value and round(value, 3) for key, value in figures.items()}
    missed = [key for key, limit in LIMITS.items() if (figures.get(key) or 0) > limit]
    click.echo(f"{'figure':34}{'measured':>10}{'at most':>10}")
    for key, value in figures.items():
        verdict = "  MISSED" if key in missed else ""
        click.echo(f"{key:34}{value!s:>10}{LIMITS.get(key, ''):>10}{verdict}")
    click.echo(json.dumps(figures))
    return bool(missed)


if __name__ == "__main__":
    main()
