"""Settling how far a command reaches, since Home Assistant takes a missing target to mean every device."""

from collections.abc import Sequence

from meant.home_assistant.drafts import Declined, Draft, is_timer, only_answers
from meant.home_assistant.grammar import Grammar
from meant.home_assistant.names import Names

_SWITCHES = ("HassTurnOn", "HassTurnOff")
_DOORS = (None, "door", "garage", "gate")
_UNITS = {"hours": 3600, "minutes": 60, "seconds": 1}


def settle(drafts: Sequence[Draft], grammar: Grammar, names: Names, area: str | None) -> None:
    """Fill in the satellite's `area`, and add the doubts that a command's reach raises."""
    names_any = any(draft.has_target for draft in drafts)
    for draft in drafts:
        if is_timer(draft.intent):
            _whole_units(draft)
            continue
        if not draft.has_target and draft.block.is_local and area:
            draft.slots["area"] = draft.said["area"] = area
            if names_any and not only_answers(draft.intent):  # "Turn on the lamp and dim it."
                draft.doubts.append("it may be meant for another command's target")
        if reaches_everywhere(draft, grammar) and (draft.block.is_local or not draft.is_exact):
            draft.doubts.append("it would reach the whole home")
        domains = _named(draft, names, area) if "name" in draft.said else _in_place(draft, names)
        if not draft.is_exact and not only_answers(draft.intent) and any(_guards(draft, *d) for d in domains):
            if draft.has_stray_words:  # "Close the front door" must not be met with an offer to unlock it.
                raise Declined("it would work a lock or open a door, and its words do not say so")
            draft.doubts.append("it works a lock or opens a door")


def reaches_everywhere(draft: Draft, grammar: Grammar) -> bool:
    if draft.has_target or only_answers(draft.intent) or is_timer(draft.intent):
        return False
    return draft.block.is_local or any(form.targets - {"name"} for form in grammar.forms[draft.intent])


def _guards(draft: Draft, domain: str | None, device_class: str | None) -> bool:
    """To Home Assistant, "off" unlocks a lock, and "on" opens a garage."""
    is_door = domain == "cover" and device_class in _DOORS
    return domain == "lock" or (is_door and draft.intent != "HassTurnOff")


def _named(draft: Draft, names: Names, area: str | None) -> list[tuple[str | None, str | None]]:
    """Of several devices with one name, the one is meant that takes the command, or stands here."""
    name, slots = str(draft.slots["name"]), draft.slots
    namesakes = names.entities(name)
    place = {
        key: slots[key] for key in ("area", "floor") if key in slots and draft.intent != "HassVacuumCleanArea"
    }
    fitting = [e for e in namesakes if draft.block.takes(e)]
    fitting = [e for e in fitting if names.home.stands_in(e, place.get("area"), place.get("floor"))]
    if namesakes and not fitting:
        key = "_in_".join(["no_entity", *place][:2])
        raise Declined(f"there is no {name!r} there", key, entity=name, **place)
    if fitting[1:] and not place and len(here := [e for e in fitting if area and e.area == area]) == 1:
        fitting, slots["area"] = here, area
    if fitting[1:]:
        raise Declined(f"several devices are called {name!r}", "duplicate_entities", entity=name)
    if fitting and fitting[0].domain and len({entity.domain for entity in namesakes}) > 1:
        slots.setdefault("domain", fitting[0].domain)
    if fitting and fitting[0].domain:
        return [(fitting[0].domain, fitting[0].device_class)]
    if fitting and draft.block.domains and draft.intent in _SWITCHES:  # It may be a lock, for all we know.
        slots.setdefault("domain", sorted(draft.block.domains))
    return [(domain, None) for domain in draft.block.domains]


def _in_place(draft: Draft, names: Names) -> list[tuple[str | None, str | None]]:
    """Home Assistant would read out its own exception where nothing matches."""
    slots, home = draft.slots, names.home
    domain, kind = slots.get("domain"), slots.get("device_class")
    if draft.intent in _SWITCHES and not (domain or kind or "name" in slots or draft.is_exact):
        raise Declined("it would switch every kind of device")
    if home.complete and isinstance(domain, str) and "name" not in slots:
        place = {key: slots[key] for key in ("area", "floor") if key in slots}
        present = (e for e in home.entities if e.domain == domain and kind in (None, e.device_class))
        if not any(home.stands_in(entity, place.get("area"), place.get("floor")) for entity in present):
            key = "_in_".join(["no_device_class" if kind else "no_domain", *place][:2])
            raise Declined(
                f"there is no {kind or domain} there", key, domain=domain, device_class=str(kind), **place
            )
    return [(domain, kind)]


def _whole_units(draft: Draft) -> None:
    for prefix in "", "start_":
        given = {unit: draft.slots[prefix + unit] for unit in _UNITS if prefix + unit in draft.slots}
        if any(isinstance(number, float) and number % 1 for number in given.values()):
            left = round(sum(_UNITS[unit] * number for unit, number in given.items()))
            for unit, seconds in _UNITS.items():
                draft.slots[prefix + unit], left = divmod(left, seconds)
                if not draft.slots[prefix + unit]:
                    del draft.slots[prefix + unit]
