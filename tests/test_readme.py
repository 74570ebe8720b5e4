"""The README's examples, run as they stand."""

import json
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
BLOCKS = re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"))
COMMANDS = [
    shlex.split(line, comments=True) for kind, text in BLOCKS if kind == "sh" for line in text.splitlines()
]


def block(kind):
    (text,) = (text for its, text in BLOCKS if its == kind)
    return text


def without_confidence(result):
    slots = [{**slot, "confidence": None} for slot in result["slots"]]
    return {**result, "confidence": None, "overall_confidence": None, "slots": slots, "ranking": None}


def test_the_first_sentence_gives_its_json(run, demo):
    (command,) = (words for words in COMMANDS if "demo-model" in words and "parse" in words)
    found = json.loads(run("parse", demo[0], *command[3:])[1])
    assert without_confidence(found) == without_confidence(json.loads(block("json")))


def test_from_a_sheet_to_a_server(run, serving, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("examples.csv").write_text(block("csv"))
    commands = {
        words[1]: words[1:] for words in COMMANDS if words[0] == "meant" and "demo-model" not in words
    }
    for name in ("check", "train", "parse"):
        assert run(*commands.pop(name))[0] == 0
    exec(block("python"), {})
    assert f"# {capsys.readouterr().out.strip()}" in block("python")
    (curl,) = (words for words in COMMANDS if words[0] == "curl")
    with serving(*commands.pop("serve")[1:]) as (_, port):
        curl = [word.replace("localhost:5005", f"127.0.0.1:{port}") for word in curl]
        answer = subprocess.check_output([*curl, "--silent", "--noproxy", "*"], timeout=60)
    assert (json.loads(answer)["ranking"][0]["intent"], commands) == ("lights_off", {})


def test_links_lead_to_files_and_headings():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "x", page.read_text(encoding="utf-8"))
        for name, heading in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if heading:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                assert heading in [re.sub(r"[^a-z0-9 -]", "", t).replace(" ", "-") for t in titles], (
                    page,
                    heading,
                )
