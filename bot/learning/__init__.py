"""The lesson, puzzles and their attempts, and positions entered for analysis."""
