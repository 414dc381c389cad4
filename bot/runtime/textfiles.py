"""Reads text and JSON as people and their editors save them."""

import io
import json
from collections.abc import Iterator
from typing import Any

from bot.engine.notation import Unreadable

MAX_RECORD = 100_000
"""Characters in one JSON document."""
_TOO_LONG = f"it is longer than the limit of {MAX_RECORD:,} characters."
# A word processor's quotes and spaces, and the mark that each of several joined files starts with.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " ", "\ufeff": ""})  # noqa: RUF001


def text_lines(stream: Any) -> Iterator[str]:
    """Yield each line once it has arrived, whatever the encoding and the line endings."""
    stream = io.BufferedReader(stream) if isinstance(stream, io.BytesIO) else stream
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
    while line := text.readline(MAX_RECORD + 1):
        if len(line) > MAX_RECORD:
            raise Unreadable(_TOO_LONG)
        # Curly quotes beside straight ones are part of a string.
        yield (
            line.lstrip("\ufeff").replace("\xa0", " ")
            if '"' in line
            else line.translate(_TYPOGRAPHY)
        )


def json_documents(stream: Any) -> Iterator[object]:
    """Yield each JSON value in a stream: one a line, or indented over many."""
    document = ""
    for line in text_lines(stream):
        if len(document := (document + line).lstrip()) > MAX_RECORD:
            raise Unreadable(_TOO_LONG)
        if line.rstrip().endswith(("}", "]")) and not _is_unfinished(document):
            yield parsed(document)
            document = ""
    if document:
        yield parsed(document)


def parsed(document: str) -> object:
    try:
        return json.loads(document, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise Unreadable("it holds a number or a nesting too large to read.") from None


def _is_unfinished(document: str) -> bool:
    try:
        json.loads(document)
    except (ValueError, RecursionError) as error:
        return getattr(error, "pos", 0) == len(document)
    return False


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        raise Unreadable("a key stands twice in one object.")
    return found
