"""Makes the English encoder's adapter: `python -m adapter DATA`. See docs/speech.md."""
