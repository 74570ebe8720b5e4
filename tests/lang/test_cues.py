from collections import Counter

import pytest
from samples import example, plan

import meant
from benchmarks.spoken import DEV, TEST
from meant.lang import languages
from meant.lang.cues import CUES, KINDS, every, guess_language, read_cues
from meant.text.words import word_forms

COMMANDS = {
    "en": "turn off the light in the kitchen please",
    "de": "schalte bitte das Licht im Flur aus",
    "es": "apaga la luz del pasillo por favor",
    "fr": "allume la lumière dans le couloir",
    "zh": "请帮我把厨房的灯关掉",
    None: "spegni subito tutte quante queste luci",
}


@pytest.mark.parametrize("language", languages(CUES))
def test_each_language_has_every_kind_of_cue(language):
    cues = read_cues(language)
    assert [key for key in KINDS if not getattr(cues, key)] == []


@pytest.mark.parametrize(("language", "text"), COMMANDS.items())
def test_the_language_is_guessed(language, text):
    assert guess_language(Counter(word_forms(text))) == language


def test_another_language_is_said_not_to_be_learnt_unless_it_has_a_file(tmp_path, caplog):
    examples = [example(COMMANDS[None], "off")]
    (tmp_path / "it.toml").write_text('corrections = ["(no |)anzi"]')
    assert every(plan(examples, cues=str(tmp_path / "it.toml")).cues.corrections) == [
        ("no", "anzi"),
        ("anzi",),
    ]
    assert "not learnt" not in caplog.text
    assert plan(examples, language="it").cues is None
    assert "are not learnt, as meant has no cues for it" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('joinz = ["e"]', "joinz: unknown key"),
        ('joins = "e"', "should be a list of strings"),
        ('joins = ["(e|o"]', "not closed"),
        ('negations = ["non *"]', "should have the form of"),
        ('negations = ["* > [non] * *"]', "should have the form of"),
        ('exclusions = ["[tranne]"]', "should have the form of"),
        ('restrictions = ["domani"]', "should have the form of"),
        (f'joins = ["{"(a|b|c) " * 30}"]', "past the limit of 5,000"),
        ("joins = [", "cues.toml"),
    ],
)
def test_a_bad_file_of_cues_is_refused_before_training(tmp_path, content, cause):
    (tmp_path / "cues.toml").write_text(content)
    with pytest.raises(meant.MeantError, match=cause):
        plan([example("hi", "hi")], cues=str(tmp_path / "cues.toml"))


def test_the_benchmarks_cues_are_not_those_of_training():
    cues = read_cues("en")
    wordings = [one for key in KINDS for one in every(getattr(cues, key))]
    taught = {
        word_forms(" ".join(one[one.index("[") : one.index("]")] if "[" in one else one)) for one in wordings
    }
    dev, test = ({word_forms(cue) for kind in part for cue in kind} for part in (DEV, TEST))
    assert (dev & test, (dev | test) & taught) == (set(), set())


def test_a_released_file_of_cues_keeps_its_modifiers(tmp_path):
    (file := tmp_path / "cues.toml").write_text('time_modifiers = ["(prima di|dopo) *", "* al massimo"]')
    found = every(read_cues("it", str(file)).restrictions)
    assert found == [
        ("[", "prima", "di", "]", "*"),
        ("[", "dopo", "]", "*"),
        ("*", "[", "al", "massimo", "]"),
    ]
