"""Learning from unlabelled requests: a first model and a frozen encoder label them, and the sure ones join.

A model that labels them alone only learns its own mistakes.
"""
