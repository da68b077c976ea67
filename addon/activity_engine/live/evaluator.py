"""Runs an evaluation in the worker when asked, and keeps the latest."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from sensor_bridge.errors import InputError

from .. import cache
from ..evaluation import Evaluation, Figure, basis_of, figures
from ..home import Home
from . import worker

if TYPE_CHECKING:
    from .engine import Engine

_RESULT, _PROGRESS = "evaluation", "evaluation-progress"


class EvaluationView(msgspec.Struct):
    progress: float | None
    problem: str | None
    time: float | None = None
    outdated: bool = False
    figures: list[Figure] = []


class Evaluator:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._task: asyncio.Task[None] | None = None
        self._problem: str | None = None
        engine.discretion.forgetters.append(lambda *_: self.stop())

    async def start(self) -> None:
        """One that is under way gives way, since it began with older answers."""
        await self._engine.save()
        await self._engine.saver.run(lambda home: cache.save(home.folder, _PROGRESS, 0.0))
        if self._task:
            self._task.cancel()
        self._task, self._problem = asyncio.create_task(self._run()), None

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def view(self) -> EvaluationView:
        running = self._task is not None and not self._task.done()
        return await self._engine.saver.run(partial(_view, running=running, problem=self._problem))

    async def _run(self) -> None:
        try:
            folder = await self._engine.saver.run(lambda home: home.folder)
            evaluation = await worker.run(_evaluate, folder, None)
            await self._engine.saver.run(lambda home: cache.save(home.folder, _RESULT, evaluation))
        except (worker.WorkerError, InputError, OSError) as error:
            self._problem = str(error)


def _evaluate(home: Home, _: None) -> Evaluation:
    from ..evaluation.running import evaluate  # Only the worker loads scikit-learn.

    return evaluate(home, partial(cache.save, home.folder, _PROGRESS))


def _view(home: Home, running: bool, problem: str | None) -> EvaluationView:
    progress = (cache.load(home.folder, _PROGRESS, float) or 0.0) if running else None
    if not (evaluation := cache.load(home.folder, _RESULT, Evaluation)):
        return EvaluationView(progress, problem)
    outline = home.outline()
    outdated = evaluation.basis != basis_of(outline.sensors, home.labels())
    rows = figures(evaluation, outline.tree, outline.settings.granularity)
    return EvaluationView(progress, problem, evaluation.time, outdated, rows)
