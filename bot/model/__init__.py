"""The values that every layer shares: matches, results, tournaments. No SQL and no Discord."""
