"""Fitting a model's confidence and threshold to its own traffic, with no torch."""
