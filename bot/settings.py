"""The host's settings, from the environment or from `.env`."""

import io
import os
import re
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from bot.engine.notation import Unreadable
from bot.engine.record import Folded
from bot.store.rows import Shard
from bot.textfiles import plain, text_lines

MAX_LINES = 1000
_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}


class SettingsError(Exception):
    """Names the setting and the cause, and never the value, which may be a secret."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore", frozen=True)

    discord_token: SecretStr | None = None
    discord_rate_limit: int = Field(50, ge=1, le=100_000)
    database_url: str = Field("sqlite+aiosqlite:///data/hanamikoji.db", repr=False)
    shard_count: int = Field(1, ge=1, le=65_536)
    shard_ids: str | None = None
    metrics_port: int | None = Field(None, ge=1, le=65_535)
    metrics_host: str = "127.0.0.1"
    log_level: Annotated[Literal["debug", "info", "warning", "error"], Folded] = "info"
    log_format: Annotated[Literal["text", "json"], Folded] = "text"

    @property
    def shards(self) -> list[Shard]:
        ids = _numbers(self.shard_ids) if self.shard_ids else range(self.shard_count)
        return [Shard(number, self.shard_count) for number in ids]

    @property
    def own_rate_limit(self) -> float:
        """The limit is the token's, so a process gets the part that it has of the shards."""
        return self.discord_rate_limit * len(self.shards) / self.shard_count

    @field_validator("*", mode="before")
    @classmethod
    def _unquoted(cls, value: object) -> object:
        """Docker's --env-file passes quotes and carriage returns on as they are."""
        return value.strip().strip("\"'").strip() if isinstance(value, str) else value

    @field_validator("discord_token")
    @classmethod
    def _token(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value().removeprefix("Bot ") if token else ""
        if not re.fullmatch(r"[!-~]*", text):
            raise ValueError("a token has no spaces or accents; copy it again")
        return SecretStr(text) if text else None

    @field_validator("database_url")
    @classmethod
    def _database(cls, text: str) -> str:
        return async_url(text)

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if any(shard.id >= self.shard_count for shard in self.shards):
            raise ValueError("SHARD_IDS must be below SHARD_COUNT: shards count from 0")
        return self


def async_url(text: str) -> str:
    """A database's address with the driver that the bot uses, however it was written."""
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.drivername.lower().partition("+")[0]])
    except (ArgumentError, KeyError, ValueError):
        raise ValueError(
            "expected sqlite+aiosqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise ValueError("SQLite needs a file, as in sqlite+aiosqlite:///data/hanamikoji.db")
    if "sslmode" in url.query:
        query = {("ssl" if key == "sslmode" else key): value for key, value in url.query.items()}
        url = url.set(query=query)
    return url.render_as_string(hide_password=False)


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """The environment wins over the file."""
    in_environment = {name.lower() for name, value in os.environ.items() if value}
    saved = {name: value for name, value in _read(env_file).items() if name not in in_environment}
    try:
        return Settings(**saved)
    except ValidationError as error:
        first = error.errors()[0]
        name = f"{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise SettingsError(f"{name}{first['msg'].removeprefix('Value error, ')}.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            lines = [plain(line) for line in islice(text_lines(stream), MAX_LINES + 1)]
    except FileNotFoundError:
        return {}
    except (OSError, Unreadable) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None
    if len(lines) > MAX_LINES:
        raise SettingsError(f"{path} is longer than the limit of {MAX_LINES:,} lines.")
    saved = {}
    for number, line in enumerate(lines, 1):
        for entry in parse_stream(io.StringIO(line)):
            if entry.error or (entry.key and entry.value is None):
                raise SettingsError(f"{path}, line {number}: expected NAME=value.")
            if entry.key and entry.value and entry.key.lower() in Settings.model_fields:
                saved[entry.key.lower()] = entry.value
    return saved


def _numbers(text: str) -> list[int]:
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,5})\s*(?:[-–]\s*(\d{1,5})\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
        if not span:
            raise ValueError("SHARD_IDS: expected numbers and ranges, such as 0-3 or 0,2")
        numbers.update(span)
    return sorted(numbers)
