"""`python -m benchmarks.home_assistant --data DIR`: meant beside hassil and gazetteer-matcher."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import home_assistant_intents
import numpy as np
import typer
from gazetteer_matcher import GazetteerMatcher

import meant
from benchmarks.measured import RESULTS, WORK, markdown, once, saved
from meant.home_assistant import Assistant, Home, training
from meant.home_assistant.drafts import is_timer, only_answers
from meant.home_assistant.exact import ExactMatcher
from meant.home_assistant.grammar import Grammar
from meant.home_assistant.sampling import Sampler
from meant.home_assistant.templates import load_grammar
from meant.text.words import word_forms

# No sentence names the satellite's area.
SATELLITE = "Satellite Nook"
SYSTEMS = {
    "hassil": "hassil",
    "gazetteer": "gazetteer-matcher",
    "model": "meant, with no exact matching",
    "meant": "meant",
}

# SLURP's intents that Home Assistant has, with those of its own that count as right.
COMMANDS = {
    "iot_hue_lighton": ("HassTurnOn",),
    "iot_hue_lightoff": ("HassTurnOff",),
    "iot_hue_lightchange": ("HassLightSet",),
    "iot_hue_lightdim": ("HassLightSet",),
    "iot_hue_lightup": ("HassLightSet", "HassTurnOn"),
    "iot_wemo_on": ("HassTurnOn",),
    "iot_wemo_off": ("HassTurnOff",),
    "iot_cleaning": ("HassVacuumStart", "HassVacuumCleanArea"),
    "audio_volume_up": ("HassSetVolumeRelative", "HassSetVolume", "HassMediaPlayerUnmute"),
    "audio_volume_down": ("HassSetVolumeRelative", "HassSetVolume"),
    "audio_volume_other": ("HassSetVolumeRelative", "HassSetVolume"),
    "audio_volume_mute": ("HassMediaPlayerMute",),
}
# To play something is right for these, and SLURP's labels cannot say whether it was the right thing.
PLAYBACK = ("play_music", "play_radio", "play_podcasts", "play_audiobook", "music_settings")
# The commonest rooms and devices of SLURP's training set.
SLURP_HOME = {
    "areas": ["living room", "kitchen", "bedroom", "bathroom", "hall", "office", "garage", "porch", "den"],
    "entities": [
        {
            "name": "smart plug",
            "domain": "switch",
            "aliases": [
                "wemo",
                "plug",
                "socket",
                "smart socket",
                "plug socket",
                "wemo plug",
                "wemo socket",
                "wemo plug socket",
                "smart plug socket",
            ],
        },
        {
            "name": "vacuum",
            "domain": "vacuum",
            "aliases": ["vacuum cleaner", "robot vacuum cleaner", "roomba"],
        },
        {"name": "tv", "domain": "media_player", "aliases": ["television"]},
    ],
}
GERMAN_HOME = {
    "floors": ["Souterrain", "Mansarde"],
    "areas": ["Atelier", "Wintergarten", "Speisekammer", "Hobbyraum"],
    "entities": [
        {"name": name, "domain": domain}
        for domain, name in {
            "light": "Bogenleuchte",
            "switch": "Teichfilter",
            "fan": "Turmlüfter",
            "media_player": "Plattenspieler",
            "climate": "Wärmepumpe",
            "cover": "Raffstore Süd",
            "valve": "Regnerventil",
            "lock": "Schuppentür",
            "binary_sensor": "Wassermelder",
            "sensor": "Zisterne",
            "scene": "Lesestunde",
            "script": "Abreise",
            "vacuum": "Putzi",
            "lawn_mower": "Schaf",
            "person": "Jonas",
            "todo": "Drogerie",
            "weather": "Bremen",
        }.items()
    ],
}


class Answer(NamedTuple):
    decision: str
    calls: Sequence[tuple[str, dict[str, Any]]] = ()


System = Callable[[str], Answer]


def make_home(given: dict[str, Any]) -> Home:
    """An area that only an entity names is an area too."""
    areas = [{"name": a} if isinstance(a, str) else a for a in given.get("areas", ())]
    names = {entity["area"] for entity in given.get("entities", ()) if "area" in entity} | {SATELLITE}
    areas += [{"name": name} for name in sorted(names - {area["name"] for area in areas})]
    return Home.model_validate(given | {"areas": areas})


@cache
def _own_grammar(language: str) -> Grammar:
    return Grammar(home_assistant_intents.get_intents(language))


def make_system(name: str, parser: meant.Parser, home: Home, grammar: Grammar | None = None) -> System:
    if name == "hassil":
        matcher = ExactMatcher(grammar or _own_grammar("en"), home)

        def exact(text: str) -> Answer:
            draft = matcher.match(text)
            return Answer("accept", [(draft.intent, draft.slots)]) if draft else Answer("reject")

        return exact
    if name == "gazetteer":
        return _gazetteer(home)
    assistant = Assistant(parser, home, exact=name == "meant")
    assistant.warm()

    def understand(text: str) -> Answer:
        outcome = assistant.understand(text, SATELLITE)
        return Answer(outcome.decision, [(call.intent, call.slots) for call in outcome.calls])

    return understand


def _gazetteer(home: Home) -> System:
    def keyed(things: Sequence[Any]) -> dict[str, Any]:
        return {one.name: one.model_dump(mode="json", exclude_none=True) for one in things}

    entities = {f"{one['domain']}.e{i}": one for i, one in enumerate(keyed(home.entities).values())}
    matcher = GazetteerMatcher(
        home={"areas": keyed(home.areas), "floors": keyed(home.floors), "entities": entities}
    )

    def interpret(text: str) -> Answer:
        result = matcher.interpret(text, context_area=SATELLITE)
        calls = [(frame.intent, dict(frame.slots)) for frame in result.frames]
        for _, slots in calls:
            if slots.get("name") in entities:
                slots["name"] = entities[slots["name"]]["name"]
        return Answer("accept", calls) if result.accepted else Answer("reject")

    return interpret


def is_right(answer: Answer, intent: str, values: dict[str, Any]) -> bool:
    """The tests leave out the satellite's area, and a `domain` that they do not check."""

    def plain(slots: dict[str, Any]) -> dict[str, Any]:
        kept = {k: v for k, v in slots.items() if v != SATELLITE and (k != "domain" or k in values)}
        return {key: word_forms(v) if isinstance(v, str) else v for key, v in kept.items()}

    return [(name, plain(slots)) for name, slots in answer.calls] == [(intent, plain(values))]


def acts(answer: Answer) -> bool:
    """On a device: not a query, a timer or a list."""
    return any(not (only_answers(name) or is_timer(name) or "List" in name) for name, _ in answer.calls)


def _timed(system: System, text: str, seconds: list[float]) -> Answer:
    start = time.thread_time()
    answer = system(text)
    seconds.append(time.thread_time() - start)
    return answer


def _share(flags: Sequence[bool]) -> float:
    return round(100 * sum(flags) / len(flags), 2)


def score_labelled(cases: Sequence[tuple[System, str, str, dict[str, Any]]]) -> dict[str, float]:
    answers = [(system(text), intent, values) for system, text, intent, values in cases]
    judged = [(answer.decision, is_right(answer, intent, values)) for answer, intent, values in answers]
    return {
        "count": len(judged),
        "right": _share([one == ("accept", True) for one in judged]),
        "asked": _share([one == ("confirm", True) for one in judged]),
        "wrong": _share([one == ("accept", False) for one in judged]),
    }


def own_tests(name: str, parser: meant.Parser, rows: Sequence[dict[str, Any]]) -> dict[str, float]:
    system = cache(lambda home: make_system(name, parser, make_home(json.loads(home))))
    return score_labelled(
        [(system(json.dumps(r["home"])), r["text"], r["intent"], r["values"]) for r in rows]
    )


def transcripts(examples: Sequence[meant.Example]) -> Iterator[tuple[str, str]]:
    for example in examples:
        yield from ((heard[0].text, example.intent or "") for heard in example.heard)


def slurp(system: System, examples: Sequence[meant.Example]) -> dict[str, float]:
    seconds, commands, others = list[float](), [], []
    for text, label in transcripts(examples):
        if label in COMMANDS:
            answer = _timed(system, text, seconds)
            commands.append((answer, {name in COMMANDS[label] for name, _ in answer.calls} == {True}))
        elif label not in PLAYBACK:
            others.append(_timed(system, text, seconds))
    return {
        "commands": len(commands),
        "missed": _share([not (right and answer.decision == "accept") for answer, right in commands]),
        "asked": _share([right and answer.decision == "confirm" for answer, right in commands]),
        "wrong": _share(
            [answer.decision == "accept" and acts(answer) and not right for answer, right in commands]
        ),
        "others": len(others),
        "acted": _share([answer.decision == "accept" and acts(answer) for answer in others]),
        "questioned": _share([answer.decision == "confirm" for answer in others]),
        **{f"p{q}": round(1000 * float(np.percentile(seconds, q)), 1) for q in (50, 95)},
    }


def split_templates(language: str) -> tuple[Grammar, Grammar]:
    """Of each block with several templates, about a quarter is held out."""
    rng, whole = random.Random(0), load_grammar(language).templates
    kept, held = json.loads(json.dumps(whole)), json.loads(json.dumps(whole))
    for name, intent in whole["intents"].items():
        for i, block in enumerate(intent["data"]):
            out = [one for one in block["sentences"][1:] if rng.random() < 1 / 3]
            kept["intents"][name]["data"][i]["sentences"] = [
                one for one in block["sentences"] if one not in out
            ]
            held["intents"][name]["data"][i]["sentences"] = out
    return Grammar(kept), Grammar(held)


def held_out(
    kept: Grammar, held: Grammar, home: Home, count: int
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Sentences that only a held-out template has, labelled by hassil with all the templates."""
    rng, sampler = random.Random(0), Sampler(held, home, seed=1, only_own_names=True)
    known, whole = ExactMatcher(kept, home), ExactMatcher(_own_grammar(kept.language), home)
    forms, seen = [found for found in held.forms.values() if found], set[str]()
    for _ in range(20 * count):
        form = rng.choice(rng.choice(forms))
        example = sampler.example(form.block, form.sentence)
        if len(seen) < count and example and example.text not in seen and not known.match(example.text):
            draft = whole.match(example.text)
            if draft and draft.intent == example.intent:
                seen.add(example.text)
                yield example.text, draft.intent, draft.slots


def _table(results: Path, key: str, columns: dict[str, str]) -> str:
    content = saved(results / "home_assistant.json")
    rows = [
        [title, *(f"{content[f'{key} {name}'][column]:.1f}" for column in columns.values())]
        for name, title in SYSTEMS.items()
        if f"{key} {name}" in content
    ]
    return markdown(["", *columns], rows)


_LABELLED = {"Right": "right", "Right after a question": "asked", "Wrong and acted on": "wrong"}


def render(results: Path) -> str:
    return _table(results, "test", _LABELLED)


def render_slurp(results: Path) -> str:
    columns = {"Commands missed": "missed", "Of those, right after a question": "asked"}
    columns |= {"Commands: wrong action": "wrong", "Others: a device acted on": "acted"}
    columns |= {"Others: a question": "questioned", "Median ms": "p50", "95th percentile ms": "p95"}
    return _table(results, "slurp", columns)


def render_german(results: Path) -> str:
    return _table(results, "german", _LABELLED)


def main(
    data: Annotated[Path, typer.Option(help="The folder that holds the corpora.")],
    results: Path = RESULTS,
    work: Path = WORK,
) -> None:
    """Measure what is not in RESULTS/home_assistant.json. The models are kept in WORK, and know no home."""
    path, english, german = (
        results / "home_assistant.json",
        work / "home-assistant",
        work / "home-assistant-de",
    )
    parser = meant.load(english) if english.exists() else training.train(english)
    rows = [json.loads(line) for line in (data / "home-assistant/test.jsonl").read_bytes().splitlines()]
    recordings = meant.read_examples(data / "slurp/asr-test.jsonl")
    for name in SYSTEMS:
        # The rows at even places were for development.
        once(path, f"test {name}", lambda name=name: own_tests(name, parser, rows[1::2]))
        system = make_system(name, parser, make_home(SLURP_HOME))
        once(path, f"slurp {name}", lambda system=system: slurp(system, recordings))

    (kept, held), home = split_templates("de"), make_home(GERMAN_HOME)
    if not german.exists():
        training.train_on(kept, Home(), german, 4000, meant.Config(), progress=True)
    cases = cache(lambda: list(held_out(kept, held, Home.model_validate(GERMAN_HOME), 300)))
    for name in "hassil", "meant":
        system = make_system(name, meant.load(german), home, kept)
        once(
            path, f"german {name}", lambda system=system: score_labelled([(system, *one) for one in cases()])
        )
    print(render(results), render_slurp(results), render_german(results), sep="\n")


if __name__ == "__main__":
    typer.run(main)
