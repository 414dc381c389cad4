"""Ratings and their recalculation, history, leaderboards, seasons and exports."""
