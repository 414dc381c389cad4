"""The values that every layer shares, with the limits and refusals. No SQL and no Discord."""
