import pytest
from samples import example, plan

from meant.lang.cues import every, read_cues
from meant.text.words import word_forms
from meant.training.plain_words import find_wording, intents_with
from meant.training.rows import Row, Sentence


def plain_in(made, *phrase):
    guards = (guard for guard in find_wording(made).guards if phrase in guard.phrases)
    return set.intersection(*({made.labels.intents[number] for number in g.intents} for g in guards))


def test_a_condition_is_plain_in_a_question_and_in_an_intent_whose_examples_have_one():
    texts = {
        "fees": ["what does a transfer cost", "how much is the fee", "transfer fees"],
        "remind": ["remind me when I get home", "remind me at six", "set a reminder"],
        "pay": ["pay the rent if you can", "pay the bill as soon as possible", "send the money"],
    }
    examples = [example(text, intent) for intent, own in texts.items() for text in own]
    made = plan(examples, language="en")
    assert plain_in(made, "if") == {"fees", "remind"}
    assert plain_in(made, "unless") == plain_in(made, "only", "if") == set()


def test_examples_that_cancel_excuse_neither_undoing_it_nor_a_report_of_it():
    texts = {
        "cancel": ["cancel my booking", "please cancel the table", "I booked by mistake, cancel it"],
        "status": ["is my booking confirmed", "what is the state of my booking", "booking status"],
    }
    examples = [example(text, intent) for intent, own in texts.items() for text in own]
    made = plan(examples, language="en")
    assert plain_in(made, "cancel") == {"cancel"}
    assert plain_in(made, "by", "mistake") == {"cancel", "status"}
    assert plain_in(made, "has", "my") == plain_in(made, "i", "might") == {"status"}
    assert plain_in(made, "undo") == plain_in(made, "cancelled") == set()


def test_an_ending_is_plain_only_in_an_intent_whose_examples_end_so():
    texts = {"wait": ["please hold on", "one moment"], "keep": ["hold on to my table", "keep the booking"]}
    examples = [example(text, intent) for intent, own in texts.items() for text in own]
    made = plan(examples, language="en")
    plain = {
        one: {made.labels.intents[i] for i in g.intents}
        for g in find_wording(made).unfinished
        for one in g.phrases
    }
    assert (plain["hold", "on"], plain["my",]) == ({"wait"}, set())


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


@pytest.mark.parametrize(
    ("language", "hedged", "plain"),
    [
        ("en", "I was going to cancel the table", "I was going to ask you to cancel the table"),
        ("de", "soll ich den Termin absagen", "ich muss den Termin absagen"),
        ("es", "estoy pensando en cancelar la cita", "quiero cancelar la cita"),
        ("fr", "j'ai failli annuler le rendez-vous", "je veux annuler le rendez-vous"),
        ("zh", "我可能要取消预约", "我要取消预约"),
    ],
)
def test_each_language_tells_a_hedge_from_a_request(language, hedged, plain):
    cues = read_cues(language)
    rows = [Row(Sentence(word_forms(text)), (), i, None) for i, text in enumerate([hedged, plain])]
    assert intents_with(rows, every(cues.hedges), cues.harmless_guards()) == (0,)
