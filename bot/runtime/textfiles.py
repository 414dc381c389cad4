"""Reads text and JSON as people and their editors really save them."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO

from bot.engine.notation import Unreadable

MAX_RECORD = 100_000
"""Characters in one JSON document."""
MAX_DEPTH = 16

_CHUNK = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')
# A word processor's quotes and spaces, and the mark that each of several joined files starts with.
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\xa0": " ", "\ufeff": ""})  # noqa: RUF001


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    """Yield each line once it has arrived, whatever the encoding and the line endings."""
    read = getattr(stream, "read1", stream.read)
    chunk, pending = read(_CHUNK), ""
    characters = codecs.getincrementaldecoder(_encoding(chunk))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while chunk:
        *lines, pending = (pending + decoder.decode(chunk)).split("\n")
        yield from map(_within_limit, lines)
        _within_limit(pending)
        chunk = read(_CHUNK)
    if pending:
        yield pending


def json_documents(stream: IO[bytes]) -> Iterator[object]:
    """Yield each JSON object in a stream: one a line, or indented over many."""
    document, depth = "", 0
    for line in text_lines(stream):
        line = line.replace("\ufeff", "")
        document = _within_limit(f"{document}{line}\n")
        for token in _TOKEN.findall(line):
            depth += (token in "[{") - (token in "]}")
            if depth > MAX_DEPTH:
                raise Unreadable(f"it is nested deeper than the limit of {MAX_DEPTH} levels.")
        if depth <= 0:
            if document.strip():
                yield parsed(document)
            document, depth = "", 0
    if document.strip():
        yield parsed(document)


def parsed(document: str) -> object:
    try:
        return json.loads(document, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if plain(document) != document:
            return parsed(plain(document))
        raise Unreadable(f"it is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise Unreadable("it holds a number or a nesting too large to read.") from None


def plain(text: str) -> str:
    return text.translate(_TYPOGRAPHY)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise Unreadable("a key stands twice in one object.")
    return found


def _within_limit(text: str) -> str:
    if len(text) > MAX_RECORD:
        raise Unreadable(f"it is longer than the limit of {MAX_RECORD:,} characters.")
    return text


def _encoding(start: bytes) -> str:
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"
