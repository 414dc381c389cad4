"""Validates and normalises database URLs, as people type them and as hosts supply them."""

import inspect
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
_EXAMPLE = "sqlite+aiosqlite:///data/hanamikoji.db"
# libpq options that asyncpg accepts only inside a DSN, and then those that it does not support.
_DSN_ONLY = re.compile(
    r"ssl(cert|key|rootcert|crl|password|negotiation)|ssl_m(in|ax)_protocol_version"
    r"|application_name|options"
)
_IGNORED = re.compile(
    r"channel_binding|gssencmode|keepalives\w*|tcp_user_timeout|ssl(sni|compression)"
    r"|client_encoding|fallback_application_name|load_balance_hosts"
)


def async_url(text: str) -> str:
    """Return the URL with the bot's async driver. Raises ValueError, never quoting the password."""
    if text.count("@") > 1 and not text.lower().startswith("sqlite"):
        raise ValueError("it is unclear where the password ends; write each other @ as %40")
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.drivername.lower().partition("+")[0]])
    except (ArgumentError, KeyError, ValueError):
        raise ValueError(
            "expected sqlite+aiosqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    url = _sqlite(url) if url.get_backend_name() == "sqlite" else _postgres(url)
    return url.render_as_string(hide_password=False)


def for_asyncpg(url: URL) -> tuple[URL, dict[str, Any]]:
    """Split a URL into one without libpq's options, and asyncpg's arguments for those options."""
    options = {key: value for key, value in url.query.items() if _DSN_ONLY.fullmatch(key)}
    arguments: dict[str, Any] = {"dsn": f"postgresql://?{urlencode(options)}"} if options else {}
    if seconds := int(str(url.query.get("connect_timeout", 0))):
        arguments["timeout"] = seconds
    return url.difference_update_query([*options, "connect_timeout"]), arguments


def _postgres(url: URL) -> URL:
    import asyncpg  # Only now: it takes 3 MB, which a small host on SQLite can spare.

    known = {*inspect.signature(asyncpg.connect).parameters, "prepared_statement_cache_size"}
    if url.port is not None and not 0 < url.port < 2**16:
        raise ValueError("the port must be between 1 and 65535")
    query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
    query = {key: value for key, value in query.items() if not _IGNORED.fullmatch(key)}
    if not re.fullmatch("[0-9]{1,5}", str(query.get("connect_timeout", 0))):
        raise ValueError("connect_timeout must be a whole number of seconds")
    for key in query.keys() - known - {"connect_timeout"}:
        if not _DSN_ONLY.fullmatch(key):
            raise ValueError(f"the option {key[:40]!r} is not one of PostgreSQL's; leave it out")
    return url.set(query=query)


def _sqlite(url: URL) -> URL:
    """Validate an SQLite URL, since a mistyped path would silently start an empty database."""
    if url.host or url.username or url.port is not None:
        raise ValueError(f"SQLite needs three slashes before its file, as in {_EXAMPLE}")
    path = url.database or ""
    if path in ("", ":memory:"):
        raise ValueError(f"SQLite needs a file, as in {_EXAMPLE}")
    for key, value in url.query.items():
        if not re.fullmatch(
            r"timeout=[0-9]+(\.[0-9]+)?|check_same_thread=(?i:false)", f"{key}={value}"
        ):
            raise ValueError(f"SQLite's option {key[:40]!r} cannot be used so; leave it out")
    if not path.isprintable():
        raise ValueError("in double quotes a backslash is an escape; write the path with /")
    if os.path.exists(path):  # noqa: PTH110
        return url  # However odd the path looks, the database is there.
    if os.name != "nt" and re.search(r"\\|^/?[A-Za-z]:/", path):
        raise ValueError("that is a Windows path, and this is not Windows; write it with /")
    if "/~/" in path:
        raise ValueError("~ means the home folder only right after the three slashes")
    if re.search(r"\$[{\w]|%\w+%", path):
        raise ValueError("variables are not expanded in the path; write it out")
    try:
        return url.set(database=str(Path(path).expanduser())) if path[0] == "~" else url
    except RuntimeError:
        raise ValueError("there is no such home folder; write the path out") from None
