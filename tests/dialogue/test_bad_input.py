import copy
import pickle

import pytest
from scripted import FILE, NOW, Phone, Scripted

import meant
from meant.dialogue.prompts import DIALOGUE, built_in, placeholders
from meant.lang import languages


@pytest.fixture
def load(tmp_path):
    def load(text, language="en-GB"):
        (tmp_path / "line.toml").write_text(text, encoding="utf-8")
        return meant.Dialogue(Scripted(language), tmp_path / "line.toml")

    return load


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tasks.track", "tasks.trak", r":18: tasks.trak: there is no intent 'trak'; did you mean 'track'\?"),
        ('needs = ["code"]', 'needs = [\n"zip",\n]', ":20: tasks.track.needs: there is no slot 'zip'"),
        ('street = "Which street?"', "", ":24: tasks.move.needs: 'street' has no question"),
        ("{code} to", "{day} to", ":25: tasks.move.confirm: {day} has no value; only code, street can"),
        ("Which day?", "Which day at {time}?", ":5: ask.day: {time} has no value"),
        ("Hello.", "Hello {name.__class__}", ":1: greeting: {name.__class__} has no value"),
        ("{code} to", "{code to", ":25: tasks.move.confirm: has a { or } that is not closed"),
        ('about = "move', 'abuot = "move', ":23: tasks.move.abuot: unknown key; the keys are about, needs"),
        ('needs = ["code"]', 'needs = "code"', ":20: tasks.track.needs: should be a list, not 'code'"),
        ('"Which code?"', "[]", ":4: ask.code: is empty"),
        ('"Which code?"', "Which code?", ":4: not valid TOML"),
        ("[ask]", 'prompts.vaule = "?"\n[ask]', ":3: prompts.vaule: there is no prompt 'vaule'"),
        ("[ask]", 'prompts.value = "Right?"\n[ask]', ":3: prompts.value: must say the value"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(load, old, new, message):
    with pytest.raises(meant.MeantError, match=f"line.toml{message}"):
        load(FILE.replace(old, new))


def test_the_file_replaces_a_prompt_as_people_save_it(load):
    text = FILE.replace("[ask]", 'prompts.value = "{value}, yes?"\n[ask]')
    line = load("\ufeff" + text.replace("\n", "\r\n"))
    assert Phone(line).say("AB12345", intent="track", code="AB12345").say == "A B, 1 2, 3 4 5, yes?"


def test_a_language_with_no_replies_is_refused(load):
    with pytest.raises(meant.MeantError, match="de, en, es, fr, zh, and this one's language is it"):
        load(FILE, "it")


@pytest.mark.parametrize("language", languages(DIALOGUE))
def test_each_language_has_each_prompt(language):
    def shapes(code):
        return {key: sorted(placeholders(prompt)) for key, prompt in built_in(code).items()}

    assert shapes(language) == shapes("en")


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({}, "has none"),
        ({"text": "yes", "keys": "1"}, "has text and keys"),
        ({"txet": "yes"}, "txet: unknown key"),
        ({"keys": "one"}, "keys: string should match"),
        ({"text": "yes", "offer": 1}, "go with `refuse`"),
        ({"text": "yes", "intent": "book"}, "start a call"),
        ({"done": "Booked."}, "done: can only follow `act`"),
        ({"text": "yes", "now": "today"}, "now: 'today' is not a time"),
        ({"text": "yes", "lists": {"street": [f"{n} Long Street" for n in range(20_000)]}}, "with_lists"),
    ],
)
def test_a_bad_event_is_refused(booking, event, message):
    with pytest.raises(meant.MeantError, match=message):
        booking.line.answer({"state": booking.turn.state, **event})


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"text": "yes"}, "only `done` or `refuse` can follow `act`"),
        ({"refuse": "code"}, "the task has no 'code'"),
        ({"refuse": "time", "offer": "7 pm"}, "'7 pm' is not a value of time"),
    ],
)
def test_only_a_report_follows_an_action(booking, event, message):
    booking.say("yes")
    with pytest.raises(meant.MeantError, match=message):
        booking.send(**event)
    assert booking.send(done="").do == "ask"


def test_a_call_starts_only_with_what_fits_and_ends_once(line, call):
    with pytest.raises(meant.MeantError, match="no task 'joke'"):
        line.start(intent="joke")
    with pytest.raises(meant.MeantError, match="'Friday' is not a value of day"):
        line.start(values={"day": "Friday"})
    call.say("goodbye")
    with pytest.raises(meant.MeantError, match="the call is over"):
        call.say("hello")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda state: state.update(version=2), "has version 2"),
        (lambda state: state.pop("version"), "should be the `state` of the last turn"),
        (lambda state: state.update(turns=-1), "is damaged: turns"),
        (lambda state: state.update(now="then"), "now: 'then' is not a time"),
        (lambda state: state.update(profile={"a": "b" * 600_000}), "past the limit"),
        (lambda state: state.update(profile={"a": float("nan")}), "not plain JSON"),
        (lambda state: state.update(tasks=[]), "its question is not one that its task has"),
        (lambda state: state["tasks"][0].update(intent="gone"), "no task 'gone'"),
        (lambda state: state["tasks"][0]["slots"].update(gone={}), "no slot 'gone'"),
        (lambda state: state["tasks"][0]["slots"]["day"].update(value=4), "4 is not a value of day"),
    ],
)
def test_a_state_that_is_damaged_or_no_longer_fits_is_refused(booking, damage, message):
    damage(state := copy.deepcopy(booking.turn.state))
    with pytest.raises(meant.MeantError, match=f"^state: .*{message}"):
        booking.line.step(state, text="yes")


def test_a_step_changes_nothing_that_it_is_given(booking):
    state = copy.deepcopy(booking.turn.state)
    first = booking.line.step(state, text="yes")
    assert (state, booking.line.step(state, text="yes")) == (booking.turn.state, first)


def test_a_dialogue_crosses_to_another_process(parser, tmp_path):
    (tmp_path / "line.toml").write_text("[tasks.lights]", encoding="utf-8")
    line = pickle.loads(pickle.dumps(meant.Dialogue(parser, tmp_path / "line.toml")))
    turn = line.answer({"text": "turn off the kitchen lights", "now": NOW})
    assert (turn.do, turn.values, turn.result.intent) == ("act", {"room": "kitchen"}, "lights")
