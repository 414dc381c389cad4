"""The `hanamikoji` program, and its database from outside."""

import sqlite3
from contextlib import closing
from pathlib import Path

from click.testing import CliRunner

from bot.cli import main

DEFAULT = Path("data/hanamikoji.db")


def run(*arguments, input=None, **env):
    return CliRunner().invoke(main, arguments, input, env=env, catch_exceptions=False)


def sql(script, path=DEFAULT):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
