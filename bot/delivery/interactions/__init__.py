"""Commands and clicks: answering them in time, and using their tokens."""
