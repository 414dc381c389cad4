"""Writes the type of the page's requests from their models: `python -m tools.page_types`."""

import json
from typing import Any, get_args

from bot.web.frames import Frame
from bot.web.page import STATIC

FILE = STATIC / "requests.js"


def _type(schema: dict[str, Any]) -> str:
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return " | ".join(map(json.dumps, values))
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "items" in schema:
        return f"{_type(schema['items'])}[]"
    return str(schema["type"]).replace("integer", "number")


def source() -> str:
    frames = []
    for schema in (model.model_json_schema() for model in get_args(Frame)):
        fields = (
            f"{name}{'' if name in schema['required'] else '?'}: {_type(field)}"
            for name, field in schema["properties"].items()
        )
        frames.append(f"{{{', '.join(fields)}}}")
    union = "\n *   | ".join(frames)
    heading = "// The frames that the page may send. `python -m tools.page_types` writes this file."
    return f"{heading}\n\n/**\n * @typedef {{{union}}} Request\n */\nexport {{}};\n"


if __name__ == "__main__":
    FILE.write_text(source())
