"""A second opinion on joins and corrections, from the intents of the words on either side.

In a story, "and" joins all manner of clauses, and one thing is said in several ways. Its wording alone does
not show whether it holds one command or two.
"""

from collections.abc import Sequence
from typing import NamedTuple

from meant.model.graphs import Floats
from meant.model.manifest import ACCEPT_FROM, CONFIRM_FROM
from meant.model.store import Model
from meant.parse.commands.clauses import SEVERAL, Clause, Suspicion
from meant.parse.commands.command import Command, forms_of
from meant.parse.commands.scores import score
from meant.text.tags import Cue
from meant.text.words import Word, find_phrases

# Each reading runs the encoder, so slight suspicions stand unread, and so do those past this many.
_SLIGHT, _MOST_READINGS = 0.05, 6


class _Wish(NamedTuple):
    intent: int | None
    """`None` where the words would be rejected."""
    confidence: float


def reread(model: Model, command: Command, profile: Floats) -> Command:
    """The command, suspected of what would change it, and cleared of what would not."""
    clause = command.clause
    joins = {start for start, _ in find_phrases(command.forms, model.wording.joins)}
    if (clause.risk < _SLIGHT and not joins) or clause.negated or clause.excluded:
        return command
    joins.update(
        one.at for one in clause.suspicions if one.doubt is SEVERAL and one.at and one.risk >= _SLIGHT
    )
    reader = _Rereader(model, command, profile)
    suspicions = reader.standing() + reader.second_commands(sorted(joins))
    return command._replace(clause=clause._replace(suspicions=suspicions))


class _Rereader:
    def __init__(self, model: Model, command: Command, profile: Floats) -> None:
        self._model, self._command, self._profile = model, command, profile
        self._words, self._wishes = command.clause.words, dict[tuple[Word, ...], _Wish]()

    def second_commands(self, joins: Sequence[int]) -> list[Suspicion]:
        """Where each side of a join would be accepted by itself, with an intent of its own."""
        tags = self._command.encoded.tag_scores.argmax(1)
        for at in [at for at in joins if 1 < at < len(self._words) - 2 and not tags[at]][:_MOST_READINGS]:
            if (after := self._wish(self._words[at:])).confidence < ACCEPT_FROM:
                continue
            before = self._wish(self._words[:at])
            if before.confidence >= ACCEPT_FROM and before.intent != after.intent:
                return [Suspicion(SEVERAL, before.confidence * after.confidence)]
        return []

    def standing(self) -> list[Suspicion]:
        """Only an intent without slots can be cleared, as any word may be a value that was missed."""
        clause, manifest = self._command.clause, self._model.manifest
        intent = self._wish(self._words).intent if clause.risk >= _SLIGHT else None
        if intent is None or manifest.intent_tags[intent] or manifest.fixed_slots:
            return list(clause.suspicions)
        moot = set()
        for suspicion in sorted(clause.suspicions, key=lambda one: -one.risk)[:_MOST_READINGS]:
            if suspicion.risk < _SLIGHT or suspicion.at is None or not self._is_moot(suspicion, intent):
                break
            moot.add(suspicion)
        return [one for one in clause.suspicions if one not in moot]

    def _is_moot(self, suspicion: Suspicion, intent: int) -> bool:
        after = self._wish(self._words[suspicion.at :]).intent
        if suspicion.doubt is SEVERAL:  # A part that is no command is a remark, unless a join is likely.
            parts = {self._wish(self._words[: suspicion.at]).intent, after}
            return parts == {intent} or (parts == {intent, None} and suspicion.risk < 0.5)
        unedited = [word for word, cue in self._command.clause.said if cue not in (Cue.FILLER, Cue.JOIN)]
        return after == intent == self._wish(unedited).intent

    def _wish(self, words: Sequence[Word]) -> _Wish:
        if not words:
            return _Wish(None, 0.0)
        if (key := tuple(words)) not in self._wishes:
            model, part = self._model, self._command
            if words != self._words:
                encoded = model.graphs.encode(model.featuriser(forms_of(words)), self._profile)
                part = Command(part.text, Clause.whole(words), encoded)
            probabilities, evidence = score(model, part, part.encoded.vector, self._profile)
            confidence = model.selector.confidence_in_part(evidence)
            intent = int(probabilities[: len(model.manifest.intents)].argmax())
            self._wishes[key] = _Wish(intent if confidence >= CONFIRM_FROM else None, confidence)
        return self._wishes[key]
