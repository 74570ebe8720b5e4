"""Which words are meant, and how many commands they make."""
