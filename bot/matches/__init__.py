"""Running matches: challenges, moves, clocks, rematches and the computer's turns. No Discord."""
