"""Ties the running engine together, on the wall clock."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames

from ..answers import Answer
from ..episodes import Status
from ..features import MEMORY, TICK
from ..home import Home
from ..learning import CachedModel, read_cache
from ..recording import Sensor, parse_state
from . import worker
from .board import Board
from .intake import Intake
from .learner import WAITING_QUESTIONS, Learner

T = TypeVar("T")

_LATENESS = 0.3  # How long a tick waits for its frames.
_SAVE_EVERY = 60.0
_ASK_EVERY = 900.0
_RELEARN_EVERY = 86_400.0

_LOG = logging.getLogger(__name__)


class Engine:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._disk = ThreadPoolExecutor(1, "database")
        self._intake = Intake(home.history([], MEMORY, 0), time.time())
        self._models: dict[str, CachedModel] = {}
        self._new_sensors: dict[str, Sensor] = {}
        self._occupied = False
        self.board = Board(home.outline(), self._intake.history)
        self.learner = Learner(self._study)
        self._adopt(read_cache(home.folder))
        self.learner.request()

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._follow(), self._keep_house(), self.learner.run()):
                    tasks.create_task(job)
        finally:
            self.board.go_offline(self.board.rooms.values(), time.time())
            await self._save()
            self._disk.shutdown()

    def receive_frames(self, sensor_id: str, room: str, frames: Frames) -> None:
        sensor = Sensor(sensor_id, frames.modality, room)
        known = next((one for one in self.board.outline.sensors if one.id == sensor_id), sensor)
        if known.modality is not frames.modality:
            raise InputError(f"{sensor_id} is a {known.modality} sensor in this home, not {frames.modality}")
        if sensor_id not in self._intake.history.signals or known is sensor:
            self._new_sensors[sensor_id] = sensor
        self._intake.add_frames(sensor_id, frames)

    def receive_states(self, states: Mapping[str, str]) -> None:
        chosen = self.board.outline.entity_ids
        self._intake.add_states(
            {id: parse_state(state) for id, state in states.items() if id in chosen}, time.time()
        )

    def lose_states(self) -> None:
        self._intake.add_states(dict.fromkeys(self._intake.history.states), time.time())

    async def change(self, action: Callable[[Home], None], *, relearn: bool = True) -> None:
        """Make a change to the home, and show it."""
        await self._on_disk(action)
        outline = await self._on_disk(Home.outline)
        self._intake.add_states(
            dict.fromkeys(self.board.outline.entity_ids - outline.entity_ids), time.time()
        )
        self.board.rearrange(outline, self.board.models, time.time())
        if relearn:
            self.learner.request()

    async def answer(self, answers: Sequence[Answer]) -> None:
        await self.change(lambda home: home.answer(answers))
        answered = {(self.board.outline.find_room(one.room), one.start, one.end) for one in answers}
        self.board.questions = [q for q in self.board.questions if (q.room, q.start, q.end) not in answered]
        self._adopt(self._models)

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(TICK - (time.time() - _LATENESS) % TICK)
            now = time.time()
            self._intake.digest(now)
            self.board.advance(now - _LATENESS + 0.01)
            self._occupied |= any(
                r.now.status not in (Status.EMPTY, Status.OFFLINE) for r in self.board.rooms.values()
            )

    async def _keep_house(self) -> None:
        saved = asked = relearned = time.monotonic()
        while True:
            await asyncio.sleep(1)
            now = time.monotonic()
            try:
                if self._new_sensors:
                    await self._enrol()
                if now - saved > _SAVE_EVERY:
                    saved = now
                    await self._save()
                if now - relearned > _RELEARN_EVERY:
                    relearned = now
                    await self.change(Home.new_edition)
            except InputError as error:
                _LOG.error("Could not save: %s", error)
            if self._occupied and now - asked > _ASK_EVERY:
                asked, self._occupied = now, False
                self.learner.request()

    async def _enrol(self) -> None:
        """Add the sensors that have begun to report, unless the models already know them."""
        sensors, self._new_sensors = list(self._new_sensors.values()), {}
        modelled = {id for model in self.board.models.values() for id in model.layout.signals}
        before = self.board.outline.sensors
        await self.change(lambda home: home.add_sensors(sensors), relearn=False)
        if self.board.outline.sensors != before or any(sensor.id not in modelled for sensor in sensors):
            self.learner.request()

    async def _save(self) -> None:
        history = self._intake.take_unsaved(time.time())
        episodes, self.board.ended = self.board.ended, []
        await self._on_disk(lambda home: home.record(history, episodes))

    async def _study(self, question_count: int) -> worker.Lesson:
        await self._save()
        lesson = await worker.study(self._home.folder, question_count)
        self.board.questions = lesson.questions[:WAITING_QUESTIONS]
        self._adopt(lesson.models)
        return lesson

    def _adopt(self, models: dict[str, CachedModel]) -> None:
        """Swap only the models that differ, so that other rooms are not disturbed."""
        same = {
            room: old for room, old in self._models.items() if room in models and old.same_as(models[room])
        }
        self._models = models | same
        current = {room: cached.model for room, cached in self._models.items()}
        self.board.rearrange(self.board.outline, current, time.time())

    async def _on_disk(self, action: Callable[[Home], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._disk, action, self._home)
