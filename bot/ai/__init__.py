"""The computer opponent: a view in, a move out."""
