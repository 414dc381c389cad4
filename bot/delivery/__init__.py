"""Sends screens to Discord, and keeps posted ones current."""
