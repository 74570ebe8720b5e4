"""Finding the commands of one hypothesis."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from meant.model.featuriser import Tokens
from meant.model.graphs import Floats
from meant.model.manifest import CONFIRM_FROM
from meant.model.store import Model
from meant.model.wording import Wording
from meant.parse.commands.clauses import SEVERAL, Clause, Suspicion, is_plain, meant_or_not, split_clauses
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.scores import score
from meant.text.tags import Cue
from meant.text.words import Forms, Word, after_commas

_MARK = re.compile("[,;.?!，；。？！]")
# What such a mark is worth, in cue score.
_PAUSE = 5.0


def find_commands(
    model: Model, text: str, words: Sequence[Word], tokens: Tokens, profile: Floats
) -> list[Command]:
    """A plain text is encoded once. Any other has each command encoded again, by itself."""
    return [_minding_commas(model, one) for one in _split(model, text, words, tokens, profile)]


def _minding_commas(model: Model, command: Command) -> Command:
    if not (positions := after_commas(command.text, command.clause.words)):
        return command
    scores = command.encoded.tag_scores.copy()
    scores[positions, 2::2] += [tag.past_comma for tag in model.manifest.tags]
    return command._replace(encoded=command.encoded._replace(tag_scores=scores))


def _split(model: Model, text: str, words: Sequence[Word], tokens: Tokens, profile: Floats) -> list[Command]:
    whole = model.graphs.encode(tokens, profile)
    hesitant = _hesitations(model.wording, text, words)
    if whole.cue_scores is None or (is_plain(scores := meant_or_not(whole.cue_scores)) and not hesitant):
        return [Command(text, Clause.whole(words), whole)]
    encoded = {forms_of(words): whole}

    def command(clause: Clause) -> Command:
        if (forms := forms_of(clause.words)) not in encoded:
            encoded[forms] = model.graphs.encode(model.featuriser(forms), profile)
        return Command(text, clause, encoded[forms], edited=len(forms) < len(words))

    tags = whole.tag_scores.argmax(1).tolist()
    scores = _check_fillers(model.wording, forms_of(words), scores)
    for i in hesitant:
        if scores[i].argmax() in (Cue.KEEP, Cue.FILLER):
            scores[i, Cue.FILLER] = scores[i].max() + _PAUSE
    _check_exclusions(model.wording, text, words, scores)
    _check_pauses(text, words, scores)
    commands, merged = list(map(command, split_clauses(words, scores, tags))), False
    joined: list[int] = []
    for first, second in pairwise(commands):
        start, stop = words.index(first.clause.words[-1]) + 1, words.index(second.clause.words[0]) + 1
        has_join = Cue.JOIN in scores[start:stop].argmax(1)
        if not has_join and second.forms[: len(first.forms)] == first.forms:  # A false start.
            begin = words.index(first.clause.words[0])
            scores[begin:start, Cue.FILLER] = scores[begin:start].max(1) + _PAUSE
            merged = True
        elif _are_one(model, first, second, has_join, profile):
            scores[start:stop, [Cue.JOIN, Cue.START]] = -np.inf
            scores[start:stop, Cue.KEEP] += 2
            joined, merged = joined + [first.clause.end] * has_join, True
    if not merged:
        return commands
    return [command(_maybe_several(clause, joined)) for clause in split_clauses(words, scores, tags)]


def _maybe_several(clause: Clause, joins: Sequence[int]) -> Clause:
    """`joins` are offsets in the text."""
    inside = (at for at in joins if clause.start < at < clause.end)
    return clause.suspecting(
        *(Suspicion(SEVERAL, 0.5, sum(w.end <= at for w in clause.words)) for at in inside)
    )


def _hesitations(wording: Wording, text: str, words: Sequence[Word]) -> list[int]:
    """Their positions. One example with an "um" teaches the network to keep it, so they go by a list.

    In capitals they may be the letters of a code.
    """
    return [
        i
        for i, word in enumerate(words)
        if word.form in wording.hesitations and not text[word.start : word.end].isupper()
    ]


def _check_fillers(wording: Wording, forms: Forms, cue_scores: Floats) -> Floats:
    """The scores, less sure of a filler where dropping it wrongly would change the command.

    A name may look like one, so a filler needs a word that fillers have, or must be a repetition. A polite
    negation may look like one, as in "I'd prefer it if you didn't", but not with known words and no negative.
    """
    scores, is_filler = cue_scores.copy(), cue_scores.argmax(1) == Cue.FILLER
    for marked, group in groupby(range(len(forms)), is_filler.item):
        if not marked:
            continue
        start, stop = (positions := list(group))[0], positions[-1] + 1
        said = set(forms[start:stop])
        if said.isdisjoint(wording.filler_words) and said.isdisjoint(forms[stop : stop + 3]):
            scores[start:stop, Cue.KEEP] = scores[start:stop, Cue.FILLER]
            scores[start:stop, Cue.FILLER] = -np.inf
        elif said <= wording.filler_words and said.isdisjoint(wording.negative_words):
            scores[start:stop, Cue.NEGATION] = -np.inf
        for i in positions[-4:] if stop < len(forms) else ():
            if forms[i] in wording.negative_words and forms[i + 1] not in wording.negative_words[forms[i]]:
                scores[i, Cue.NEGATION] = cue_scores[i, Cue.FILLER] - 0.5
    return scores


def _check_exclusions(wording: Wording, text: str, words: Sequence[Word], scores: Floats) -> None:
    """The network sees no punctuation. In "not Friday, Monday", what follows the comma is likely wanted."""
    is_excluded = scores.argmax(1) == Cue.EXCLUDED
    for marked, group in groupby(range(len(words)), is_excluded.item):
        span = list(group)
        if marked and span[0] and words[span[0] - 1].form in wording.negative_words:
            commas = [b for a, b in pairwise(span) if "," in text[words[a].end : words[b].start]]
            if len(commas) == 1:
                wanted = slice(commas[0], span[-1] + 1)
                scores[wanted, Cue.KEEP] = scores[wanted, Cue.EXCLUDED] + 0.5


def _check_pauses(text: str, words: Sequence[Word], scores: Floats) -> None:
    """Between plain words, punctuation starts a command if the network finds that at all likely."""
    is_plain_word = scores.argmax(1) == Cue.KEEP
    for i in range(3, len(words) - 2):
        is_likely = scores[i, Cue.START] > scores[i, Cue.KEEP] - _PAUSE
        if (
            is_likely
            and is_plain_word[i - 2 : i + 2].all()
            and _MARK.search(text, words[i - 1].end, words[i].start)
        ):
            scores[i, Cue.START] = scores[i, Cue.KEEP] + 2


def _are_one(model: Model, first: Command, second: Command, has_join: bool, profile: Floats) -> bool:
    """Two clauses may be one request with its details, as in "this is Ann and I need a table".

    They are if they have one intent and fill no slot twice. With no join between them, so they are if one is
    no command at all.
    """
    if any(command.clause.negated or command.clause.excluded for command in (first, second)):
        return False
    each = [score(model, command, command.encoded.vector, profile) for command in (first, second)]
    if not has_join and min(model.selector.confidence_in_part(one.evidence) for one in each) < CONFIRM_FROM:
        return True
    if (intent := int(each[0].probabilities.argmax())) != each[1].probabilities.argmax():
        return False
    found = [model.decoder.decode(command.encoded.tag_scores, intent).spans for command in (first, second)]
    return not set.intersection(*({span.slot for span, _ in spans} for spans in found))
