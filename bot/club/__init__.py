"""The club message: a way into the game with no commands."""
