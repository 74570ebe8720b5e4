"""Examples, and the words, tags and profiles derived from them."""
