"""Who is who: preferences, generated names for strangers, and each member's limits."""
