"""Hanamikoji for Discord."""
