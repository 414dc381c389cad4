"""One clear line for whatever a host can mend, and no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


class BadSetting(click.ClickException):
    exit_code = 2


@contextmanager
def reported() -> Iterator[None]:
    from bot.settings import SettingsError
    from bot.store.database import StoreError

    try:
        yield
    except SettingsError as error:
        raise BadSetting(str(error)) from None
    except StoreError as error:
        raise click.ClickException(str(error)) from None
