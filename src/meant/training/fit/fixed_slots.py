"""Fitting `model.fixed_slots`, by logistic regression on the examples of the intents that have each."""

import base64
import json
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from meant.data.examples import SlotLabel
from meant.model.fixed_slots import FixedSlot, features
from meant.training.batches import Collator, predict
from meant.training.network.model import Network
from meant.training.plan import Plan
from meant.training.rows import Row


def fit_fixed_slots(network: Network, collate: Collator, plan: Plan) -> tuple[FixedSlot, ...]:
    labels = dict.fromkeys(span.label for row in plan.rows for span in row.fixed)
    intents = {row.intent for row in plan.rows if row.fixed}
    groups = collate.groups(row for row in plan.rows if row.intent in intents)
    if not groups:
        return ()
    rows, vectors = [group.row for group in groups], predict(network, collate, groups)[0].numpy()

    def said(row: Row) -> list[tuple[str, int, int]]:
        spans = row.typed.spans or ()
        return [(plan.labels.slots[plan.tags[tag].slot(row.intent)].name, a, b) for tag, a, b in spans]

    table = [
        features(row.typed.forms, said(row), row.intent, vector)
        for row, vector in zip(rows, vectors, strict=True)
    ]
    return tuple(_fit(label, rows, csr_array(np.stack(table))) for label in labels)


def _fit(label: SlotLabel, rows: Sequence[Row], table: csr_array) -> FixedSlot:
    given = [json.dumps(next((s.value for s in row.fixed if s.label == label), None)) for row in rows]
    intents = {row.intent for row, value in zip(rows, given, strict=True) if value != "null"}
    kept = [i for i, row in enumerate(rows) if row.intent in intents]
    values, classes = np.unique([given[i] for i in kept], return_inverse=True)
    by_intent: dict[int, set[int]] = {}
    for i, number in zip(kept, classes.tolist(), strict=True):
        by_intent.setdefault(rows[i].intent, set()).add(number)

    weights = np.zeros(0)
    if any(len(found) > 1 for found in by_intent.values()):
        weights = LogisticRegression(C=20, fit_intercept=False, max_iter=300).fit(table[kept], classes).coef_
        if len(values) == 2:  # scikit-learn then gives the second class's weights alone.
            weights = np.concatenate([-weights, weights]) / 2
    return FixedSlot(
        label=label,
        values=tuple(map(json.loads, values)),
        by_intent={intent: tuple(sorted(found)) for intent, found in sorted(by_intent.items())},
        weights=base64.b64encode(weights.astype("<f2").tobytes()),
    )
