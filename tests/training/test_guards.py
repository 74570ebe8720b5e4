import pytest
from samples import example, plan

from meant.cues import every, read_cues
from meant.data.words import word_forms
from meant.training.guards import intents_with
from meant.training.rows import Row, Sentence


def test_a_condition_is_plain_in_a_question_and_in_an_intent_whose_examples_have_one():
    texts = {
        "fees": ["what does a transfer cost", "how much is the fee", "transfer fees"],
        "remind": ["remind me when I get home", "remind me at six", "set a reminder"],
        "pay": ["pay the rent if you can", "pay the bill as soon as possible", "send the money"],
    }
    examples = [example(text, intent) for intent, own in texts.items() for text in own]
    manifest = plan(examples, language="en").manifest(512)

    def plain_in(*phrase):
        guards = (guard for guard in manifest.guards if phrase in guard.phrases)
        return set.intersection(*({manifest.intents[number] for number in g.intents} for g in guards))

    assert plain_in("if") == {"fees", "remind"}
    assert plain_in("unless") == plain_in("only", "if") == set()


@pytest.mark.parametrize(
    ("language", "conditional", "polite"),
    [
        ("en", "close the window in case it rains", "close the window if that's okay"),
        ("de", "schließ das Fenster, wenn es regnet", "schließ das Fenster, wenn es geht"),
        ("es", "cierra la ventana si llueve", "cierra la ventana cuando puedas"),
        ("fr", "ferme la fenêtre s'il pleut", "ferme la fenêtre s'il te plaît"),
        ("zh", "如果下雨就关窗", "如果可以的话请关窗"),
    ],
)
def test_each_language_tells_a_condition_from_politeness(language, conditional, polite):
    cues = read_cues(language)
    rows = [Row(Sentence(word_forms(text)), (), i, None) for i, text in enumerate([conditional, polite])]
    assert intents_with(rows, every(cues.conditions), cues.harmless_guards()) == (0,)
