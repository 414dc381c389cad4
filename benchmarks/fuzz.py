"""Coverage-guided fuzzing of our own parsers. It needs atheris: see docs/architecture.md."""

import io
import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bot", "cogs", "dotenv"]):
    from bot.engine.moves import IllegalMove
    from bot.engine.notation import Unreadable, read_seen_move, write_move
    from bot.engine.position import read_view, write_view
    from bot.engine.record import read_record, write_record
    from bot.model.refusals import Refusal
    from bot.runtime.settings import SettingsError, load_settings
    from bot.runtime.textfiles import json_documents, parsed
    from bot.screens.spelling import pile
    from bot.store.database import Database
    from cogs.options import match_number
    from cogs.typed_moves import card

_ROOT = Path(__file__).parents[1]
_FOLDER = Path(tempfile.mkdtemp(prefix="hanamikoji-fuzz-"))


def _notation(data: bytes) -> None:
    move = read_seen_move(data.decode(errors="replace"))
    assert read_seen_move(write_move(move)) == move


def _records(data: bytes) -> None:
    for document in json_documents(io.BytesIO(data)):
        game = read_record(document)
        assert read_record(write_record(game)) == game


def _views(data: bytes) -> None:
    view = read_view(parsed(data.decode(errors="replace")))
    assert read_view(json.loads(json.dumps(write_view(view)))) == view


def _typed(data: bytes) -> None:
    for parse in (card, pile, match_number):
        with suppress(Refusal):
            parse(data.decode(errors="replace"))


def _env(data: bytes) -> None:
    (file := _FOLDER / ".env").write_bytes(data)
    Database(load_settings(file).database_url)


_VIEW = (_ROOT / "docs" / "records.md").read_text().split("```json\n")[3].partition("```")[0]
_TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "notation": (_notation, ["secret ?", "trade-off df", "competition c?/e?", "pile 1", "take g"]),
    "records": (_records, (_ROOT / "tests/data/format-0001.jsonl").read_text().splitlines()),
    "views": (_views, [_VIEW]),
    "typed": (_typed, ["Tea", "take the first pile", "match #1,234 · Won"]),
    "env": (
        _env,
        [
            (_ROOT / ".env.example").read_text().replace("# ", "", 9),
            "DATABASE_URL=postgresql://a:b@c@h:5/d?sslmode=require&connect_timeout=5&host=/run",
            "DATABASE_URL='sqlite:///~/h.db?timeout=5'\nSHARD_COUNT=4\nSHARD_IDS=0-1,3",
        ],
    ),
}


def main(name: str, *flags: str) -> None:
    """A parser may refuse its input with its own error. Anything else is a crash."""
    target, samples = _TARGETS[name]
    (corpus := _FOLDER / "corpus").mkdir()
    for number, sample in enumerate(samples):
        (corpus / str(number)).write_text(sample)

    def tried(data: bytes) -> None:
        with suppress(Unreadable, IllegalMove, SettingsError):
            target(data)

    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={_FOLDER}/", *flags], tried)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
