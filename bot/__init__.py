"""Hanamikoji for Discord."""

__version__ = "1.1.0"
