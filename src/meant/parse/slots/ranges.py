"""What becomes of a range: it is a slot's value, or its ends are the values of slots that are bounds."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from meant.model.usage import End
from meant.parse.slots.drafts import Draft, Drafts, TypedSlot
from meant.values.mentions import ends_range, is_bound, is_link
from meant.values.tokens import Token, tokenise
from meant.values.typed import read_tokens
from meant.values.value import Value


def open_end(value: Value | None) -> End | None:
    """The one end that an open range has."""
    if not value or not isinstance(value.value, dict) or None not in value.value.values():
        return None
    return "to" if value.value["from"] is None else "from"


def settle_ranges(drafts: Drafts, typed: Mapping[int, TypedSlot]) -> None:
    """Leave a bound out of its slot's value, where the slot already says what the bound does."""
    for draft in list(drafts.slots):
        if (
            not draft.value
            or not isinstance(draft.value.value, dict)
            or typed[draft.tag].context.settings.range
        ):
            continue
        tokens = tokenise(drafts.text, typed[draft.tag].context.language, draft.start, draft.end)
        if end := open_end(draft.value):
            _settle_bound(drafts, typed, draft, tokens, end)
        elif not typed[draft.tag].takes_ranges:
            _part_ends(drafts, typed, draft, tokens)
    for first, second in pairwise(draft for draft in drafts.slots if draft.tag in typed):
        if typed[first.tag].use.end == "from" and second.tag == other_end(typed, first.tag):
            gap = tokenise(drafts.text, typed[first.tag].context.language, first.end, second.start)
            if gap and all(
                is_link(token) or is_bound(token) for token in gap
            ):  # The order says which is which.
                first.twin, second.twin = second.tag, first.tag


def other_end(typed: Mapping[int, TypedSlot], tag: int) -> int | None:
    """The slot that holds the other bound of this one's window."""
    own = typed[tag]
    ends = {"from", "to"}
    others = [t for t, slot in typed.items() if slot.kind == own.kind and {slot.use.end, own.use.end} == ends]
    return others[0] if len(others) == 1 else None


def _settle_bound(
    drafts: Drafts, typed: Mapping[int, TypedSlot], draft: Draft, tokens: Sequence[Token], end: End
) -> None:
    twin = other_end(typed, draft.tag)
    if twin is not None and (typed[draft.tag].use.end == end or drafts.unfilled([twin])):
        draft.tag, draft.twin = (draft.tag, twin) if typed[twin].use.end != end else (twin, draft.tag)
    slot, said = typed[draft.tag], _without_bounds(tokens)
    if not (plain := read_tokens(slot.kind, said, slot.context)) or not draft.value:
        return
    lead = [
        token
        for token in tokens
        if token.end <= said[0].start and (is_bound(token) or "from" in token.meanings)
    ]
    is_taught = len(lead) == 1 and lead[0].text.lower() in slot.use.leads
    is_taught |= (
        len(said) == len(tokens) and not slot.takes_ranges
    )  # `from` before it may only mark the slot.
    is_own_end = slot.use.end == end and plain.value == draft.value.value[end] and not slot.takes_ranges
    has_start = any(map(ends_range, lead)) and any(
        other.end <= draft.start and other.tag != draft.tag and typed[other.tag].kind == slot.kind
        for other in drafts.slots
        if other.tag in typed
    )
    if is_taught or is_own_end or has_start:
        drafts.read.append((draft.start, draft.end))
        draft.start, draft.end, draft.value = said[0].start, said[-1].end, plain


def _without_bounds(tokens: Sequence[Token]) -> Sequence[Token]:
    kept = [i for i, token in enumerate(tokens) if not is_bound(token) and not is_link(token)]
    return tokens[kept[0] : kept[-1] + 1] if kept else ()


def _part_ends(drafts: Drafts, typed: Mapping[int, TypedSlot], draft: Draft, tokens: Sequence[Token]) -> None:
    """`between two and four` fills both slots of a window."""
    if (twin := other_end(typed, draft.tag)) is None or not drafts.unfilled([twin]):
        return
    tags = sorted((draft.tag, twin), key=lambda tag: typed[tag].use.end != "from")
    for at in (i for i, token in enumerate(tokens) if is_link(token) or is_bound(token)):
        ends = [
            Draft(tag, said[0].start, said[-1].end, draft.probability, value, twin=sum(tags) - tag)
            for tag, said in zip(tags, map(_without_bounds, (tokens[:at], tokens[at:])), strict=True)
            if (value := read_tokens(typed[tag].kind, said, typed[tag].context))
        ]
        if len(ends) == 2:
            drafts.read.append((draft.start, draft.end))
            for one in ends:
                drafts.add(one)
            return
