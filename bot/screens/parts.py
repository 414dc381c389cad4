"""The parts of a message, as plain values that can be compared."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.art.raster import Drawing
from bot.engine.pieces import Colour, Item
from bot.words import Language, current_language, say, say_as, translate, using_language

PREFIX = "hk"
Style = Literal["primary", "secondary", "success", "danger", "link"]
ICON = re.compile(r"\{([a-g])\} ")
"""In text, "{f} " is replaced by Tea's emoji if there is one, and is otherwise removed."""
DOTS = dict(zip(Colour, "🔴🔵🟢🟡🟣🟠", strict=True))
_DOT = re.compile(f"[{''.join(DOTS.values())}] ")
_ROOM_WITH_LINKS = 3500
"""Discord allows a message 4,000 characters, and emojis take more than their placeholders."""


def control(verb: str, *arguments: object) -> str:
    """Return a component's custom id. Posted ids last for ever: never change a verb's arguments."""
    return ":".join((PREFIX, verb, *map(str, arguments)))


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    id: str
    style: Style = "secondary"
    """A link button's `id` is its address."""
    icon: Item | None = None
    disabled: bool = False
    label_without_icon: str | None = None
    """The label in text mode, or if the emoji is missing, where `label` would say too little."""

    @staticmethod
    def saying(
        label: str, id_: str, style: Style = "secondary", disabled: bool = False, **fields: object
    ) -> "Button":
        """Return a button with its label translated, and filled with the `fields`."""
        return Button(say_as("button", label, **fields), id_, style, disabled=disabled)


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    value: str
    description: str | None = None
    icon: Item | None = None
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Menu:
    id: str
    placeholder: str
    options: tuple[Option, ...]
    least: int = 1
    most: int = 1


@dataclass(frozen=True, slots=True)
class EntityMenu:
    """A menu whose options Discord supplies."""

    kind: Literal["channel", "user", "role"]
    id: str
    placeholder: str
    chosen: tuple[int, ...]
    single: bool = False
    """With it, a channel must also be of a kind that a message can be posted in."""


@dataclass(frozen=True, slots=True)
class Picture:
    name: str
    drawing: Drawing
    alt: str
    words: str | Callable[[], str] = field(compare=False)
    """The text that replaces the picture when it is unwanted, forbidden or refused.

    That is seldom, so a table gives a function that writes it.
    """
    language: Language = field(default_factory=current_language, compare=False)

    @property
    def text(self) -> str:
        with using_language(self.language):
            return self.words if isinstance(self.words, str) else self.words()


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    content: bytes


Buttons = tuple[Button, ...]
Block = str | Picture | Buttons | Menu | EntityMenu | Download


@dataclass(frozen=True, slots=True)
class Screen:
    blocks: tuple[Block, ...]
    plain: bool = False
    """Whether it is an ordinary message of text and buttons: only those show in a notification."""
    notified: tuple[int, ...] = field(default=(), compare=False)
    icons: bool = True
    quiet: frozenset[int] = field(default=frozenset(), compare=False)
    """The users whose mention must not even give them an unread badge."""
    role: int | None = None
    """The only role that this message may ping."""

    @property
    def has_pictures(self) -> bool:
        return any(isinstance(block, Picture) for block in self.blocks)

    def in_words(self) -> "Screen":
        """Return a copy with text in place of pictures, and no emojis."""
        blocks = map(_in_words, self.blocks)
        return replace(self, blocks=tuple(block for block in blocks if block), icons=False)

    @property
    def has_link_buttons(self) -> bool:
        rows = (block for block in self.blocks if isinstance(block, tuple))
        return any(button.style == "link" for row in rows for button in row)

    def with_links_in_text(self) -> "Screen":
        """Return a copy with links in its text in place of link buttons, as many as fit."""
        room = _ROOM_WITH_LINKS - sum(len(b) for b in self.blocks if isinstance(b, str))
        blocks: list[Block] = []
        for block in self.blocks:
            if isinstance(block, tuple):
                links = " · ".join(f"[{b.label}](<{b.id}>)" for b in block if b.style == "link")
                room -= len(links)
                blocks += [links if room > 0 else "", tuple(b for b in block if b.style != "link")]
            else:
                blocks.append(block)
        return replace(self, blocks=tuple(block for block in blocks if block))


def _in_words(block: Block) -> Block:
    match block:
        case Picture():
            return block.text
        case str():
            return _DOT.sub("", block)
        case Menu():
            options = (replace(o, label=_DOT.sub("", o.label)) for o in block.options)
            return replace(block, options=tuple(options))
    return block


def screen(*blocks: Block | None, plain: bool = False, notify: int | None = None) -> Screen:
    """Return a screen of the blocks that are not empty, with lazy text translated."""
    kept = (translate(block) if isinstance(block, str) else block for block in blocks if block)
    return Screen(tuple(kept), plain, (notify,) if notify else ())


def lines(*parts: str | None) -> str:
    return "\n".join(translate(part) for part in parts if part)


def buttons(*candidates: Button | None) -> Buttons:
    return tuple(button for button in candidates if button)


def in_rows(many: Iterable[Button]) -> list[Buttons]:
    row = tuple(many)
    return [row[start : start + 5] for start in range(0, len(row), 5)]


def resting(about: str, reopen: str) -> Screen:
    """Return a line that says what the message was, and the button that brings it up to date."""
    words = say("I can no longer update this message. **Refresh** shows how things stand.")
    return screen(lines(words, about), (Button.saying("Refresh", reopen, "primary"),))
