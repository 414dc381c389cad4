"""The commands are registered once, however Discord stores their translations."""

import pytest
from simcord.http import router


def without_english(value):
    """Returns a copy that lacks every translation that equals its English."""
    if isinstance(value, list):
        return [without_english(item) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {key: without_english(item) for key, item in value.items()}
    for key in ("name", "description"):
        if given := value.get(f"{key}_localizations"):
            kept = {locale: words for locale, words in given.items() if words != value[key]}
            copy[f"{key}_localizations"] = kept or None
    return copy


@pytest.fixture(params=["kept", "dropped"])
def english_translations(request, requests, monkeypatch):
    dispatch = router.dispatch

    def dropping(backend, method, path, **rest):
        answer = dispatch(backend, method, path, **rest)
        return without_english(answer) if path.endswith("/commands") else answer

    if request.param == "dropped":
        monkeypatch.setattr(router, "dispatch", dropping)


async def syncs_in_a_restart(club, requests):
    requests.clear()
    await club.restart()
    return sum(request.method == "PUT" for request in requests)


async def test_commands_are_registered_again_only_if_they_read_otherwise(
    english_translations, club, requests
):
    stored = club.env.backend.commands[None]
    assert without_english(list(stored.values())) != list(stored.values())
    assert await syncs_in_a_restart(club, requests) == 0

    stored["challenge", 1]["name_localizations"]["ja"] = "challenge"
    assert await syncs_in_a_restart(club, requests) == 1
    assert await syncs_in_a_restart(club, requests) == 0
