import pytest

from meant.text.marks import spoken_words
from meant.text.words import split_words


@pytest.mark.parametrize(
    "text",
    [
        "[BLANK_AUDIO]",
        " [ Music ] [Applause].",
        "(phone ringing)",
        "(Telefon klingelt)",
        "（音乐）",
        "*door opens*",
        "<noise>",
        "♪ turn it off ♪",
        "[inaudible]",
    ],
)
def test_marks_alone_are_no_words(text):
    assert spoken_words(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "[Music] lights off",
        "(dog howls) lights off",
        "lights (coughs) off [BLANK_AUDIO]",
        "lights off (phone ringing)",
        "lights off. [door closes]",
    ],
)
def test_the_words_beside_a_mark_keep_their_offsets(text):
    assert [text[word.start : word.end] for word in spoken_words(text)] == ["lights", "off"]


@pytest.mark.parametrize(
    "text",
    [
        "[unk]",
        "call <unk>",
        "[UNK] lights off",
        "turn off the [inaudible] lights",
        "lights off (kitchen)",
        "turn off the [kitchen] lights",
        "play yesterday (single)",
        "(555) 123 4567",
        "what is 2 * 3 * 4",
        "do *not* stop",
    ],
)
def test_what_was_said_or_typed_stays(text):
    assert spoken_words(text) == split_words(text)
