"""A home: what can be named in it, and where its voice satellites stand."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from meant.errors import excerpt
from meant.text.fields import Label
from meant.text.words import word_forms
from meant.values.entries import Entry, Lists

# The lists that Home Assistant fills from the home. Each is also the name of a slot.
TARGETS = ("name", "area", "floor")

_Keyword = Annotated[Label, AfterValidator(str.lower)]


class Named(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Label
    aliases: tuple[Label, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_plain(cls, given: Any) -> Any:
        """Home Assistant's own test homes also give each entity's state."""
        if isinstance(given, dict):
            unused = ("id", "state", "attributes")
            return {key: value for key, value in given.items() if key not in unused and value != ""}
        return {"name": given} if isinstance(given, str) else given

    @property
    def names(self) -> list[str]:
        """Those that can be said."""
        return [name for name in (self.name, *self.aliases) if word_forms(name)]


class Area(Named):
    floor: Label | None = None
    context_area: bool = False
    """Whether a request from no known satellite is taken to come from here."""


class Entity(Named):
    domain: _Keyword | None = None
    device_class: _Keyword | None = None
    area: Label | None = None

    @property
    def names(self) -> list[str]:
        """One that has no name for Assist stands here by its entity id."""
        return [name for name in super().names if not name.startswith(f"{self.domain}.")]

    @property
    def context(self) -> dict[str, str]:
        """What a template may require of it."""
        return self.model_dump(include={"domain", "device_class"}, exclude_none=True)


class Home(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    floors: tuple[Named, ...] = ()
    areas: tuple[Area, ...] = ()
    entities: tuple[Entity, ...] = ()
    satellites: dict[Label, Label] = {}
    """From a device's id, or a satellite's entity id, to its area."""
    complete: bool = False
    """Whether every exposed entity is here with its area, so that an area with no fan here has none."""

    @model_validator(mode="after")
    def _has_its_areas(self) -> Self:
        known = [area.name for area in self.areas]
        for name in (*self.satellites.values(), *(entity.area for entity in self.entities)):
            if name and name not in known:
                raise ValueError(f"{excerpt(name)} is not among the areas: {', '.join(known) or 'none'}")
        return self

    def area_of(self, *ids: str | None) -> str | None:
        """The area of the first of these satellites that has one."""
        found = [self.satellites[one] for one in ids if one in self.satellites]
        return next(iter(found + [area.name for area in self.areas if area.context_area]), None)

    def stands_in(self, entity: Entity, area: str | None, floor: str | None) -> bool:
        """False only where the entity is known to be elsewhere."""
        if entity.area is None:
            return not (self.complete and (area or floor))
        own = next(one.floor for one in self.areas if one.name == entity.area)
        return area in (None, entity.area) and (floor in (None, own) or not (own or self.complete))

    def lists(self) -> Lists:
        """An entity's alias is its own value, since the alias may be what tells two entities apart."""
        names = dict.fromkeys(name for entity in self.entities for name in entity.names)
        return {
            "name": tuple(Entry(value=name) for name in names),
            "area": tuple(Entry(value=one.name, synonyms=one.aliases) for one in self.areas if one.names),
            "floor": tuple(Entry(value=one.name, synonyms=one.aliases) for one in self.floors if one.names),
        }

    def with_lists(self, lists: Lists) -> "Home":
        """The home with any further names that these lists have. Nothing else is known of those."""
        content = self.model_dump()
        for slot, key in zip(TARGETS, ("entities", "areas", "floors"), strict=True):
            things = content[key] = list(content[key])
            known = {name: one for one in things for name in (*one["aliases"], one["name"])}
            for entry in lists.get(slot, ()):
                if (name := str(entry.value)) not in known:
                    things.append(known.setdefault(name, {"name": name, "aliases": ()}))
                known[name]["aliases"] = tuple(dict.fromkeys((*known[name]["aliases"], *entry.synonyms)))
        return Home.model_validate(content)
