"""Making a sentence from a template of `meant.lang.cues`."""

from collections.abc import Iterator, Mapping, Sequence

from meant.lang.cues import Template
from meant.text.tags import Cue
from meant.training.rows import Sentence


def fill(
    template: Template, cue: Cue, parts: Sequence[Sentence] = (), named: Mapping[str, Sentence] | None = None
) -> Sentence:
    """Words in brackets are marked as `cue`. `*` and `_` take the `parts` in order."""
    sentence, rest, inside = Sentence((), ()), iter(parts), False
    for item in template:
        if item in ("[", "]"):
            inside = item == "["
        elif item in ("*", "_"):
            sentence += next(rest)
        else:
            sentence += (named or {}).get(item) or Sentence.of((item,), cue if inside else Cue.KEEP)
    return sentence


def matches(pattern: Template, sentence: Sentence, start: int = 0) -> Iterator[list[Sentence]]:
    """Each way in which `*` can take some words and `_` one, without cutting a slot."""
    if not pattern:
        if start == len(sentence):
            yield []
    elif pattern[0] in ("*", "_"):
        for stop in range(start + 1, start + 2 if pattern[0] == "_" else len(sentence) + 1):
            for rest in matches(pattern[1:], sentence, stop) if stop in sentence.gaps else ():
                yield [sentence[start:stop], *rest]
    elif sentence.forms[start : start + 1] == pattern[:1] and not sentence[start : start + 1].spans:
        yield from matches(pattern[1:], sentence, start + 1)


def rewrites(
    rules: Sequence[Sequence[Template]], sentence: Sentence
) -> list[list[tuple[Template, list[Sentence]]]]:
    """For each rule that fits the sentence, the right sides of its wordings that do, with their parts."""
    found: dict[Template, list[Sentence] | None] = {}
    fitting = []
    for rule in rules:
        options = []
        for wording in rule:
            pattern, template = wording[: wording.index(">")], wording[wording.index(">") + 1 :]
            if pattern not in found:
                found[pattern] = next(matches(pattern, sentence), None)
            if parts := found[pattern]:
                options.append((template, parts))
        fitting += [options] * bool(options)
    return fitting
