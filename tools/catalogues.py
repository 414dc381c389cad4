"""`make words`: gathers every message, and brings each catalogue up to date with them."""

import ast
import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

import cogs
from bot.client import create_bot
from bot.delivery import registration
from bot.engine.pieces import Action, Colour, Item
from bot.model import refusals
from bot.model.match import Status
from bot.runtime.settings import Settings
from bot.words import CATALOGUES, ENGLISH, LANGUAGES, LazyText

_ROOT = Path(__file__).parents[1]
TEMPLATE = CATALOGUES / "hanamikoji.pot"
_MAKER = "model-translated"


def messages_in(file: Path) -> Iterator[tuple[str | None, str | tuple[str, str]]]:
    """Each context and message. Babel's own reader loses calls inside calls and f-strings."""
    if file.samefile(refusals.__file__):
        kinds = refusals.CoreRefusal.__subclasses__()
        yield from ((None, str(kind.text)) for kind in kinds if "text" in vars(kind))
    calls = (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        given = [part.value if isinstance(part, ast.Constant) else None for part in call.args]
        match ast.unparse(call.func), given:
            case "say" | "lazy_text" | "Refusal.saying", [str(message)]:
                yield None, message
            case "Button.saying", [str(label), *_]:
                yield "button", label
            case "say_as" | "lazy_text_as", [str(context), str(message)]:
                yield context, message
            case "say_n", [str(one), str(many), _]:
                yield None, (one, many)


async def gathered() -> Catalog:
    found = _empty(None)
    for file in sorted(f for folder in ("bot", "cogs") for f in (_ROOT / folder).rglob("*.py")):
        place = [(file.relative_to(_ROOT).as_posix(), 0)]
        for context, message in messages_in(file):
            found.add(message, locations=place, context=context)
    for label in (named.label for named in (*Item, *Action, *Colour, *Status)):
        assert isinstance(label, LazyText)
        found.add(label.message, context=label.context)
    bot = create_bot(Settings.model_construct())
    await cogs.install(bot, bot.services)
    for command in bot.tree.get_commands():
        for context, message in registration.messages(command.to_dict(bot.tree)):
            found.add(message, context=context, auto_comments=[f"/{command.name}"])
    await bot.close()
    return found


def read(code: str) -> Catalog:
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return read_po(file)


def _empty(code: str | None) -> Catalog:
    return Catalog(
        code,
        header_comment="# The bot's messages. docs/languages.md has the glossary and the limits.",
        project="hanamikoji",
        version="1",
        msgid_bugs_address="the project's issues",
        last_translator=_MAKER,
        language_team=_MAKER,
        revision_date=datetime.now(UTC),
        fuzzy=False,
    )


def _write(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    template = asyncio.run(gathered())
    _write(template, TEMPLATE)
    for code in LANGUAGES.keys() - {ENGLISH.code}:
        path = CATALOGUES / f"{code}.po"
        catalogue = read(code) if path.exists() else _empty(code)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        _write(catalogue, path)
        for message in catalogue:
            if message.id and not all(message.string or [""]):
                print(f"{code} lacks {message.id!r}")


if __name__ == "__main__":
    main()
