"""An evaluation as rows, for the command line and the panel alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

import msgspec

from ..answers import NOTHING, Label
from ..episodes import Run
from ..recogniser import Reliability
from ..tree import Kind, Tree
from .results import IN_USE, Evaluation, RoomResult, Trial

_GRANULARITIES = 0.4, 0.3, 0.2
_OFTEN = 0.1
_PARTS = 100


class Figure(msgspec.Struct):
    """The last four fields come from the replay, which is made only with the sensors in use."""

    room: str
    id: str
    activity: str
    granularity: float
    sensors: str
    sensor: str | None
    answers: int
    reliability: float | None
    recognised: float | None = None
    mistaken_for: str | None = None
    mistaken: float | None = None
    late_seconds: float | None = None


def figures(evaluation: Evaluation, tree: Tree, granularity: float) -> list[Figure]:
    """Every set of sensors at the home's λ, and then the sensors in use at the other usual ones."""
    rows: list[Figure] = []
    for level in dict.fromkeys([granularity, *_GRANULARITIES]):
        shaped = tree.at(level)
        for room, result in evaluation.rooms.items():
            sets = [one for one in result.sets if level == granularity or one.name == IN_USE]
            rows += _rows(room, RoomResult(sets, result.trials), shaped, level)
    return rows


def _rows(room: str, result: RoomResult, tree: Tree, granularity: float) -> Iterator[Figure]:
    shown = {id: tree.shown(id) for id, node in tree.nodes.items() if node.room == room}
    for node in tree.current(room, Kind.ACTIVITY):
        members = tree.members(node.id)
        trials = [trial for trial in result.trials if shown.get(trial.answer.activity or NOTHING) == node.id]
        for one in result.sets:
            whole = Reliability.together({id: one.reliability[id] for id in members if id in one.reliability})
            row = Figure(room, node.id, node.name, granularity, one.name, one.sensor, whole.answers, whole.score)
            if one.name == IN_USE and trials:
                _add_replay(row, trials, shown, tree)
            yield row


def _add_replay(row: Figure, trials: list[Trial], shown: dict[str, str | None], tree: Tree) -> None:
    """Each answer weighs one, however long. Something else counts as a mistake only while the right one is off."""
    right, delays, wrong = 0, [], Counter[str]()
    for trial in trials:
        on = defaultdict[str | None, set[int]](set)
        for run in trial.shown:
            on[shown.get(run.activity)].update(_parts(run, trial.answer))
        found = on.pop(row.id, set())
        right += len(found)
        wrong.update({id: len(parts - found) for id, parts in on.items() if id})
        if trial.marks_start and (starts := [run.start for run in trial.shown if shown.get(run.activity) == row.id]):
            delays.append(max(min(starts) - trial.answer.start, 0.0))
    whole = _PARTS * len(trials)
    row.recognised, row.late_seconds = round(right / whole, 2), round(median(delays), 1) if delays else None
    for id, parts in wrong.most_common(1):
        if parts >= _OFTEN * whole:
            row.mistaken_for, row.mistaken = tree.name(id), round(parts / whole, 2)


def _parts(run: Run, answer: Label) -> range:
    """Which of the answer's equal parts the run covers."""
    scale = _PARTS / (answer.end - answer.start)
    return range(max(round(scale * (run.start - answer.start)), 0), round(scale * (run.end - answer.start)))
