"""Lists what players and hosts type or click, and finds what a listing has that is broken.

At a release, write a new listing and leave the earlier ones as they are:

    python -m tests.compat.interface > tests/data/interface-COMMIT.txt

A line is a slash command, a control's verb, a setting or a command of the program, and then each
of its inputs after a bar. `?` marks an optional input, a number is its position, and the words
after the colon are its type, its choices and, for a setting, its default:

    /find | where?: string server anywhere
    hk:hand | 1.match_id: int
"""

import asyncio
import inspect
from enum import EnumType

import click

import cogs
from bot.cli import main
from bot.client import create_bot
from bot.runtime.settings import Settings
from bot.screens.parts import PREFIX


def _handlers(cog):
    members = inspect.getmembers_static(cog, inspect.isfunction)
    return [(name, getattr(cog, name)) for name, _ in members]


def broken(released, current):
    """Returns a sentence for each use that the first listing allows and the second does not."""
    problems, now = [], _read(current)
    for name, inputs in _read(released).items():
        if name not in now:
            problems.append(f"{name} is gone")
            continue
        for key, (_, words) in inputs.items():
            if key not in now[name]:
                problems.append(f"{name} has lost {key}")
            elif lost := words - now[name][key][1]:
                problems.append(f"{name} {key} has lost {' '.join(sorted(lost))}")
        for key, (required, _) in now[name].items():
            if required and not (key in inputs and inputs[key][0]):
                problems.append(f"{name} now requires {key}")
    return problems


def _read(listing):
    found = {}
    for line in listing.splitlines():
        name, *inputs = line.split(" | ")
        found[name] = {
            key.removesuffix("?"): (not key.endswith("?"), set(words.split()))
            for key, _, words in (one.partition(":") for one in inputs)
        }
    return found


async def listing():
    bot = create_bot(Settings.model_construct())
    try:
        await cogs.install(bot, bot.services)
        lines = [*_slash_commands(bot), *_verbs(bot), *_settings(), *_program(main, "hanamikoji")]
    finally:
        await bot.services.close()
    return "\n".join(sorted(" | ".join(line) for line in lines))


def _input(name, required, words):
    return " ".join([f"{name}{'' if required else '?'}:", *map(str, words)])


def _slash_commands(bot):
    for command in bot.tree.walk_commands():
        if not hasattr(command, "commands"):
            inputs = [
                _input(p.display_name, p.required, _option_words(p)) for p in command.parameters
            ]
            yield f"/{command.qualified_name}", *inputs


def _option_words(option):
    """An option with no choices says `any`, so that giving it some counts as a loss."""
    return [option.type.name, *([choice.value for choice in option.choices] or ["any"])]


def _is_written_as(kind, annotation):
    """An enum's members are written as what they derive from."""
    return isinstance(kind(), annotation) or (
        isinstance(annotation, EnumType) and issubclass(annotation, kind)
    )


def _verbs(bot):
    for cog in bot.cogs.values():
        for _, handler in _handlers(cog):
            for route in getattr(handler, "routes", ()):
                _, *parameters = inspect.signature(handler).parameters.values()
                inputs = [
                    _input(
                        f"{position}.{p.name}",
                        p.default is p.empty,
                        [
                            kind.__name__
                            for kind in (int, str)
                            if _is_written_as(kind, p.annotation)
                        ],
                    )
                    for position, p in enumerate(parameters, 1)
                ]
                yield f"{PREFIX}:{route.verb}", *inputs


def _settings():
    """They share a line, so that a new one without a default counts as a new required input."""
    inputs = []
    for name, schema in Settings.model_json_schema()["properties"].items():
        words = [one["type"] for one in schema.get("anyOf", [schema])] + schema.get("enum", [])
        default = [f"default={schema['default']}"] if "default" in schema else []
        inputs.append(_input(name.upper(), not default, words + default))
    yield "settings", *inputs


def _program(command, name):
    inputs, position = [], 0
    for p in command.params:
        words = [p.type.name.replace(" ", "-"), *getattr(p.type, "choices", ())]
        words += [f"env={p.envvar}"] if p.envvar else []
        if isinstance(p, click.Argument):
            position += 1
            inputs.append(_input(position, p.required, words))
        else:
            inputs += [_input(flag, p.required, words) for flag in p.opts + p.secondary_opts]
    yield name, *inputs
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _program(subcommand, f"{name} {word}")


if __name__ == "__main__":
    print(asyncio.run(listing()))
