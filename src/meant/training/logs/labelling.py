"""From logged requests to pseudo-labelled rows: which are fit to learn from, and which are sure."""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meant.data.examples import SlotLabel
from meant.formats.logs import LoggedRequest
from meant.model.graphs import Floats
from meant.model.store import Model
from meant.parse.commands.command import forms_of
from meant.parse.commands.segmentation import find_commands
from meant.parse.parser import Parser
from meant.text.marks import spoken_words
from meant.text.tags import WordSpan, covered_words
from meant.text.words import Forms, Word, word_forms
from meant.traffic.candidates import Candidate, find_candidates
from meant.training.logs.vote import Vectors, Vote, vote
from meant.training.plan import Logged, Plan
from meant.training.rows import NO_INTENT, Row, Sentence

MAX_REQUESTS = 20_000
_MAX_EXAMPLES = 50
"""Of each intent, for the second encoder."""
_SURE_FROM, _OUT_OF_SCOPE_BELOW = 0.5, 0.2
# The more of a log is plainly out of scope, the more of the rest is too. These are two such shares, and the
# `scope` that a request needs at each.
_OUTSIDE_SHARES, _IN_SCOPE_FROM = (0.1, 0.3), (0.5, 0.7)
_SLOTS_FROM, _RISKY = 0.3, 0.2

Encode = Callable[[Sequence[Forms]], Floats]
Mask = NDArray[np.bool_]


class _Plain(NamedTuple):
    candidate: Candidate
    words: Sequence[Word]


def label(plan: Plan, first: Parser, encode: Encode, requests: Sequence[LoggedRequest]) -> Logged:
    """`first` was trained on the plan's examples, and `encode` gives another encoder's vectors."""
    if not (plain := _plain_requests(plan, first, requests)):
        return Logged()
    examples = _examples(plan)
    votes, find_spans = _vote(first, encode, plain, examples), _span_finder(plan)
    complaints = {row.intent for row in plan.rows if plan.cues and plan.cues.negated_in(row.typed.forms)}
    rejected = np.array([one.candidate.result.decision == "reject" for one in plain])
    early, late, outside = list[Row](), list[Row](), list[Row]()
    for one, intent, nearest, is_sure, is_outside in zip(
        plain, votes.intent.tolist(), votes.nearest.tolist(), *select(votes, rejected), strict=True
    ):
        forms, result = forms_of(one.words), one.candidate.result
        profile = plan.schema.encode(one.candidate.unlabelled.profile)
        agreed = result.ranking[0].intent == plan.labels.intents[intent]
        if is_outside:
            outside.append(Row(Sentence(forms), (), plan.labels.intent_numbers.get(None, NO_INTENT), profile))
        if not is_sure:
            continue
        if plan.schema.fields and not agreed:  # The second encoder knows nothing of the profile.
            continue
        if plan.cues and plan.cues.negated_in(forms) and intent not in complaints:  # The model may miss one.
            continue
        row = Row(Sentence(forms, find_spans(one, intent) if agreed else None), (), intent, profile)
        (late if examples[nearest].typed.forms in plan.held_out else early).append(row)
    return Logged(early, late, outside)


def select(votes: Vote, rejected: Mask) -> tuple[Mask, Mask]:
    """The requests that are surely of their intent, and those that are surely out of scope."""
    outside = rejected & (votes.scope < _OUT_OF_SCOPE_BELOW)
    in_scope = votes.scope >= np.interp(outside.mean(), _OUTSIDE_SHARES, _IN_SCOPE_FROM)
    return in_scope & (votes.probability >= _SURE_FROM), outside


def _vote(first: Parser, encode: Encode, plain: Sequence[_Plain], examples: Sequence[Row]) -> Vote:
    names = [word_forms(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)) or (name,) for name in first.intents]
    vectors = encode(
        [*(forms_of(one.words) for one in plain), *(row.typed.forms for row in examples), *names]
    )
    probabilities = np.zeros((len(plain), len(names)))
    for own, (candidate, _) in zip(probabilities, plain, strict=True):
        for ranked in candidate.result.ranking:
            own[first.model.intent_numbers[ranked.intent]] = ranked.confidence
    parts = Vectors(*np.split(vectors, [len(plain), len(plain) + len(examples)]))
    return vote(probabilities, parts, np.array([row.intent for row in examples]))


def _plain_requests(plan: Plan, first: Parser, requests: Sequence[LoggedRequest]) -> list[_Plain]:
    """The words of an answer to a question need not show its intent. Dev data must stay unseen."""
    taken = {forms for row in (*plan.rows, *plan.dev, *plan.spoken) for forms in row.texts}
    taken.update(plan.dev_out_of_scope)
    found = []
    for candidate in find_candidates(first, [one for one in requests if not one.expect], MAX_REQUESTS):
        if (words := _plain_words(first.model, candidate)) and forms_of(words) not in taken:
            taken.add(forms_of(words))
            found.append(_Plain(candidate, words))
    return found


def _plain_words(model: Model, candidate: Candidate) -> Sequence[Word]:
    """Less any fillers. No words, if the request may be negated, corrected or several commands."""
    text, profile = candidate.request.text, model.schema.encode(candidate.unlabelled.profile)
    said = spoken_words(text)
    command, *others = find_commands(model, text, said, model.featuriser(forms_of(said)), profile)
    clause = command.clause
    dropped = {word.form for word in said if word not in clause.words} - model.wording.filler_words
    return (
        ()
        if others or dropped or clause.negated or clause.excluded or clause.risk >= _RISKY
        else clause.words
    )


def _examples(plan: Plan) -> list[Row]:
    groups: list[dict[Forms, Row]] = [{} for _ in range(plan.labels.in_scope)]
    for row in random.Random(plan.config.seed).sample(plan.rows, len(plan.rows)):
        if row.intent < len(groups) and len(groups[row.intent]) < _MAX_EXAMPLES:
            groups[row.intent][row.typed.forms] = row
    return [row for group in groups for row in group.values()]


def _span_finder(plan: Plan) -> Callable[[_Plain, int], list[WordSpan] | None]:
    """The model's own slots, if it is fairly sure of them and the intent's examples have the like."""
    tags = {plan.labels.slots[slot]: number for number, tag in enumerate(plan.tags) for slot in tag.members}
    early = (row for row in plan.rows if row.typed.forms not in plan.held_out)
    known = {(row.intent, span.slot) for row in early for span in row.typed.spans or ()}

    def find(plain: _Plain, intent: int) -> list[WordSpan] | None:
        result, spans = plain.candidate.result, []
        if (
            result.overall_confidence is not None
            and result.overall_confidence < _SLOTS_FROM * result.confidence
        ):
            return None
        for slot in result.slots:
            if words := covered_words(plain.words, slot.start, slot.end):
                tag = tags.get(SlotLabel(slot.name, slot.role, slot.group), -1)
                spans.append(WordSpan(tag, words.start, words.stop))
        return spans if all((intent, span.slot) in known for span in spans) else None

    return find
