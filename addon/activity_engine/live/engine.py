"""Ties the running engine together, on the wall clock."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality

from ..answers import Answer
from ..features import MEMORY, TICK, Spans
from ..home import Home, Outline
from ..learning import Footage, Lesson, questions_within, read_cache, study
from ..moments import Question
from ..recording import Sensor
from . import worker
from .board import Board
from .camera import Camera
from .care import Care
from .discretion import Discretion
from .gate import Gate
from .intake import Intake
from .language import Language
from .learner import WAITING_QUESTIONS, Learner
from .namer import Namer
from .saver import Saver
from .sounds import name_new_sounds
from .suggester import Suggester

_LATENESS = 0.3  # How long a tick waits for its frames.
_SAVE_EVERY = 60.0
_ASK_EVERY = 900.0
_RELEARN_EVERY = 86_400.0

_LOG = logging.getLogger(__name__)


class Engine:
    def __init__(self, home: Home) -> None:
        self._folder, self.saver = home.folder, Saver(home)
        self.intake = Intake(home.history([], MEMORY, 0), self.saver.backgrounds(), time.time())
        self.board = Board(home.outline(), self.intake.history)
        self._models = read_cache(home.folder, self.board.outline.tree)
        self.language = Language(home, self.saver, self.board)
        self._gate, self.discretion = Gate(), Discretion(self)
        self.learner = Learner(self._study)
        self.namer = Namer(self, home.folder)
        self.camera, self.care = Camera(self, home), Care(self, home)
        self._suggester = Suggester(self.board, self.language)
        self._show(self.board.outline)
        self.learner.request()

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (
                    self._follow(),
                    self._keep_house(),
                    self.learner.run(),
                    self.namer.run(),
                    self.camera.run(),
                    self.care.run(),
                    self._suggester.run(),
                ):
                    tasks.create_task(job)
        finally:
            self.board.go_offline(self.board.rooms.values(), time.time())
            await self.save()
            self.saver.close()

    def receive_frames(self, sensor_id: str, room: str, frames: Frames) -> None:
        sensor = Sensor(sensor_id, frames.modality, room)
        outline = self.board.outline
        if not outline.privacy.admits(sensor) or (sensor.modality is Modality.SOUND and not outline.settings.listening):
            return
        self.intake.add_frames(sensor, frames, time.time())

    def receive_states(self, states: Mapping[str, str]) -> None:
        self.intake.add_states(self._gate.filter(states), time.time())
        self.care.states.add(states, time.time())

    def lose_states(self) -> None:
        self._gate.lose_states()
        self.intake.lose_states(time.time())
        self.care.states.lose(time.time())

    async def change(self, action: Callable[[Home], None], *, relearn: bool = True) -> None:
        """Make a change to the home, and show it."""
        await self.saver.run(action)
        self._show(await self.saver.run(Home.outline))
        if relearn:
            self.learner.request()

    async def answer(self, answers: Sequence[Answer]) -> None:
        # What an answer is about must be as safe as the answer.
        await self.save()
        await self.change(lambda home: home.answer(answers))
        answered = {(self.board.outline.find_room(one.room), one.start, one.end) for one in answers}
        self.board.questions = [q for q in self.board.questions if (q.room, q.start, q.end) not in answered]
        self._show(self.board.outline)

    async def questions_within(self, within: dict[str, Spans], asked: dict[str, Spans], count: int) -> list[Question]:
        """Up to `count` key moments in these rooms' spans, unlike what has been answered or `asked`."""
        await self.save()
        return await worker.run(questions_within, self._folder, Footage(within, asked, count))

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(TICK - (time.time() - _LATENESS) % TICK)
            now = time.time()
            self.intake.digest(now)
            self.board.advance(now - _LATENESS / 2)

    async def _keep_house(self) -> None:
        saved = asked = relearned = time.monotonic()
        while True:
            await asyncio.sleep(1)
            now = time.monotonic()
            try:
                if self.intake.newcomers:
                    await self._enrol()
                await name_new_sounds(self)
                if now - saved > _SAVE_EVERY:
                    saved = now
                    await self.save()
                if now - relearned > _RELEARN_EVERY:
                    relearned = now
                    await self.change(Home.new_edition)
            except (InputError, OSError) as error:
                _LOG.error("Could not save: %s", error)
            if self.board.has_news and now - asked > _ASK_EVERY:
                asked, self.board.has_news = now, False
                self.learner.request()

    async def _enrol(self) -> None:
        """Add the sensors that have begun to report, and learn again unless the models already know them."""
        sensors, self.intake.newcomers = self.intake.newcomers, []
        modelled = {id for model in self.board.models.values() for id in model.layout.signals}
        before = self.board.outline.sensors
        await self.change(lambda home: home.add_sensors(sensors), relearn=False)
        if self.board.outline.sensors != before or any(sensor.id not in modelled for sensor in sensors):
            self.learner.request()

    async def save(self) -> None:
        episodes, self.board.ended = self.board.ended, []
        await self.saver.save(self.intake.take_unsaved(time.time()), episodes, self.intake.backgrounds())

    async def _study(self, question_count: int) -> Lesson:
        await self.save()
        lesson = await worker.run(study, self._folder, question_count)
        # A model that has not changed is kept, so that its room is not disturbed.
        old = self._models
        self._models = {room: old[room] if new.same_as(old.get(room)) else new for room, new in lesson.models.items()}
        self.board.questions = [one for one in lesson.questions[:WAITING_QUESTIONS] if not one.settled]
        self._show(self.board.outline)
        return lesson

    def _show(self, outline: Outline) -> None:
        now = time.time()
        self.intake.expect(outline.sensors, outline.settings.entities, now)
        self.intake.add_states(self._gate.arrange(outline), now)
        self.board.rearrange(outline, {room: cached.model for room, cached in self._models.items()}, now)
        self.care.arrange(now)
