"""Render Discord's Markdown, mentions, timestamps and emojis as HTML."""

import re
import unicodedata
from collections.abc import Mapping
from html import escape

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
_SPECIAL = re.compile(r"&lt;(@&amp;|@|#|t:|:\w+:)(\d+)(?::(\w))?&gt;")
_LINK = re.compile(r"\[(#\d+)\]\(<https://[^>]+>\)")
_MESSAGE_LINK = re.compile(r"https://discord\.com/channels/\d+/(\d+)/\d+")
_CIRCLE = re.compile("[🔴🔵🟠-🟣]")
_LINE_KINDS = {"### ": "heading", "-# ": "small", "": "line"}


def html(text: str, names: Mapping[int, str]) -> str:
    """Return a message's text as HTML. `names` has the users, roles and channels by id."""

    def special(found: re.Match[str]) -> str:
        kind, number = found[1], int(found[2])
        if kind == "t:":
            return f'<time data-at="{number}" data-style="{found[3]}"></time>'
        if kind[0] in "@#":
            return f'<span class="mention">{kind[0]}{escape(names.get(number, "unknown"))}</span>'
        return f'<img class="emoji" alt="" src="/emoji/{kind.strip(":")}">'

    rendered = []
    for line in text.split("\n"):
        prefix = next(prefix for prefix in _LINE_KINDS if line.startswith(prefix))
        line = _LINK.sub(r"**\1**", line)  # The demo has no page to link to.
        line = _MESSAGE_LINK.sub(r"<#\1>", line)  # Discord shows its channel's name.
        inner = _SPECIAL.sub(special, _MARKDOWN.renderInline(line.removeprefix(prefix)))
        rendered.append(f'<div class="{_LINE_KINDS[prefix]}">{inner}</div>')
    return _CIRCLE.sub(_circle, "".join(rendered))


def _circle(found: re.Match[str]) -> str:
    """Return a coloured circle emoji as a styled span, since a browser may have no font for it."""
    _large, colour, _shape = unicodedata.name(found[0]).lower().split()
    return f'<span class="circle {colour}" role="img" aria-label="{colour}"></span>'
