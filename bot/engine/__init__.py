"""The rules: pure, immutable and free of I/O."""
