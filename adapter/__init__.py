"""Makes the English encoder's adapter: `python -m adapter SGD.jsonl`. See docs/speech.md."""
