"""/find: who waits for an opponent, and who is paired with whom."""
