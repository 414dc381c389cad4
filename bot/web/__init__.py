"""The web table: a second front end on the same core, in the bot's process."""
