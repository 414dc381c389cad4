"""The host's settings, from the environment or from `.env`."""

import io
import os
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from yarl import URL

from bot.engine.notation import Unreadable
from bot.engine.record import Folded
from bot.model.match import Shard
from bot.runtime.database_url import async_url
from bot.runtime.textfiles import text_lines

MAX_LINES = 1000
_LOOKS_LIKE_A_DATABASE = re.compile(r"^\W*(sqlite|postgres)\S*:/|\.(db|sqlite3?)\W*$", re.I)
_FOR_OTHER_COMMANDS = {"postgres_url", "postgres_password", "test_postgres_url"}


class SettingsError(Exception):
    """An invalid setting. The message gives its name and the cause, never a value or secret."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore", frozen=True)

    discord_token: SecretStr | None = None
    discord_rate_limit: int = Field(50, ge=1, le=100_000)
    database_url: str = Field("sqlite+aiosqlite:///data/hanamikoji.db", repr=False)
    backup_days: int = Field(30, ge=0, le=36_500)
    shard_count: int = Field(1, ge=1, le=65_536)
    shard_ids: str | None = None
    answer_mentions: bool = True
    public_url: str | None = None
    web_host: str = "127.0.0.1"
    web_port: int = Field(8000, ge=1, le=65_535)
    discord_client_secret: SecretStr | None = None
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
        """This process's part of the token's rate limit, in proportion to its shards."""
        return self.discord_rate_limit * len(self.shards) / self.shard_count

    @field_validator("*", mode="before")
    @classmethod
    def _unquoted(cls, value: object) -> object:
        """Strip the quotes and carriage returns that Docker's --env-file leaves in values."""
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

    @field_validator("public_url")
    @classmethod
    def _public_url(cls, text: str | None) -> str | None:
        """Return the address as a browser gives it in `Origin`."""
        if not text:
            return None
        url = URL(text)
        local = url.scheme == "http" and url.host in ("localhost", "127.0.0.1", "::1")
        if not url.host or not (url.scheme == "https" or local):
            raise ValueError("expected https://, or http:// for localhost: links carry keys")
        if url.path_qs.strip("/") or url.fragment or url.user:
            raise ValueError("expected an address with no path, such as https://table.example.com")
        return str(url.origin())

    @property
    def offers_activity(self) -> bool:
        return bool(self.public_url and self.discord_client_secret and self.discord_token)

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if any(shard.id >= self.shard_count for shard in self.shards):
            raise ValueError("SHARD_IDS must be below SHARD_COUNT: shards count from 0")
        return self


def load_settings(env_file: Path = Path(".env")) -> Settings:
    """Load the settings, the environment overriding the file. Raises `SettingsError`."""
    environment = {name.lower(): value for name, value in os.environ.items() if value}
    in_file = _read(env_file)
    given = Settings.model_fields.keys() & {*environment, *in_file}
    _refuse_misspelt(in_file, given, ours=True)
    _refuse_misspelt(environment, given, ours=False)
    try:
        return Settings(**{name: in_file[name] for name in given - environment.keys()})
    except ValidationError as error:
        first = error.errors()[0]
        name = f"{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise SettingsError(f"{name}{first['msg'].removeprefix('Value error, ')}.") from None


def _refuse_misspelt(values: Mapping[str, str], given: Collection[str], ours: bool) -> None:
    """Raise `SettingsError` for a name that looks like a misspelt setting.

    An ignored DATABASE_URL would start a new, empty database. Other programs share the environment,
    so a name there is refused only if it is both similar and set to a database URL.
    """
    unset = [name for name in Settings.model_fields if name not in given]
    for name in sorted(values.keys() - Settings.model_fields.keys() - _FOR_OTHER_COMMANDS):
        near = get_close_matches(name, unset, 1, 0.89)
        address = "database_url" in unset and _LOOKS_LIKE_A_DATABASE.search(values[name])
        if (near or address) if ours else (near and address):
            meant = "database_url" if address else near[0]
            raise SettingsError(f"{name.upper()} is not a setting. Did you mean {meant.upper()}?")


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            lines = list(islice(text_lines(stream), MAX_LINES + 1))
    except FileNotFoundError:
        return {}
    except (OSError, Unreadable) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None
    if len(lines) > MAX_LINES:
        raise SettingsError(f"{path} is longer than the limit of {MAX_LINES:,} lines.")
    entries = list(parse_stream(io.StringIO("".join(lines))))
    for entry in entries:
        if entry.error or (entry.key and entry.value is None):
            blank = entry.original.string.removesuffix(entry.original.string.lstrip()).count("\n")
            raise SettingsError(f"{path}, line {entry.original.line + blank}: expected NAME=value.")
    return {entry.key.lower(): entry.value for entry in entries if entry.key and entry.value}


def _numbers(text: str) -> list[int]:
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,5})\s*(?:[-–]\s*(\d{1,5})\s*)?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else None
        if not span:
            raise ValueError("SHARD_IDS: expected numbers and ranges, such as 0-3 or 0,2")
        numbers.update(span)
    return sorted(numbers)
