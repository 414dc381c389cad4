"""The screen that replaces a private message just before the bot can no longer edit it."""

from bot.screens.parts import Button, Screen, lines, screen
from bot.words import say, say_as


def resting(about: str, reopen: str) -> Screen:
    """Return a line that says what the message was, and the button that brings it up to date."""
    words = say("I can no longer update this message. **Refresh** shows how things stand.")
    return screen(lines(words, about), (Button(say_as("button", "Refresh"), reopen, "primary"),))
