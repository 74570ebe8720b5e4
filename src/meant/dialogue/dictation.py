"""A code or a phone number that comes in pieces, by voice or on the keypad."""

from collections.abc import Sequence

from meant.dialogue import pool
from meant.dialogue.call import Call
from meant.dialogue.hearing import Said
from meant.dialogue.state import Task
from meant.values.codes import may_go_on, read_piece
from meant.values.typed import read_text

_MAX_READINGS = 8


def pieces_in(call: Call, key: str, said: Said) -> list[str]:
    """What the words may spell: all of them, or those that the parser took for the slot."""
    slot = call.fields[key]
    if not slot.kind or not slot.comes_in_pieces:
        return []
    texts = [
        said.rests[0],
        *(one.text for one in said.result.slots if one.name == slot.name),
        *said.rests[1:3],
    ]
    found = (piece for text in texts for piece in read_piece(slot.kind, text, slot.context(call.now)))
    return list(dict.fromkeys(found))[:_MAX_READINGS]


def whole_values(call: Call, key: str, spellings: Sequence[str]) -> list[str]:
    """Those that are a value of the slot as they stand."""
    slot = call.fields[key]
    if not slot.kind:
        return []
    found = (read_text(slot.kind, " ".join(one), slot.context(call.now)) for one in spellings)
    return list(dict.fromkeys(one.value for one in found if one and one.value and not one.doubt))


def go_on(call: Call, task: Task, key: str, pieces: Sequence[str]) -> bool:
    """Join a piece to what came before it, which may have been read back too soon."""
    held = task.held(key)
    starts = held.piece or ([held.value] if isinstance(held.value, str) else [])
    # A caller who was cut off starts again.
    joined = [start + piece for start in starts for piece in pieces if not piece.startswith(start[:4])]
    return begin(call, task, key, joined[:_MAX_READINGS])


def begin(call: Call, task: Task, key: str, spellings: Sequence[str]) -> bool:
    if whole := whole_values(call, key, spellings):
        return pool.take(call, task, key, pool.by_rank(whole))
    slot = call.fields[key]
    if begun := [one for one in spellings if slot.kind and may_go_on(slot.kind, one, slot.context(call.now))]:
        pool.hold(call, task, key, None)
        task.held(key).piece = begun
    return bool(begun)


def take_keys(call: Call, task: Task, key: str, keys: str) -> bool:
    """`#` ends a value. A keypad is not misheard, but a finger slips, so all but a number is read back."""
    slot, digits = call.fields[key], keys.removesuffix("#")
    if slot.comes_in_pieces:
        is_taken = bool(task.held(key).piece) and go_on(call, task, key, [digits])
        is_taken = is_taken or (bool(digits) and begin(call, task, key, [digits]))
        if keys.endswith("#") and task.held(key).piece:
            task.held(key).piece = []
            return False
        return is_taken
    found = read_text(slot.kind, f"{digits}#", slot.context(call.now)) if slot.kind else None
    if not found or found.value is None:
        return False
    sure = slot.kind == "number" and not found.doubt
    return pool.take(call, task, key, pool.by_rank([found.value, *found.alternatives]), sure=sure)
