"""Makes checked copies of an SQLite database: on request, before a migration, and every day."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.model.limits import DAY
from bot.store.formats import StoreError

_UNFINISHED = ".unfinished-"
_ALL_KEPT_FOR = 7
"""For so many days every daily copy is kept. After that, one a week is."""


def folder_for(database: Path) -> Path:
    return database.parent / "backups"


def new_name(database: Path, kind: str = "") -> Path:
    return folder_for(database) / f"{database.stem}-{kind}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def snapshot(source: Path, target: Path) -> None:
    """Make a consistent, checked copy of a database that may be in use. Never overwrites a file."""
    if target.exists():
        raise StoreError(f"{target} already exists. Move it away, or choose another name.")
    with checked_copy(source, target):
        pass


def make_daily(database: Path, now: float, days_kept: int) -> Path | None:
    """Thin out the daily copies, and return today's if it had to be made."""
    folder, today = folder_for(database), datetime.fromtimestamp(now, UTC).date()
    for unfinished in folder.glob(f"{_UNFINISHED}*"):  # A kill leaves one behind.
        if unfinished.stat().st_mtime < now - DAY:
            shutil.rmtree(unfinished)
    daily = {
        date.fromisoformat(copy.stem[-10:]): copy
        for copy in sorted(folder.glob(f"{database.stem}-daily-????-??-??.db"))
    }
    first_of_week = {day.isocalendar()[:2]: day for day in reversed(daily)}.values()
    for day in list(daily)[:-1]:  # The newest stays, in case no other can be made.
        age = (today - day).days
        if age >= days_kept or (age >= _ALL_KEPT_FOR and day not in first_of_week):
            daily[day].unlink()
    if today in daily:
        return None
    snapshot(database, made := folder / f"{database.stem}-daily-{today}.db")
    return made


@contextmanager
def checked_copy(source: Path, target: Path) -> Iterator[Path]:
    """Yield a checked copy in a hidden folder, which replaces `target` if the block succeeds."""
    if not source.is_file():
        raise StoreError(f"There is no database at {source}.")
    if not source.stat().st_size:  # Opening it would delete its write-ahead log.
        raise StoreError(f"{source} is not a Hanamikoji database: the file is empty.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Filling the disk, even for a moment, would make the moves of that moment fail.
        if shutil.disk_usage(target.parent).free < 2 * source.stat().st_size:
            raise OSError("the disk is nearly full")
        with TemporaryDirectory(prefix=_UNFINISHED, dir=target.parent) as folder:
            partial = Path(folder, "copy.partial")
            partial.touch(0o600)
            original = sqlite3.connect(reading_uri(source), uri=True)
            with closing(original), closing(sqlite3.connect(partial)) as copy:
                # Unlike a page-by-page copy, this keeps no trace of erased data.
                original.execute("VACUUM INTO ?", [str(partial)])
                for checked in (original, copy):
                    (verdict,) = checked.execute("PRAGMA integrity_check(1)").fetchone()
                    if verdict != "ok":
                        raise StoreError(f"{source} is damaged: {verdict}")
                if not copy.execute("SELECT 1 FROM sqlite_master WHERE name='moves'").fetchone():
                    raise StoreError(f"{source} is not a Hanamikoji database.")
            yield partial
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot copy {source} to {target}: {error}") from None


def reading_uri(path: Path) -> str:
    """Return an SQLite URI for reading a file without changing it or leaving files beside it."""
    if path.with_name(f"{path.name}-wal").exists():
        mode = "mode=ro"
    elif os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
        mode = "mode=rw"  # A read-only connection would make a log, and could not remove it.
    else:
        mode = "immutable=1"  # No log can be made here, so no bot is writing either.
    return f"{path.resolve().as_uri()}?{mode}"
