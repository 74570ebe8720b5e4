"""A floor under what is served, and a ceiling on wrong accepts. `benchmarks/gate.py` is the long form."""

from samples import ROOT, example

import meant

OUT_OF_SCOPE = (
    "what's the capital of Peru",
    "how many calories are in a banana",
    "order me a large pizza",
    "transfer fifty pounds to my sister",
    "my printer keeps jamming",
    "who sang that song in the advert",
    "is the pharmacy open on Sundays",
    "send a text to Dad saying I'm late",
    "I need a plumber",
    "who painted the ceiling of that chapel",
    "open the garage door",
    "that film last night was dreadful",
)


def test_the_demo_serves_most_requests_and_accepts_few_wrongly(demo):
    examples = meant.read_examples(ROOT / "src" / "meant" / "demo" / "test.jsonl")
    examples += meant.Dataset(example(text, None) for text in OUT_OF_SCOPE)
    scores = meant.evaluate(meant.load(demo[0]), examples).to_dict()["text"]
    assert scores["served"] >= 72
    assert scores["accepted_overall_error"] <= 6
    assert scores["calibration_error"] <= 0.1
