"""Whatever a control's id and values are, the answer is no error of ours."""

import os
from random import Random

from cogs.base import Router

CLICKS_A_VERB = int(os.environ.get("FUZZ_CLICKS", 4))
NUMBERS = ["1", "2", "2", "2", "0", "-1", "9", str(2**63 - 1), str(-(2**63) + 1), "9" * 25]
WORDS = ["", "x", "any", "finished", "running", "rules", "colour", "channels", "here", "before"]
WORDS += [
    "secret f",
    "pile 1",
    "take ß",
    "f0",
    "g1",
    "7",
    "day1",
    "own1-0",
    "veiled.t.........",
    "hand",
]
VALUES = [None, [], ["x"], [""], ["1"], ["9" * 19], ["gift abc"], ["a0"] * 5, ["take a"], ["ß"]]
VALUES += [["competition ab/de"], ["competition ??/??"]]
SLOW = {"review", "hint", "test-channel"}


async def test_no_id_makes_a_handler_fail(club):
    """An error in the log fails it."""
    await club.quick_win(club.admin, club.second)
    await club.under_way(first=club.admin)
    rng, handlers = Random(1), club.env.bot.get_cog(Router.__name__)._handlers
    ending = ("resign-yes", "strike", "erase-yes")
    for verb in sorted(handlers.keys() - SLOW, key=lambda verb: (verb in ending, verb)):
        _, *parameters = handlers[verb][2].parameters.values()
        for _ in range(CLICKS_A_VERB):
            fitting = [(p.annotation is str) == (rng.random() < 0.9) for p in parameters]
            parts = [rng.choice(WORDS if word else NUMBERS) for word in fitting]
            control = ":".join(["hk", verb, *parts[: rng.choice([9, 9, 9, -1])]])
            message = rng.choice([club.board, club.admin.messages[-1]])
            click = club.admin.send_click(message, control, rng.choice(VALUES))
            await club.env.settle()
            assert click.acknowledged, control


async def test_a_picked_id_too_large_to_store_is_passed_over(club):
    preferences = await club.first.slash("preferences")
    await club.first.press(preferences, "hk:block:0", ["9" * 19, str(club.second.id)])
    assert (await club.services.core.directory.player(club.first.id)).blocked == (club.second.id,)
