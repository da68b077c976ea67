"""Consolidating with a language model, many descriptions a call. What a reply leaves out stays waiting."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

import msgspec

from ..answers import NOTHING
from ..answers.description import Description, Sighting, tidy
from ..tree import Kind, Node
from . import prompts
from .draft import Draft, as_name
from .weights import SIMILARITY

T = TypeVar("T")

_BATCH = 30
_EXPANSIONS_AT_ONCE = 8  # Each is six phrases of the reply.
_MOST_KNOWN, _EXAMPLES_SHOWN = 100, 2


class Ask(Protocol):
    async def __call__(self, prompt: str, reply_type: type[T], /) -> T: ...


class Name(msgspec.Struct):
    number: int
    name: str


class Names(msgspec.Struct):
    names: list[Name]


class Expansion(msgspec.Struct):
    number: int
    action: str
    objects: str
    location: str
    purpose: str
    access: str
    related: str


class Expansions(msgspec.Struct):
    activities: list[Expansion]


class Consultation:
    def __init__(self, ask: Ask, room_name: str, language: str) -> None:
        self._ask, self._setting = ask, {"room": room_name, "language": language}

    async def place(self, draft: Draft) -> None:
        for batch in _batches(draft.waiting(), _BATCH):
            zones = await self._zones(draft, [one.location for one in batch])
            items = [_shown(one) | {"zone": zones.get(one.location, "")} for one in batch]
            names = await self._names(prompts.ACTIVITIES, items, _known_activities(draft))
            draft.place(
                {
                    one: (draft.node(Kind.ZONE, zones.get(one.location, "")), draft.node(Kind.ACTIVITY, names[index]))
                    for index, one in enumerate(batch)
                    if index in names
                }
            )

    async def expand(self, draft: Draft) -> None:
        """Have each new activity described along the dimensions of similarity."""
        examples = draft.examples()
        for batch in _batches([leaf for leaf in draft.leaves() if not leaf.facets], _EXPANSIONS_AT_ONCE):
            items = [_with_examples(leaf, examples) for leaf in batch]
            for one in (await self._ask(self._prompt(prompts.EXPANSIONS, items), Expansions)).activities:
                if 1 <= one.number <= len(batch):
                    batch[one.number - 1].facets = {name: tidy(getattr(one, name)) for name in SIMILARITY}

    async def name_groups(self, draft: Draft, groups: list[Node]) -> None:
        """A group keeps the name it has if the model offers none, or one that is taken."""
        for batch in _batches(groups, _BATCH):
            members = ([leaf.name for leaf in draft.leaves() if one in draft.tree.ancestors(leaf)] for one in batch)
            items = [{"activities": names[:_BATCH]} for names in members]
            taken = [node.name for node in draft.tree.of(draft.room, Kind.ACTIVITY) if node not in groups]
            for index, name in (await self._names(prompts.GROUPS, items, taken)).items():
                if name.casefold() != NOTHING and not draft.tree.find(draft.room, Kind.ACTIVITY, name):
                    batch[index].name = name

    async def _zones(self, draft: Draft, locations: list[str]) -> dict[str, str]:
        """Each location's zone, by name. Only locations that are new are asked about."""
        zones = {one.description.location: draft.tree.nodes[one.zone].name for one in draft.sightings if one.zone}
        if new := [one for one in dict.fromkeys(locations) if one and one not in zones]:
            known = [node.name for node in draft.tree.of(draft.room, Kind.ZONE) if not node.merged_into]
            names = await self._names(prompts.ZONES, [{"location": one} for one in new], known)
            zones |= {new[index]: name for index, name in names.items()}
        return zones

    async def _names(self, task: str, items: Sequence[prompts.Item], known: Sequence[object]) -> dict[int, str]:
        """A name for each item that the model gave one, by the item's index."""
        reply = await self._ask(self._prompt(task, items, known[:_MOST_KNOWN]), Names)
        names = {one.number - 1: as_name(one.name) for one in reply.names}
        return {index: name for index, name in names.items() if name and 0 <= index < len(items)}

    def _prompt(self, task: str, items: Sequence[prompts.Item], known: Sequence[object] = ()) -> str:
        return prompts.compose(task, self._setting, items, known)


def _known_activities(draft: Draft) -> list[prompts.Item]:
    examples = draft.examples()
    return [_with_examples(node, examples) for node in draft.tree.of(draft.room, Kind.ACTIVITY) if not node.is_group]


def _with_examples(node: Node, examples: dict[str, list[Sighting]]) -> prompts.Item:
    return {"name": node.name, "seen": [_shown(one.description) for one in examples.get(node.id, [])[:_EXAMPLES_SHOWN]]}


def _shown(description: Description) -> dict[str, object]:
    return {"action": description.action, "objects": description.things, "location": description.location}


def _batches(items: list[T], size: int) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
