"""A stand-in for Discord on loopback, players who click, and the real bot in its own process."""
