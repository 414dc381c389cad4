"""The messages that follow a match: boards, panels, pings and results."""
