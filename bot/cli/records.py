"""Commands that read or print matches, views and puzzles as JSON."""

import json
import secrets
import sys
from pathlib import Path
from typing import IO

import click

from bot.ai import levels
from bot.ai.levels import Level
from bot.engine.moves import IllegalMove
from bot.engine.notation import Unreadable, write_move
from bot.engine.position import read_view
from bot.engine.record import read_record, summary
from bot.engine.view import View
from bot.runtime.textfiles import json_documents, parsed, text_lines

_WANTED = "Records are JSON in the format hanamikoji/1, as `hanamikoji export` writes them."


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each record.")
def replay(file: Path, as_json: bool) -> None:
    """Check the records in FILE (- for standard input) and tell each match."""
    try:
        stream: IO[bytes] = click.open_file(str(file), "rb")
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from None
    done = 0
    try:
        with stream:
            for document in json_documents(stream):
                for record in document if isinstance(document, list) else [document]:
                    game = read_record(record)
                    done += 1
                    if as_json:
                        click.echo(json.dumps(summary(game)))
                    else:
                        from bot.cli.replay_text import replay_lines

                        click.echo(f"Record {done}. " + "\n".join(replay_lines(game)) + "\n")
    except (Unreadable, IllegalMove) as error:
        wanted = f" {_WANTED}" if isinstance(error, Unreadable) else ""
        raise click.ClickException(f"record {done + 1}: {error}{wanted}") from None
    if not done:
        raise click.ClickException(f"{file} holds no record.")


@click.command()
@click.option(
    "--level",
    type=click.Choice([level.value for level in Level], case_sensitive=False),
    default=Level.NORMAL.value,
    show_default=True,
)
@click.option("--seed", type=int, help="Answer the same view the same way every time.")
@click.option("--explain", is_flag=True, help="Add the best moves, with their chances.")
def think(level: str, seed: int | None, explain: bool = False) -> None:
    """Read one view a line, and answer each with the computer's move."""
    if (explain or Level(level).is_compiled) and not levels.has_compiler():
        raise click.ClickException(levels.MISSING)
    from bot.ai.player import choose

    failed = False
    try:
        for number, line in enumerate(text_lines(sys.stdin.buffer), 1):
            if not line.strip():
                continue
            try:
                view = read_view(parsed(line))
            except (Unreadable, IllegalMove) as error:
                # Print a reply anyway, so that a program waiting for one does not hang.
                click.echo(f"Error: line {number}: {error}", err=True)
                click.echo(json.dumps({"error": str(error)}))
                failed = True
            else:
                move = choose(view, Level(level), secrets.randbits(64) if seed is None else seed)
                ranked = {"moves": _ranked(view)} if explain else {}
                click.echo(json.dumps({"move": write_move(move), **ranked}))
    except Unreadable as error:
        raise click.ClickException(f"a line cannot be read: {error}") from None
    sys.exit(failed)


@click.command()
def puzzles() -> None:
    """Print every puzzle, one a line: a view as `think` reads it, and its only sure win."""
    from bot.learning.puzzles import PUZZLES

    click.echo(PUZZLES.read_text(encoding="utf-8"), nl=False)


def _ranked(view: View) -> list[dict[str, object]]:
    from bot.ai.ranking import advise

    return [
        {
            "move": write_move(move),
            "chance": round(chance, 3),
            "sure": sure,
            "tokens": [round(share, 3) for share in stakes.tokens],
            "wins_now": round(stakes.wins_now, 3),
            "loses_now": round(stakes.loses_now, 3),
        }
        for move, chance, sure, stakes in advise(view).options
        if stakes
    ]
