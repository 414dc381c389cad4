"""Every refusal of the core has words on Discord, and they are complete."""

import ast
from dataclasses import fields

import pytest

from bot.engine.pieces import Item
from bot.model.match import Status
from bot.model.refusals import CoreRefusal
from bot.words import LANGUAGES, translate, using_language
from tests.support.samples import ROOT

FACTS = {"status": Status.EXPIRED, "card": Item(0), "place": "hand", "about": "hint"}


@pytest.mark.parametrize("kind", CoreRefusal.__subclasses__())
def test_a_refusal_has_words_with_every_fact_filled_in(kind):
    refusal = kind(*(FACTS.get(field.name, 7) for field in fields(kind)))
    versions = set()
    for language in LANGUAGES.values():
        with using_language(language):
            versions.add(translate(refusal.words))
    assert len(versions) == len(LANGUAGES) and not any("{" in words for words in versions)


def test_the_core_raises_no_refusal_without_a_type():
    front_end = ("screens", "posts", "delivery", "web", "demo", "spelling", "refusals")
    for file in (ROOT / "bot").rglob("*.py"):
        if not any(word in str(file.relative_to(ROOT)) for word in front_end):
            calls = (n for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, ast.Call))
            called = {ast.unparse(call.func).rpartition(".")[2] for call in calls}
            assert not called & {"Refusal", "saying", "CoreRefusal", "PromiseBroken"}, file
