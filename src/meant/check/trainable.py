"""What `check` and `train` both ask of data and config. It loads no torch."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from meant.check import examples as checks
from meant.check.examples import Finding
from meant.check.slot_values import SlotValues, learn_values
from meant.check.tokenizer import MAX_TOKENS, choose_encoder, peek_featuriser
from meant.config import Config
from meant.data.examples import Dataset, Example
from meant.data.profiles import ProfileSchema, learn_schema
from meant.errors import MeantError, raise_problems
from meant.lang.cues import read_cues
from meant.model.featuriser import Featuriser
from meant.text.tags import covered_words
from meant.text.words import split_words, word_forms

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Refusal(Finding):
    @property
    def is_error(self) -> bool:
        return True


class Checked(NamedTuple):
    """What checking has learnt of the data. `examples` are those with words."""

    examples: Sequence[Example]
    values: SlotValues
    schema: ProfileSchema


def check(examples: Dataset, whole: Dataset, config: Config) -> list[Finding]:
    """All that `train` would refuse, and then what is doubtful in the `whole` data, other splits included."""
    (_, values, _), errors = _inspect(examples, (), config)
    language = config.for_language(examples.language).language
    return [*errors, *checks.check(whole, [*values.types, *values.lists], language)]


def require_trainable(examples: Dataset, dev: Sequence[Example], config: Config) -> Checked:
    """The error names every problem."""
    checked, errors = _inspect(examples, dev, config)
    twins = [f"{e.place}: {twin.message}" for twin in checks.case_twins(examples) for e in twin.examples]
    raise_problems([*twins, *(error.message for error in errors)])
    counts = Counter(example.intent for example in checked.examples if example.intent is not None)
    if thin := [f"{intent} ({n})" for intent, n in sorted(counts.items()) if n < checks.FEW_EXAMPLES]:
        logger.warning(
            f"these intents have under {checks.FEW_EXAMPLES} examples and may be missed: {', '.join(thin)}"
        )
    _warn_of_lost_offsets(checked.examples)
    return checked


def _warn_of_lost_offsets(examples: Sequence[Example]) -> None:
    """A slot with no offsets is learnt as a choice among its values. Names and numbers need their offsets."""
    given: dict[str, list[tuple[Example, str]]] = {}
    for example in examples:
        for span in example.fixed:
            given.setdefault(span.name, []).append((example, str(span.value).casefold()))
    for name, found in given.items():
        said = [example for example, value in found if value in example.text.casefold()]
        if len(said) > len(found) / 2 and len({value for _, value in found}) > len(found) / 4:
            logger.warning(
                f"{said[0].place}: slot {name!r} has no `start` and `end`, so only its values in these "
                "examples can ever be found; give the offsets where words carry it"
            )


def _inspect(data: Dataset, dev: Sequence[Example], config: Config) -> tuple[Checked, list[Finding]]:
    errors: list[Finding] = []

    def attempt(step: Callable[[], T], fallback: T, *rows: Example) -> T:
        try:
            return step()
        except MeantError as error:
            errors.append(Refusal("refused", "".join(f"{row.place}: " for row in rows) + str(error), rows))
            return fallback

    usable = []
    for example in data:
        if word_forms(example.text):
            usable.append(example)
        else:
            logger.warning(f"{example.place}: {example.text or example.audio!r} has no words and is left out")
    if all(e.intent is None or e.negated or e.excluded for e in usable):
        errors.append(
            Refusal("refused", "there is nothing to learn: no example is a command with an intent", ())
        )
    if config.ensemble and (
        config.student
        or config.cross_attention
        or config.contrastive_attention
        or config.profile == "attention"
    ):
        errors.append(
            Refusal("refused", "ensemble: goes with neither a student nor the papers' attention", ())
        )
    values = attempt(lambda: learn_values(data, config.for_language(data.language)), SlotValues({}, {}, ()))
    with_profiles = usable if config.profile != "none" else []
    leave_out = config.leave_out if with_profiles else ()
    schema = attempt(lambda: learn_schema(with_profiles, leave_out), ProfileSchema([]))
    attempt(lambda: read_cues(None, config.cues), None)
    featuriser = attempt(lambda: _featuriser(usable, dev, config), None)
    for example in (*usable, *dev):
        attempt(partial(_check_row, example, schema, featuriser), None, example)
    return Checked(usable, values, schema), errors


def _texts(example: Example) -> list[str]:
    return [example.text, *(guess.text for guesses in example.heard for guess in guesses)]


def _featuriser(examples: Sequence[Example], dev: Sequence[Example], config: Config) -> Featuriser | None:
    """Short texts are within the default encoders' limit, so checking them needs no download."""
    lengths = (len(text.encode()) for example in (*examples, *dev) for text in _texts(example))
    if not config.encoder and max(lengths, default=0) < MAX_TOKENS // 2:
        return None
    return peek_featuriser(config.encoder or choose_encoder(examples))


def _check_row(example: Example, schema: ProfileSchema, featuriser: Featuriser | None) -> None:
    schema.encode(example.profile)
    if featuriser:
        for text in _texts(example):
            featuriser(word_forms(text))
    words, free_from = split_words(example.text), 0
    for span in example.slots if words else ():
        marked = example.text[span.start : span.end]
        if not (covered := covered_words(words, span.start, span.end)):
            raise MeantError(f"slot {span.name!r} is {marked!r}, which holds no word")
        if covered.start < free_from:
            raise MeantError(f"two slots share the word {words[covered[0]].form!r}; put a space between them")
        whole, free_from = example.text[words[covered[0]].start : words[covered[-1]].end], covered.stop
        if word_forms(whole) != word_forms(marked):
            logger.warning(
                f"{example.place}: slot {span.name!r} is {marked!r}, which cuts a word; "
                f"it is learnt as {whole!r}"
            )
