"""The `hanamikoji` program. Each command imports what it needs, so small ones start fast."""

import os
from inspect import getmembers

import click

from bot import __version__
from bot.cli import checks, data, records, serving
from bot.cli.errors import Program

# Our matrices are tiny, so more BLAS threads would only waste CPU time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hanamikoji")
def main() -> None:
    """Hanamikoji for Discord."""


for module in (serving, records, data, checks):
    for _, command in getmembers(module, lambda member: isinstance(member, click.Command)):
        main.add_command(command)
