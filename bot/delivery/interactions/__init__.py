"""Answer commands and clicks in time, use their tokens, and register the slash commands."""
