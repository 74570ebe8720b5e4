"""What hassil's parsed templates can say: their slots, their words, and one sentence at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from hassil.expression import (
    Alternative,
    Expression,
    Group,
    ListReference,
    Permutation,
    RuleReference,
    Sentence,
    TextChunk,
)

from meant.errors import MeantError
from meant.text.words import split_words

# The most slot combinations of one template. Home Assistant's have a few dozen at most.
MAX_COMBINATIONS = 1000

Rules = Mapping[str, Sentence]


class Reference(NamedTuple):
    """`{list:slot}` in a template."""

    slot: str
    list: str


Combination = frozenset[Reference]


def _resolved(expression: Expression, rules: Rules) -> Expression:
    if not isinstance(expression, RuleReference):
        return expression
    if expression.rule_name not in rules:
        raise MeantError(f"there is no expansion rule <{expression.rule_name}>")
    return _resolved(rules[expression.rule_name].expression, rules)


def combinations(expression: Expression, rules: Rules) -> set[Combination]:
    """Each set of slots that a sentence of the template can have."""
    expression = _resolved(expression, rules)
    if isinstance(expression, ListReference):
        return {frozenset({Reference(expression.slot_name, expression.list_name)})}
    found: set[Combination] = {frozenset()}
    if isinstance(expression, Alternative):
        return set().union(*(combinations(item, rules) for item in expression.items)) or found
    for item in expression.items if isinstance(expression, Group) else ():
        found = {old | new for new in combinations(item, rules) for old in found}
        if len(found) > MAX_COMBINATIONS:
            raise MeantError(f"it is past the limit of {MAX_COMBINATIONS:,} combinations of slots")
    return found


def vocabulary(expression: Expression, rules: Rules) -> frozenset[str]:
    """Every word outside the slots. A word may be spread over several parts, as in `light[s]`."""
    words: set[str] = set()

    def add(begun: str, text: str) -> str:
        found = split_words(whole := begun + text)
        still_open = bool(found) and found[-1].end == len(whole)
        words.update(word.form for word in found[: len(found) - still_open])
        return whole[found[-1].start :] if still_open else ""

    def walk(part: Expression, begun: set[str]) -> set[str]:
        part = _resolved(part, rules)
        if isinstance(part, Alternative):
            return set().union(*(walk(item, begun) for item in part.items))
        if isinstance(part, Group):
            for item in part.items:
                begun = walk(item, begun)
            return begun
        return {add(one, part.original_text if isinstance(part, TextChunk) else " ") for one in begun}

    for one in walk(expression, {""}):
        add(one, " ")
    return frozenset(words)


def expand(
    expression: Expression,
    rules: Rules,
    choose: Callable[[Sequence[Expression]], Expression],
    order: Callable[[Sequence[Expression]], Sequence[Expression]] = list,
) -> Iterator[str | Reference]:
    """One sentence, as pieces of text and slots. hassil's own sampler lists them all, and drops the slots."""
    expression = _resolved(expression, rules)
    if isinstance(expression, TextChunk):
        yield expression.original_text
    elif isinstance(expression, ListReference):
        yield Reference(expression.slot_name, expression.list_name)
    elif isinstance(expression, Alternative):
        yield from expand(choose(expression.items), rules, choose, order)
    elif isinstance(expression, Group):
        for item in order(expression.items) if isinstance(expression, Permutation) else expression.items:
            yield from expand(item, rules, choose, order)
