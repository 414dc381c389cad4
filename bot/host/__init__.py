"""Checks that only the host runs."""
