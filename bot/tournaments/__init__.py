"""Pairing and standings, which are pure, and the director who runs a tournament by them."""
