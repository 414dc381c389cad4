"""Keeps released names working after a move or a rename, each with a `DeprecationWarning`.

`old_names.toml` lists them. An import hook serves them, so that today's modules need no trace
of them.
"""

import sys
import tomllib
import warnings
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_TABLE = tomllib.loads(Path(__file__).with_name("old_names.toml").read_text("utf-8"))
_WITH_OLD_NAMES = {path.partition(":")[0] for path in _TABLE["names"] | _TABLE["members"]}


def install() -> None:
    sys.meta_path.insert(0, _Finder)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if name in _TABLE["modules"]:
            return ModuleSpec(name, _MovedModule(name, ""))
        spec = PathFinder.find_spec(name, path) if name in _WITH_OLD_NAMES else None
        if spec and spec.origin:
            spec.loader = _ModuleWithOldNames(name, spec.origin)
        return spec


class _MovedModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        _warn(self.name, _TABLE["modules"][self.name])
        sys.modules[self.name] = import_module(_TABLE["modules"][self.name])


class _ModuleWithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, self.name)
        for path, members in _TABLE["members"].items():
            home, _, class_name = path.partition(":")
            for old, new in members.items() if home == self.name else ():
                setattr(getattr(module, class_name), old, _OldMember(f"{class_name}.{old}", new))


def _old_name(module: str, name: str) -> Any:
    new = _TABLE["names"].get(module, {}).get(name)
    if new is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    _warn(name, new)
    return resolve_name(new if ":" in new else f"{module}:{new}")


class _OldMember:
    """A released method or attribute. `old_names.toml` explains the forms that `new` takes."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def __get__(self, instance: object, owner: type) -> Any:
        if not self._old.endswith("__"):
            _warn(self._old, self._new)
        target, _, holder = self._new.partition(" on ")
        if ":" not in target:
            return (
                getattr(owner, target, self) if instance is None else attrgetter(target)(instance)
            )
        found = resolve_name(target)
        return (_called_on(holder, found) if holder else found).__get__(instance, owner)


def _called_on(holder: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def forward(self: object, *args: Any, **kwargs: Any) -> Any:
        return method(attrgetter(holder)(self), *args, **kwargs)

    return forward


def _warn(old: str, new: str) -> None:
    instead = "" if new.startswith(__name__) else f" Use {new}."
    warnings.warn(f"{old} is deprecated.{instead}", DeprecationWarning, stacklevel=3)
