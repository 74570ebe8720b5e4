import random
import string
from collections import Counter

import pytest

import meant
from meant.sound.pronunciations import build_lexicon
from meant.text.words import word_forms
from meant.values.entries import check_lists
from meant.values.lists import EntryList


def find(entries, text, sample="the"):
    lexicon = build_lexicon(Counter([sample]))
    match = EntryList(check_lists({"a": entries})["a"], lexicon, "en").find(word_forms(text))
    return match and (match.value, match.sure)


NAMES = ["Siobhan", "Zoë", "Radio 4", "light roast", "Katherine", {"value": "id-7", "synonyms": ["mum"]}]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("shiv on", "Siobhan"), ("zoe", "Zoë"), ("Mum", "id-7"), ("light rose", "light roast")],
        *[
            ("catherine", "Katherine"),
            ("radio four", "Radio 4"),
            ("Radio-4", "Radio 4"),
            ("radio for", "Radio 4"),
        ],
        *[("radio five", None), ("sebastian", None), ("joe", None), ("dark roast", None)],
    ],
)
def test_an_entry_is_found_by_spelling_or_sound(text, value):
    assert (find(NAMES, text) or [None])[0] == value


def test_an_exact_spelling_wins_and_a_tie_is_unsure():
    assert find(["Jon", "John"], "john") == ("John", True)
    assert find(["Jon", "John"], "jahn") == ("Jon", False)
    assert find([{"value": n, "synonyms": ["Sam"]} for n in (1, 2)], "sam") == (1, False)


DRUGS = ["citalopram", "prednisolone", "hydroxyzine", "lisinopril", "metformin", "warfarin", "clonazepam"]


@pytest.mark.parametrize(
    ("entries", "text"),
    [
        *[
            (DRUGS, text)
            for text in ("escitalopram", "s citalopram", "prednisone", "hydralazine", "clobazam")
        ],
        *[(["Jane Smith", "Tom Smith"], "jake smith"), (["Alexa"], "alex"), (["Austria"], "australia")],
        (["sodium chloride", "potassium chloride"], "sodium chlorite"),
    ],
)
def test_another_word_that_sounds_like_an_entry_is_never_sure(entries, text):
    assert not (find(entries, text) or [None, False])[1]


@pytest.mark.parametrize(
    ("entries", "text", "value"),
    [
        *[(DRUGS, "listen a pril", "lisinopril"), (DRUGS, "war for in", "warfarin")],
        *[(DRUGS, "metformen", "metformin"), (["light roast", "dark roast"], "light rose", "light roast")],
    ],
)
def test_a_recognisers_way_of_writing_an_entry_is_sure(entries, text, value):
    assert find(entries, text) == (value, True)


def test_chinese_goes_by_pinyin_and_other_languages_by_spelling():
    assert find(["张伟", "李娜"], "章伟", sample="灯") == ("张伟", True)
    assert find(["Wohnzimmer", "Küche"], "wohnzimer", sample="ausschalten") == ("Wohnzimmer", True)


def test_a_name_is_found_among_100_000():
    rng = random.Random(0)
    entries = ["".join(rng.choices(string.ascii_lowercase, k=10)) for _ in range(100_000)]
    assert find([*entries, "Siobhan"], "shiv on")[0] == "Siobhan"


@pytest.mark.parametrize(
    "entries",
    ["Siobhan", [""], [None], [float("nan")], [{"synonyms": ["a"]}], [{"value": "a", "synonyms": "b"}]],
)
def test_bad_lists_are_refused(entries):
    with pytest.raises(meant.MeantError, match=r"^contact"):
        check_lists({"contact": entries})
