"""Tournaments: pure rules for pairing, standings and rulings, their director, and CSV exports."""
