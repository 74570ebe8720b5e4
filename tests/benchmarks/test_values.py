import json

import pytest

from benchmarks.values import _SETS, is_right, main, render


@pytest.mark.parametrize(
    ("value", "label", "right"),
    [
        *[("2027-01-05T09:00:00+01:00", "09:00", True), ("2027-01-05T21:00:00+01:00", "09:00", False)],
        *[
            ({"from": "2027-02-01", "to": "2027-02-28"}, "2027-02-01", True),
            ("2027-01-05", "2027-01-05T09:00", False),
        ],
        *[(90, 90.0, True), ("2027-01-05", 5, False)],
    ],
)
def test_a_value_is_held_against_its_label(value, label, right):
    assert is_right(value, [label]) == right


def test_right_wrong_and_unread_phrases_are_counted_apart(tmp_path):
    row = {"type": "number", "language": "en", "now": "2027-01-04T09:00:00+00:00", "values": [5]}
    texts = [text for text in ("five", "5", "six", "lots") for _ in range(2)]
    (tmp_path / "values").mkdir()
    for name in _SETS:
        (tmp_path / "values" / f"{name}.jsonl").write_text(
            "\n".join(json.dumps(row | {"text": t}) for t in texts)
        )
    main(tmp_path, tmp_path)
    assert "| meant | held-out | 50 / 25 | 50 / 25 |" in render(tmp_path)
