"""Keeps a vision model's descriptions, and turns them into answers in the background."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from sensor_bridge.errors import InputError

from ..answers.description import Description, Sighting
from ..home import Home
from ..language.errors import BusyError, CapError, ModelError, WithdrawnError
from ..naming import Consultation, Draft
from ..store.descriptions import Descriptions
from ..tree import Node, Tree
from . import worker

if TYPE_CHECKING:
    from .engine import Engine

_LULL = 2.0
_ENOUGH = 30  # Spans worth a call, even while more are being described.
_RETRY_AFTER = 600.0
_ATTEMPTS = 3  # At a language model that does not answer, before local names will do.

_LOG = logging.getLogger(__name__)


class Namer:
    def __init__(self, engine: "Engine", folder: Path) -> None:
        self._engine, self._folder = engine, folder
        self._wanted = asyncio.Event()
        self._described = self._failures = 0

    async def describe(self, room: str, start: float, end: float, descriptions: Sequence[Description]) -> None:
        """They are stored when this returns. Describing a span a second time changes nothing."""
        await self._engine.saver.run(lambda home: Descriptions(home.database).add(room, start, end, descriptions))
        self._described += 1
        self._wanted.set()

    async def run(self) -> None:
        while True:
            try:
                for room in await self._engine.saver.run(lambda home: Descriptions(home.database).waiting_rooms()):
                    if not self._engine.board.outline.privacy.is_paused(room):
                        await self._consolidate(room)
            except (worker.WorkerError, InputError, OSError) as error:
                _LOG.warning("Some descriptions will be named later: %s", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), _RETRY_AFTER)
            await self._gather()

    async def _gather(self) -> None:
        """Clips are described one after another, and are named more cheaply and better together."""
        describer = self._engine.camera.describer
        while (self._wanted.is_set() or describer.is_busy) and self._described < _ENOUGH:
            self._wanted.clear()
            await asyncio.sleep(_LULL)
        self._described = 0

    async def _consolidate(self, room: str) -> None:
        """Works on a copy and saves once, so that an activity is not offered before it is in its group."""
        before = await self._engine.saver.run(partial(_read, room))
        draft = await asyncio.to_thread(deepcopy, before)
        outline, language = self._engine.board.outline, self._engine.language
        ask = partial(language.ask, permit=partial(self._permit, before))
        model = Consultation(ask, outline.rooms.get(room, room), outline.settings.language)
        try:
            consulted = language.endpoint is not None and await self._place(model, draft)
            if consulted:
                with suppress(ModelError):
                    await model.expand(draft)
            draft = (await worker.run(consolidate_locally, self._folder, Parcel.of(draft))).draft()
            if consulted:
                new = [node for id, node in draft.tree.nodes.items() if node.is_group and id not in before.tree.nodes]
                with suppress(ModelError):
                    await model.name_groups(draft, new)
        finally:
            # What has been paid for is kept, even if the rest has to wait.
            if draft.sightings != before.sightings:
                await self._engine.change(partial(_save, before, draft))

    async def _permit(self, draft: Draft) -> None:
        is_kept = await self._engine.saver.run(partial(_is_kept, draft))
        if not is_kept or self._engine.board.outline.privacy.is_paused(draft.room):
            raise WithdrawnError(f"{draft.room} was paused, or some of its descriptions removed")

    async def _place(self, model: Consultation, draft: Draft) -> bool:
        """Whether the model could be used. Names last, so one that may come back is waited for."""
        try:
            await model.place(draft)
        except (CapError, WithdrawnError):
            raise
        except ModelError as error:
            self._failures += 1
            if isinstance(error, BusyError) and self._failures < _ATTEMPTS:
                raise
            _LOG.warning("Naming without the language model: %s", error)
            return False
        self._failures = 0
        return True


class Parcel(msgspec.Struct):
    """A draft on its way to or from the worker."""

    room: str
    nodes: list[Node]
    sightings: list[Sighting]

    @classmethod
    def of(cls, draft: Draft) -> "Parcel":
        return cls(draft.room, list(draft.tree.nodes.values()), draft.sightings)

    def draft(self) -> Draft:
        return Draft(self.room, Tree(self.nodes), self.sightings)


def consolidate_locally(_: Home, parcel: Parcel) -> Parcel:
    from ..naming.local import consolidate

    consolidate(draft := parcel.draft())
    return Parcel.of(draft)


def _read(room: str, home: Home) -> Draft:
    with home.database.transaction():
        nodes = (node for node in home.records.tree().nodes.values() if node.room == room)
        return Draft(room, Tree(nodes), Descriptions(home.database).of(room))


def _is_kept(draft: Draft, home: Home) -> bool:
    return {one.id for one in draft.sightings} <= {one.id for one in Descriptions(home.database).of(draft.room)}


def _save(before: Draft, draft: Draft, home: Home) -> None:
    """Nothing is saved if a person has meanwhile taken back or forgotten something that the draft rests on."""
    with home.records.editing_tree() as tree:
        if not (_is_kept(draft, home) and tree.graft(before.tree, draft.tree)):
            raise InputError(f"{draft.room} was edited meanwhile")
        Descriptions(home.database).place(draft.sightings)
