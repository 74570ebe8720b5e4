"""Whether a program may act on a result."""
