"""Corpora, as they are published."""
