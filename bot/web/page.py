"""The page's files: its own, the project's art, and its words in each language."""

import gzip
import mimetypes
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

import orjson
from aiohttp import web

from bot.art import guide, raster
from bot.art.colours import ITEM_DYES, MARKERS
from bot.art.lettering import LATIN
from bot.art.shapes import marker
from bot.engine.pieces import Action, Item
from bot.web.wording import page_words, start_words
from bot.words import LANGUAGES, using_language

STATIC = Path(__file__).with_name("static")
BUILT = Path(__file__).with_name("built")
"""Where `make activity` puts Discord's SDK, which only the Activity needs."""
START_HASH = f"sha256-{b64encode(sha256((STATIC / 'start.js').read_bytes()).digest()).decode()}"
"""Lets the one script run that is part of the page itself."""
_BOLD = re.compile(r"(\*\*|`)(.+?)\1")
_TYPES = {".js": "text/javascript", ".ttf": "font/ttf"}
"""Windows takes these from its registry, where they can be wrong."""


class File(NamedTuple):
    content: bytes
    compressed: bytes
    kind: str
    tag: str


def respond(request: web.Request, address: str, name: str) -> web.Response:
    if (file := files(address).get(name)) is None:
        raise web.HTTPNotFound
    headers = {
        "ETag": file.tag,
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding, Accept-Language",
    }
    if request.headers.get("If-None-Match") == file.tag:
        return web.Response(status=304, headers=headers)
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return web.Response(body=file.content, content_type=file.kind, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return web.Response(body=file.compressed, content_type=file.kind, headers=headers)


@cache
def files(address: str) -> dict[str, File]:
    """`address` is the table's own, which a link's preview needs in full."""
    contents = {path.name: path.read_bytes() for path in (*STATIC.iterdir(), *BUILT.glob("*.js"))}
    pages = {name: Template(contents.pop(f"{name}.html").decode()) for name in ("index", "front")}
    parts = {"art": _art(), "start": contents.pop("start.js").decode(), "address": escape(address)}
    contents["preview.png"] = raster.png(guide.street())
    contents["colours.css"] = _colours().encode()
    contents["latin.ttf"] = Path(LATIN.path).read_bytes()
    contents["icon.png"] = raster.png(guide.emoji(Item.BLOSSOM))
    for code, language in LANGUAGES.items():
        with using_language(language):
            contents[f"{code}.json"] = orjson.dumps(page_words())
            words = {
                name: _BOLD.sub(r"<b>\2</b>", escape(text)) for name, text in start_words().items()
            }
        for name, page in pages.items():
            filled = page.substitute(parts, language=code.replace("_", "-"), **words)
            contents[f"{name}.{code}.html"] = filled.encode()
    return {name: _file(name, content) for name, content in contents.items()}


def _file(name: str, content: bytes) -> File:
    kind = _TYPES.get(Path(name).suffix) or mimetypes.guess_type(name)[0] or "text/plain"
    return File(content, gzip.compress(content), kind, f'"{sha256(content).hexdigest()[:16]}"')


def _art() -> str:
    markers = (f'<g id="action-{a.value}">{marker(a, "currentColor")}</g>' for a in Action)
    return f"{raster.symbols()}<defs>{''.join(markers)}</defs>"


def _colours() -> str:
    items = (
        f".item-{item.letter} {{ --deep: {deep}; --bright: {bright}; --pale: {pale} }}"
        for item, (deep, bright, pale) in zip(Item, ITEM_DYES, strict=True)
    )
    players = (f".{colour.value} {{ --player: {value} }}" for colour, value in MARKERS.items())
    return "\n".join((*items, *players))
