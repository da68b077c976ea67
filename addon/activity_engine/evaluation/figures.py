"""An evaluation as rows, for the command line and the panel alike."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, median

import msgspec
import numpy as np

from ..answers import NOTHING
from ..features import Spans
from ..recogniser import Reliability
from ..tree import Kind, Tree
from .results import IN_USE, Evaluation, RoomResult, Trial

_GRANULARITIES = 0.4, 0.3, 0.2
_OFTEN = 0.1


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
    rows = []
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
    right, delays, wrong = [], [], defaultdict[str, float](float)
    for trial in trials:
        start, end = trial.answer.start, trial.answer.end
        runs = defaultdict(list)
        for run in trial.shown:
            runs[shown.get(run.activity)].append((max(run.start, start), run.end))
        spans = {id: Spans.merged(*np.array(edges).T) for id, edges in runs.items() if id}
        found = spans.pop(row.id, Spans.union([]))
        right.append(_seconds(found) / (end - start))
        for id, other in spans.items():
            wrong[id] += (_seconds(other) - _seconds(other & found)) / (end - start) / len(trials)
        if trial.marks_start and len(found):
            delays.append(float(found.start[0]) - start)
    row.recognised, row.late_seconds = round(fmean(right), 2), round(median(delays), 1) if delays else None
    if wrong and wrong[worst := max(wrong, key=wrong.__getitem__)] >= _OFTEN:
        row.mistaken_for, row.mistaken = tree.name(worst), round(wrong[worst], 2)


def _seconds(spans: Spans) -> float:
    return float((spans.end - spans.start).sum())
