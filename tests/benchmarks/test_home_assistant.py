import pytest

from benchmarks import home_assistant as benchmark
from benchmarks.home_assistant import SATELLITE, Answer, is_right
from meant.home_assistant import Home


def test_every_slot_counts_but_the_satellites_area_and_an_unchecked_domain():
    answer = Answer("accept", [("HassLightSet", {"area": SATELLITE, "domain": "light", "color": "Red"})])
    assert is_right(answer, "HassLightSet", {"color": "red"})
    assert not is_right(answer, "HassLightSet", {})
    assert not is_right(answer, "HassLightSet", {"color": "red", "domain": "fan"})
    assert not is_right(answer, "HassLightSet", {"color": "red", "area": "Hall"})


@pytest.mark.parametrize("name", ["hassil", "gazetteer"])
def test_the_peers_are_given_the_home(name):
    home = benchmark.make_home({"entities": [{"name": "Torch", "domain": "light", "area": "Hall"}]})
    system = benchmark.make_system(name, None, home)
    assert is_right(system("turn on the torch"), "HassTurnOn", {"name": "Torch"})
    assert is_right(system("turn off the lights"), "HassTurnOff", {"domain": "light"})


def test_held_out_wordings_are_in_no_template_that_is_kept():
    (kept, held), home = benchmark.split_templates("de"), Home.model_validate(benchmark.GERMAN_HOME)
    system = benchmark.make_system("hassil", None, home, kept)
    assert [system(text).decision for text, *_ in benchmark.held_out(kept, held, home, 5)] == ["reject"] * 5
