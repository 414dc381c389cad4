"""What happens to a match: challenge, move, clock, rating. Nothing here knows Discord."""
