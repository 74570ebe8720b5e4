from meant.parse.commands.clauses import Clause
from meant.parse.commands.command import Command, forms_of
from meant.parse.slots.edited import read_command
from meant.parse.slots.reader import SlotReader
from meant.text.words import split_words


def test_a_filler_inside_a_slot_is_in_its_text_and_not_in_its_value(parser):
    model, text = parser.model, "book a train to New, um, York"
    words = [word for word in split_words(text) if word.form != "um"]
    encoded = model.graphs.encode(model.featuriser(forms_of(words)), model.schema.encode({}))
    command = Command(text, Clause.whole(words), encoded, edited=True)
    (slot,) = read_command(command, SlotReader(model), model.intent_numbers["train"], None)[0].slots
    assert (slot.text, slot.value) == ("New, um, York", "New York")
