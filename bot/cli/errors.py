"""Report errors that the host can fix as one clear line, with no traceback."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click


class BadSetting(click.ClickException):
    exit_code = 2


class Program(click.Group):
    """A command group that copes with a console that is not UTF-8, and with unwritable output."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            with suppress(OSError):
                click.echo(f"Error: {place}{error.strerror or error}.", err=True)
                # Otherwise Python reports the error again when it flushes stdout at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


@contextmanager
def reported() -> Iterator[None]:
    """Turn settings and database errors into click's one-line errors."""
    import structlog

    from bot.runtime.settings import SettingsError
    from bot.store.formats import StoreError

    if not structlog.is_configured():  # By default it logs to stdout, among the results.
        structlog.configure(logger_factory=structlog.stdlib.LoggerFactory())
    try:
        yield
    except SettingsError as error:
        raise BadSetting(str(error)) from None
    except StoreError as error:
        raise click.ClickException(str(error)) from None
