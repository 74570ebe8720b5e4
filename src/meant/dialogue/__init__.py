"""A dialogue that fills and confirms tasks. `line.py` tells the way of a step."""
