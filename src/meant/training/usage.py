"""Finding how the examples use their slots."""

from meant.model.usage import Usage
from meant.training.plan import Plan


def find_usage(plan: Plan) -> Usage:
    return Usage()
