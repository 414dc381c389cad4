"""Lists the public names of `bot` and `cogs`, and finds those of a listing that are broken.

At a release, write a new listing and leave the earlier ones as they are:

    python -m tests.compat.names > tests/data/names-COMMIT.txt

A listing has these kinds of line:

    [bot.store.rows]            The lines below are about this module,
    [bot.store.rows:Match]      or about this class.
    play(self, move, ply=...)   A function, method or constructor. `async` may come before it.
    LIVE = 'live'               An enum's member and its value.
    extends builtins:Exception  A base class.
    id status winner            Constants, fields, properties and other attributes.

The constructor of a dataclass or a NamedTuple gives its fields in order.
"""

import ast
import inspect
import re
import textwrap
import warnings
from contextlib import suppress
from enum import Enum
from functools import cache
from inspect import Parameter, Signature
from pkgutil import resolve_name

from pydantic_settings import BaseSettings

from tests.support.samples import ROOT

PACKAGES = ("bot", "cogs")
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def broken(listing):
    """Returns a sentence for each promise of the listing that the code no longer keeps."""
    problems = []
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        for path, lines in re.findall(r"^\[(.+)]$([^[]*)", listing, re.M):
            try:
                owner = resolve_name(path)
            except (ImportError, AttributeError) as error:
                problems.append(f"{path} does not import: {error}")
                continue
            for line in filter(None, lines.split("\n")):
                for entry in [line] if re.search(r"[(=:]", line) else line.split():
                    if problem := _problem(owner, entry):
                        problems.append(f"{path} {entry}: {problem}")
    return problems


def _problem(owner, entry):
    try:
        if entry.startswith("extends "):
            return None if issubclass(owner, resolve_name(entry.split()[1])) else "no longer does"
        awaited, name, rest = re.fullmatch(r"(async )?(\w+)(.*)", entry).groups()
        found = _member(owner, name)
    except (ImportError, AttributeError):
        return "is gone"
    if rest.startswith(" = "):
        value = repr(getattr(found, "value", found))
        return None if value == rest.removeprefix(" = ") else f"is now {value}"
    if not rest:
        return "is now a function" if inspect.isfunction(found) else None
    if not callable(found):
        return "cannot be called"
    if bool(awaited) != _is_async(found):
        return "is no longer async" if awaited else "is now async"
    then, now = inspect.signature(eval(f"lambda {rest[1:-1]}: None")), _signature(found)
    return None if _accepts_every_call(then, now) else f"now takes {_written(now)}"


def _member(owner, name):
    """Looks on the class and then on a blank instance, which is where `__getattr__` is asked."""
    if hasattr(owner, name) or not inspect.isclass(owner):
        return getattr(owner, name)
    attributes = [
        attribute
        for base in owner.__mro__
        if base.__module__.partition(".")[0] == owner.__module__.partition(".")[0]
        for attribute in _instance_attributes(base)
    ]
    if name in attributes:
        return None
    try:
        is_tuple = issubclass(owner, tuple)
        blank = owner._make([None] * len(owner._fields)) if is_tuple else object.__new__(owner)
    except TypeError:
        raise AttributeError(name) from None
    for attribute in attributes:
        with suppress(AttributeError):
            object.__setattr__(blank, attribute, None)
    found = getattr(blank, name)
    return getattr(found, "__func__", found)


def _accepts_every_call(then, now):
    """Tries the fullest and the barest calls, by position and by keyword.

    Each argument is its parameter's name, which shows whether it still lands there.
    """
    named = [p for p in then.parameters.values() if p.kind not in VARIADIC]
    kinds = {p.kind for p in then.parameters.values()}
    if not kinds & set(VARIADIC) <= {p.kind for p in now.parameters.values()}:
        return False
    nameless = {p.name for p in named if p.kind is p.POSITIONAL_ONLY}
    for given in (named, [p for p in named if p.default is p.empty]):
        for by_position in (POSITIONAL, POSITIONAL[:1]):
            args = [p.name for p in given if p.kind in by_position]
            if Parameter.VAR_POSITIONAL in kinds and (given, by_position) == (named, POSITIONAL):
                args.append("*")
            try:
                bound = now.bind(*args, **{p.name: p.name for p in given if p.name not in args})
            except TypeError:
                return False
            for name, value in bound.arguments.items():
                if isinstance(value, str) and value not in {name, *nameless}:
                    return False
    return True


def _is_async(function):
    return any(map(inspect.iscoroutinefunction, (function, inspect.unwrap(function))))


def _signature(function):
    """Reads a class's `__init__` itself, since a base's `__new__` may accept anything."""
    if inspect.isclass(function) and _is_ours(function.__init__):
        return Signature(list(inspect.signature(function.__init__).parameters.values())[1:])
    return inspect.signature(function)


def _written(signature):
    bare = [
        Parameter(p.name, p.kind, default=p.empty if p.default is p.empty else ...)
        for p in signature.parameters.values()
    ]
    return str(Signature(bare)).replace("=Ellipsis", "=...")


def _is_ours(thing):
    return str(getattr(thing, "__module__", "")).partition(".")[0] in PACKAGES


@cache
def _tree(module):
    return ast.parse(inspect.getsource(module))


def _class_body(cls):
    nodes = ast.walk(_tree(inspect.getmodule(cls)))
    return next(
        (n.body for n in nodes if isinstance(n, ast.ClassDef) and n.name == cls.__name__), []
    )


@cache
def _instance_attributes(cls):
    """Returns the annotated fields, and whatever a method assigns to `self`."""
    assigned = [
        node.attr
        for statement in _class_body(cls)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value) == "self"
    ]
    return [*inspect.get_annotations(cls), *assigned]


def _defined(body):
    """Yields the names that the statements define, or import as `x as x`."""
    for node in body:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.Assign():
                for part in (part for target in node.targets for part in ast.walk(target)):
                    if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                        yield part.id
            case ast.AnnAssign(target=ast.Name(id=name)):
                yield name
            case ast.Import() | ast.ImportFrom():
                yield from (alias.name for alias in node.names if alias.asname == alias.name)
            case ast.If() if "__main__" not in ast.unparse(node.test):
                yield from _defined(node.body + node.orelse)


def _has_signature(thing):
    """A constructor that comes from a library changes with that library, so it is left out."""
    if not inspect.isclass(thing):
        return callable(thing) and inspect.isroutine(inspect.unwrap(thing))
    fields = ("_fields", "__dataclass_fields__", "__pydantic_fields__")
    has_fields = any(hasattr(thing, name) for name in fields)
    return _is_ours(thing.__init__) or (has_fields and not issubclass(thing, BaseSettings))


def section(path):
    """Yields the lines for a module or a class, and then for the classes that it defines."""
    owner = resolve_name(path)
    yield f"[{path}]"
    if inspect.isclass(owner):
        names = [*_defined(_class_body(owner)), *_instance_attributes(owner)]
        for base in owner.__bases__:
            if base.__name__[0] != "_" and (_is_ours(base) or issubclass(base, Exception | Enum)):
                yield f"extends {base.__module__}:{base.__name__}"
    else:
        names = [*_defined(_tree(owner).body), *getattr(owner, "__all__", ())]
        names = [name for name in names if hasattr(owner, name)]
    plain, classes = [], []
    for name in dict.fromkeys(names):
        if re.fullmatch(r"_(?!_).*|__(all|init|post_init|slots|getattr)__", name):
            continue
        thing = getattr(owner, name, None)
        if isinstance(thing, Enum) and type(thing) is owner:
            yield f"{name} = {thing.value!r}"
        elif _has_signature(thing):
            yield f"{'async ' * _is_async(thing)}{name}{_written(_signature(thing))}"
        else:
            plain.append(name)
        if inspect.isclass(thing) and (thing.__module__, thing.__name__) == (path, name):
            classes.append(f"{path}:{name}")
    yield from textwrap.wrap(" ".join(plain), 100)
    for path in classes:
        yield from section(path)


if __name__ == "__main__":
    for package in PACKAGES:
        for file in sorted((ROOT / package).rglob("*.py")):
            parts = file.relative_to(ROOT).with_suffix("").parts
            if "migrations" not in parts:  # Only Alembic can load those.
                print(*section(".".join(parts).removesuffix(".__init__")), "", sep="\n")
