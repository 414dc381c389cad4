"""Makes the exploiter's model of a player, from matches that the arena recorded."""

from pathlib import Path

import click
import numpy as np

from training import arena
from training.exploiter import imitation, response
from training.exploiter.model import save


@click.command()
@click.argument("target")
@click.argument("record", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("model", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--steps",
    default=1500,
    show_default=True,
    type=click.IntRange(1),
    help="Of practice against the copy, each of 384 rounds.",
)
def main(target: str, record: Path, model: Path, steps: int) -> None:
    """Study the player named TARGET in RECORD. The arena's exploiter:MODEL then plays them."""
    matches = [
        (match.game, seat)
        for names, match in arena.recorded(record)
        for name, seat in zip(names, (match.seat, match.seat.other), strict=True)
        if name == target
    ]
    if len(matches) < 4:
        raise click.BadParameter(f"{record} has too few matches of {target}")
    rival, surprises = imitation.imitate(matches)
    first, last = surprises[0], surprises[-1]
    click.echo(f"Surprise at a move, over {len(matches)} matches: {first:.3f}, now {last:.3f} nats")
    learned = response.respond(rival, steps, np.random.default_rng(1))
    save(learned, model)


if __name__ == "__main__":
    main()
