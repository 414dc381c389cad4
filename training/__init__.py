"""Makes and measures the computer opponent."""
