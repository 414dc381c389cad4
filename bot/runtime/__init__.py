"""What any program needs: clock, background tasks, subscribers, metrics, settings, text files."""
