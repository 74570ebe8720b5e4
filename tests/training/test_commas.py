"""A comma ends a value, as far as the examples say that it does."""

from dataclasses import replace

import numpy as np
import pytest
from samples import example, plan

from meant.parse.commands.command import forms_of
from meant.parse.commands.segmentation import find_commands
from meant.text.words import after_commas, split_words

TITLES = ["the long way home", "all that we had", "one more summer night", "rain on the roof"] * 5
TOWNS = ["bath, maine", "salem, oregon", "paris, texas", "lima, ohio"] * 5


def examples(comma=","):
    return [
        *(example(f"please{comma} play [{title}](song){comma} thanks", "music") for title in TITLES),
        *(example(f"weather in [{town.replace(',', comma)}](town)", "weather") for town in TOWNS),
    ]


def weights(made):
    return {made.labels.slots[tag.usual].name: tag.past_comma for tag in made.tags}


def test_a_comma_counts_against_only_the_values_that_have_none():
    found = weights(plan(examples()))
    assert found["song"] < -2
    assert found["town"] == 0


def test_examples_without_commas_say_nothing():
    assert weights(plan(examples(""))) == {"song": 0, "town": 0}


def test_a_type_finds_the_end_of_its_own_values():
    assert weights(plan(examples(), slots={"song": {"type": "name"}}))["song"] == 0


@pytest.mark.parametrize(
    ("text", "positions"), [("a, b c; d", [1, 3]), ("放夜曲，谢谢", [3]), ("St. Louis 1,000", [])]
)
def test_commas_are_found_between_words(text, positions):
    assert after_commas(text, split_words(text)) == positions


def test_the_commas_around_a_dropped_filler_do_not_count():
    first, _, last = split_words("New, um, York")
    assert after_commas("New, um, York", [first, last]) == []


@pytest.mark.parametrize(("text", "stop"), [("play blue moon, live", 3), ("play blue moon live", 4)])
def test_a_doubtful_word_after_a_comma_is_left_out_of_the_value(plain_parser, text, stop):
    model, words = plain_parser.model, split_words(text)
    intent, scores = model.intent_numbers["music"], np.full((4, 2 * len(model.manifest.tags) + 1), -30.0)
    tag = model.manifest.intent_tags[intent][0]
    scores[[0, 1, 2, 3, 3], [0, 2 * tag + 1, 2 * tag + 2, 2 * tag + 2, 0]] = 0, 0, 0, 0, -5

    class Tagging:
        def encode(self, *inputs):
            return model.graphs.encode(*inputs)._replace(tag_scores=scores)

    tags = tuple(one.model_copy(update={"past_comma": -10.0}) for one in model.manifest.tags)
    minding = replace(model, graphs=Tagging(), manifest=model.manifest.model_copy(update={"tags": tags}))
    tokens, profile = model.featuriser(forms_of(words)), model.schema.encode({})
    (command,) = find_commands(minding, text, words, tokens, profile)
    assert [span for span, _ in model.decoder.decode(command.encoded.tag_scores, intent).spans] == [
        (tag, 1, stop)
    ]
