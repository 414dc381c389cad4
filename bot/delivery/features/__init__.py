"""The messages of searches, tournaments, the daily puzzle and the channel test."""
