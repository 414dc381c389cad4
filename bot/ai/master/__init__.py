"""The strongest level: a mixed strategy learned in self-play, and a search on top of it."""
