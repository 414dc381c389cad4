"""What any program needs: the clock, background tasks, metrics, settings and text files."""
