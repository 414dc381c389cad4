"""Server settings, player preferences, generated names for strangers, and each member's limits."""
