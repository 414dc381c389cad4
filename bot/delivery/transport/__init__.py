"""Requests to Discord: building messages, rate limits, permissions and errors."""
