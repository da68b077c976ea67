"""Runs the rules over a recording, or over a home's stored history to learn its habits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from ..episodes import replay as recognise
from ..features import History, Spans
from ..recogniser import RoomModel
from .diary import Day
from .feed import Feed, Reading
from .memory import Memory
from .routine import Life
from .setup import ACTIVITY, Setup
from .watch import Watch


def replay(setup: Setup, history: History, days: Sequence[Day] = (), activities: Iterable[Reading] = ()) -> Watch:
    """As if watching had begun with the history. `days` are what the home has lived through at other times."""
    first, last = (setup.clock.day(t).date for t in (history.start, history.end))
    life = Life([day for day in days if not first <= day.date <= last], history.start)
    watch = Watch(setup, Memory(history.start, life=life))
    readings = [*Feed(history.start).take(setup, history, history.end), *activities]
    watch.advance(sorted(readings, key=itemgetter(0)), history.end)
    return watch


def recall(setup: Setup, history: History, models: Mapping[str, RoomModel]) -> list[Day]:
    """The whole days in a stored history. That keeps fast sensors' signals only in part, so they are left out."""
    entities = [one for one in setup.sources if one.is_entity and history.states.get(one.id)]
    if not entities:
        return []
    slow = {room: model for room, model in models.items() if not model.layout.is_fast}
    stored = replace(setup, sources=entities, paused=frozenset())
    return replay(stored, history, (), activities_in(history, slow)).memory.life.days[:-1]


def activities_in(history: History, models: Mapping[str, RoomModel]) -> Iterator[Reading]:
    runs = [run for model in models.values() if model.recogniser for run in recognise(model, history)]
    for id in {run.activity for run in runs}:
        # An activity that moves from zone to zone is one episode.
        spans = Spans.merged(*np.array([run[:2] for run in runs if run.activity == id]).T)
        for times, state in ((spans.start, "on"), (spans.end, "off")):
            yield from ((t, ACTIVITY + id, state) for t in times.tolist())
