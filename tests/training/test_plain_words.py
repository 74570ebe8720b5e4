from samples import example, plan

from meant.training.plain_words import find_wording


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
    assert (plain_in(made, "hold", "on"), plain_in(made, "my")) == ({"wait"}, set())
