"""Hanamikoji for Discord."""

from bot import compat

compat.install()
