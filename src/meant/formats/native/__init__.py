"""meant's own formats: JSONL, sheets and lists."""
