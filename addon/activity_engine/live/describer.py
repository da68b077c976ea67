"""Sends approved clips to the home's vision model, one at a time, and hands on what it saw."""

import asyncio
import logging
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sensor_bridge.errors import InputError

from ..camera import Clip, Shelf
from ..camera.prompts import Observation, describing
from ..camera.views import ClipView, State
from ..language import CapError, ModelError, WithdrawnError
from ..recording import moment

if TYPE_CHECKING:
    from .engine import Engine

FIRST_REST, _LONGEST_REST = 60.0, 4 * 3600.0  # After a failure. It doubles while they go on.
_INTERRUPTED = "the engine stopped while this clip was with the model"

_LOG = logging.getLogger(__name__)


class Describer:
    def __init__(self, engine: "Engine", shelf: Shelf) -> None:
        self.problem: str | None = None
        self._engine, self._shelf = engine, shelf
        self._sending: str | None = None
        self._rest = self._resting_until = 0.0
        self._wanted = asyncio.Event()

    @property
    def is_busy(self) -> bool:
        """Whether more descriptions are about to come."""
        return bool(self._sending or self._next())

    def state(self, clip: Clip) -> State:
        if clip.id == self._sending:
            return "sending"
        if clip.has_failed:
            return "failed"
        return "approved" if clip.is_approved(self._engine.language.endpoint) else "waiting"

    def view(self, clip: Clip) -> ClipView:
        state, (start, end, expires) = self.state(clip), map(moment, (clip.start, clip.end, clip.expires))
        problem = None if state == "sending" else clip.problem
        return ClipView(clip.id, clip.room, start, end, expires, len(clip.times), state, problem, self._prompt(clip))

    async def approve(self, ids: Sequence[str], recipient: str) -> None:
        """Approving a clip that has failed lets it be sent again."""
        if not (endpoint := self._engine.language.endpoint):
            raise InputError("no model has been set up; choose one in the integration's settings")
        if recipient != endpoint.recipient:
            raise InputError(f"clips now go to {endpoint.recipient}; approve them for that")

        def mark(_: object) -> None:
            for clip in list(map(self._shelf.find, ids)):
                if clip.id != self._sending:
                    self._shelf.update(clip.id, approved_for=recipient, tries=0, may_have_cost=False, problem=None)

        await self._engine.saver.run(mark)
        self.start_afresh()

    def tend(self) -> None:
        if self._next():
            self._wanted.set()

    async def run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            while clip := self._next():
                self._sending = clip.id
                try:
                    await self._describe(clip)
                    self.start_afresh()
                except WithdrawnError:
                    pass
                except (InputError, OSError) as error:
                    _LOG.warning("A clip was not described: %s", error)
                    self._rest = min(max(2 * self._rest, FIRST_REST), _LONGEST_REST)
                    self.problem, self._resting_until = str(error), time.monotonic() + self._rest
                finally:
                    self._sending = None

    def start_afresh(self) -> None:
        self.problem, self._rest, self._resting_until = None, 0, 0

    def _next(self) -> Clip | None:
        if time.monotonic() < self._resting_until or self._engine.language.is_at_cap:
            return None
        ready = (clip for clip in self._shelf.clips.values() if not clip.has_failed and self._may_send(clip))
        return min(ready, key=lambda clip: (clip.tries, clip.start), default=None)

    def _may_send(self, clip: Clip) -> bool:
        is_paused = self._engine.board.outline.privacy.is_paused(clip.room)
        return clip.id in self._shelf.clips and clip.is_approved(self._engine.language.endpoint) and not is_paused

    async def _describe(self, clip: Clip) -> None:
        engine, shelf = self._engine, self._shelf

        async def note(**changes: object) -> None:
            await engine.saver.run(lambda _: shelf.update(clip.id, **changes))

        async def permit() -> None:
            await note(may_have_cost=True, problem=_INTERRUPTED)
            if not self._may_send(clip):
                raise WithdrawnError("the clip was withdrawn")

        try:
            frames = await engine.saver.run(lambda _: shelf.frames(clip.id))
            seen = await engine.language.ask(self._prompt(clip), Observation, frames, purpose="clip", permit=permit)
        except ModelError as error:
            is_blameless = isinstance(error, CapError | WithdrawnError)
            await note(may_have_cost=error.may_have_cost, tries=clip.tries + (not is_blameless), problem=str(error))
            raise
        except OSError as error:
            await note(tries=clip.tries + 1, problem=str(error))
            raise
        if clip.id in shelf.clips:
            await engine.namer.describe(clip.room, clip.start, clip.end, seen.descriptions())
            await engine.saver.run(lambda _: shelf.remove(lambda other: other.id == clip.id))

    def _prompt(self, clip: Clip) -> str:
        outline = self._engine.board.outline
        return describing(clip, outline.rooms.get(clip.room, clip.room), outline.settings.language)
