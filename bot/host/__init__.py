"""What the bot's operator runs: start-up, logs, monitoring, checks, and erasing a player."""
