"""Ratings, history, leaderboards and exports."""
