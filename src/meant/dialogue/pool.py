"""A slot's value, from all the tries at it. What was refused is never chosen again."""

from collections.abc import Sequence
from typing import Any

from meant.dialogue.call import Call
from meant.dialogue.fields import same
from meant.dialogue.state import Held, Task

Weighted = Sequence[tuple[Any, float]]

MAX_TRIES = 4
MAX_REFUSED = 6
_LAST_WORDING = 3
_POOL_SIZE = 24
# The weight with which a value that is left over is worth a question, before the caller is asked again and
# once they have been asked in all three ways.
_WORTH_OFFERING, _WORTH_OFFERING_LAST = 0.3, 0.1


def by_rank(values: Sequence[Any]) -> Weighted:
    total = sum(1 / rank for rank in range(1, len(values) + 1))
    return [(value, 1 / rank / total) for rank, value in enumerate(values, 1)]


def take(call: Call, task: Task, key: str, candidates: Weighted, *, sure: bool = False) -> bool:
    """Hold the best of a try's values, which come likeliest first. Returns whether anything changed."""
    held, first = task.held(key), candidates[0][0]
    if same(first, held.value):
        if changed := sure and not held.settled and call.state.asked.kind != "value":
            held.settled = True
        return changed
    if held.value is not None:
        # A value that is corrected in its read-back was misheard. Otherwise the caller changed their mind.
        if call.state.asked.slot == key:
            refuse(call, task, key, held.value)
        else:
            held.pool = []
    _add(held, candidates)
    open_ = [one for one in held.pool if not is_refused(held, one[0])]
    fresh = [one for one in open_ if any(same(one[0], value) for value, _ in candidates)]
    hold(call, task, key, first if sure and not is_refused(held, first) else fresh[0][0] if fresh else None)
    held.settled = sure and same(first, held.value)
    return held.value is not None


def hold(call: Call, task: Task, key: str, value: Any) -> None:
    held = task.held(key)
    held.value, held.settled, held.piece, task.agreed = value, False, [], False
    _discuss(call, key, value)


def clear(call: Call, task: Task, key: str) -> None:
    """The slot is to be asked for anew."""
    hold(call, task, key, None)
    task.held(key).pool = []
    if key not in call.needs(task):  # Without it the task may be another than was meant.
        task.doubt = task.doubt or "whole"


def refuse(call: Call, task: Task, key: str, value: Any) -> None:
    held = task.held(key)
    held.refused = [*(one for one in held.refused if not same(one, value)), value][-2 * MAX_REFUSED :]
    if same(held.value, value):
        hold(call, task, key, None)
        held.tries = max(held.tries, bool(held.pool))
    if same(call.state.kept.get(key), value):
        del call.state.kept[key]
    _discuss(call, key, value)


def rule_out(call: Call, task: Task, key: str, value: Any) -> None:
    """A caller who is away from Monday to Wednesday has ruled out Tuesday."""
    refuse(call, task, key, value)
    if isinstance(value, dict):
        held = task.held(key)
        held.ruled_out = [*held.ruled_out, value][-MAX_REFUSED:]
        if held.value is not None and is_refused(held, held.value):
            hold(call, task, key, None)


def is_refused(held: Held, value: Any) -> bool:
    is_ruled_out = any(_lies_in(value, bounds) for bounds in held.ruled_out)
    return is_ruled_out or any(same(value, one) for one in held.refused)


def is_declined(task: Task, key: str) -> bool:
    """Eight being full on Friday says nothing of Saturday, so the program's refusal holds only while the
    task's other values are as they were.
    """
    values = task.values()
    return any(
        slot == key and key in values and all(same(values.get(k, v), v) for k, v in then.items())
        for slot, then in task.declined
    )


def runner_up(held: Held) -> Any:
    """A value to read back in place of asking again, or when the tries are spent."""
    value, weight = next((one for one in held.pool if not is_refused(held, one[0])), (None, 0.0))
    is_worth_it = weight >= (_WORTH_OFFERING_LAST if held.tries >= _LAST_WORDING else _WORTH_OFFERING)
    return value if is_worth_it and len(held.refused) < MAX_REFUSED else None


def _add(held: Held, candidates: Weighted) -> None:
    pool = held.pool
    for value, weight in candidates:
        at = next((i for i, (other, _) in enumerate(pool) if same(value, other)), None)
        if at is None:
            pool.append((value, round(weight, 4)))
        else:
            pool[at] = pool[at][0], round(pool[at][1] + weight, 4)
    held.pool = sorted(pool, key=lambda one: -one[1])[:_POOL_SIZE]


def _discuss(call: Call, key: str, value: Any) -> None:
    if call.fields[key].kind in ("date", "time", "datetime") and isinstance(value, str):
        call.state.discussed[key] = value


def _lies_in(value: Any, bounds: Any) -> bool:
    if not isinstance(bounds, dict) or bounds.keys() != {"from", "to"}:
        return False
    try:
        return bool((bounds["from"] or value) <= value <= (bounds["to"] or value))
    except TypeError:
        return False
