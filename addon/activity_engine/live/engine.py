"""Ties the running engine together, on the wall clock."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import inf

from sensor_bridge.frames import Frames, Modality

from ..answers import Answer
from ..features import MEMORY, Spans
from ..home import Home
from ..learning import Footage, Lesson, questions_within, read_cache, study
from ..moments import Question
from ..outline import Outline
from ..recording import Sensor
from . import worker
from .board import Board
from .camera import Camera
from .care import Care
from .clock import WallClock
from .containment import Job, contained, every, keep_running
from .discretion import Discretion
from .gate import Gate
from .intake import Intake
from .language import Language
from .learner import WAITING_QUESTIONS, Learner
from .namer import Namer
from .saver import Saver
from .sounds import name_new_sounds
from .suggester import Suggester
from .ticks import Ticks

_SAVE_EVERY = 60.0
_ASK_EVERY = 900.0
_RELEARN_EVERY = 86_400.0


class Engine:
    def __init__(self, home: Home) -> None:
        self.clock, self.ticks, self._asked = WallClock(self._follow_jump), Ticks(), time.monotonic()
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
        jobs = {
            "Recognition": self._follow,
            "Learning": self.learner.run,
            "Naming": self.namer.run,
            "Teaching by camera": self.camera.run,
            "Suggesting names": self._suggester.run,
        }
        chores: list[tuple[float, str, Job]] = [
            (1, "Adding a sensor", self._enrol),
            (1, "Adding a sound", partial(name_new_sounds, self)),
            (1, "Looking for questions", self._look_for_questions),
            (_SAVE_EVERY, "Saving", self.save),
            (_RELEARN_EVERY, "Relearning", partial(self.change, Home.new_edition)),
        ]
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(keep_running("Watching for alerts", self.care.run, vital=True))
                for what, job in jobs.items():
                    tasks.create_task(keep_running(what, job))
                for chore in chores:
                    tasks.create_task(every(*chore))
        finally:
            with contained("The last save"):
                self.board.go_offline(self.board.rooms.values(), self.clock.now())
                await self.save()
            self.saver.close()

    def receive_frames(self, sensor_id: str, room: str, frames: Frames) -> None:
        sensor = Sensor(sensor_id, frames.modality, room)
        outline = self.board.outline
        if not outline.privacy.admits(sensor) or (sensor.modality is Modality.SOUND and not outline.settings.listening):
            return
        self.intake.add_frames(sensor, frames, self.clock.now())

    def receive_states(self, states: Mapping[str, str]) -> None:
        now = self.clock.now()
        self.care.states.add(states, now)
        self.intake.add_states(self._gate.filter(states), now)

    def lose_states(self) -> None:
        now = self.clock.now()
        self.care.states.lose(now)
        self._gate.lose_states()
        self.intake.lose_states(now)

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

    def tick(self, until: float = inf) -> None:
        now = self.clock.now()
        self.intake.digest(now)
        self.board.advance(min(until, now))

    async def _follow(self) -> None:
        while True:
            self.tick(await self.ticks.next())

    async def _look_for_questions(self) -> None:
        if self.board.has_news and time.monotonic() - self._asked > _ASK_EVERY:
            self._asked, self.board.has_news = time.monotonic(), False
            self.learner.request()

    async def _enrol(self) -> None:
        """Add the sensors that have begun to report, and learn again unless the models already know them."""
        if not (sensors := list(self.intake.newcomers)):
            return
        modelled = {id for model in self.board.models.values() for id in model.layout.signals}
        before = self.board.outline.sensors
        await self.change(lambda home: home.add_sensors(sensors), relearn=False)
        del self.intake.newcomers[: len(sensors)]
        if self.board.outline.sensors != before or any(sensor.id not in modelled for sensor in sensors):
            self.learner.request()

    async def save(self) -> None:
        history = self.intake.take_unsaved(self.clock.now())
        await self.saver.save(history, self.board.take_ended(), self.intake.queue.backgrounds())

    def _follow_jump(self, before: float, now: float) -> None:
        """To recognition, a jump of the clock is an outage of no length."""
        self.board.clear(before)
        self.saver.follow_jump(self.intake.follow_jump(before, now), self.board.take_ended(), now)
        self.care.follow_jump(before, now)
        self._show(self.board.outline)

    async def _study(self, question_count: int) -> Lesson:
        await asyncio.shield(self.save())  # A study can be stopped, but what it has taken to save must not be lost.
        lesson = await worker.run(study, self._folder, question_count)
        # A model that has not changed is kept, so that its room is not disturbed.
        old = self._models
        self._models = {room: old[room] if new.same_as(old.get(room)) else new for room, new in lesson.models.items()}
        self.board.questions = [one for one in lesson.questions[:WAITING_QUESTIONS] if not one.settled]
        self._show(self.board.outline)
        return lesson

    def _show(self, outline: Outline) -> None:
        now = self.clock.now()
        self.intake.expect(outline.sensors, outline.settings.entities, now)
        self.intake.add_states(self._gate.arrange(outline), now)
        self.board.rearrange(outline, {room: cached.model for room, cached in self._models.items()}, now)
        self.care.arrange(now)
