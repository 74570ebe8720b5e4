"""Which logged requests to label or to learn from."""
