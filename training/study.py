"""Makes the exploiter's model of a player, from matches that the arena recorded."""

from pathlib import Path

import click

from training import arena, exploiter


@click.command()
@click.argument("target")
@click.argument("record", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("model", type=click.Path(dir_okay=False, path_type=Path))
def main(target: str, record: Path, model: Path) -> None:
    """Study the player named TARGET in RECORD. The arena's exploiter:MODEL then plays them."""
    matches = [
        (match.game, seat)
        for names, match in arena.recorded(record)
        for name, seat in zip(names, (match.seat, match.seat.other), strict=True)
        if name == target
    ]
    if len(matches) < 4:
        raise click.BadParameter(f"{record} has too few matches of {target}")
    first, *_, last = 2 * exploiter.study(matches, model)
    click.echo(f"Surprise at a move, over {len(matches)} matches: {first:.3f}, now {last:.3f} nats")


if __name__ == "__main__":
    main()
