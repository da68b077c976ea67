"""The episodes of a running engine: those stored, those waiting to be, and those under way."""

from collections import defaultdict
from datetime import datetime

import numpy as np
from msgspec import Struct

from ..episodes import Episode
from ..features import Spans
from ..recording import moment
from ..store.episodes import episodes_between, last_ends
from .engine import Engine


class Total(Struct):
    id: str
    last_seen: datetime
    seconds: float


async def read_episodes(engine: Engine, start: float, end: float) -> list[Episode]:
    """Those that reach into this span, earliest first. One that is under way has no end."""
    board = engine.board
    recent = [*board.ended, *(episode for room in board.rooms.values() for episode in room.episodes.values())]
    stored = await engine.saver.run(lambda home: episodes_between(home.database, start, end))
    found = {one.id: one for one in (*recent, *stored) if one.start < end and (one.end or np.inf) > start}
    return sorted(found.values(), key=lambda episode: episode.start)


async def read_totals(engine: Engine, start: float, now: float) -> list[Total]:
    """For each activity that was ever on, when it last was and for how long since `start`. Overlaps count once."""
    unsaved = list(engine.board.ended)
    ends = await engine.saver.run(lambda home: last_ends(home.database))
    within, spans = await read_episodes(engine, start, now), defaultdict(list)
    for episode in within:
        spans[episode.activity].append((max(episode.start, start), episode.end or now))
    for episode in (*unsaved, *within):
        ends[episode.activity] = max(ends.get(episode.activity, 0), episode.end or now)
    members = defaultdict(list)
    for activity in ends:
        for id in engine.board.outline.tree.lit_by(activity):
            members[id].append(activity)
    return [
        Total(id, moment(max(map(ends.__getitem__, ids))), _length([span for one in ids for span in spans[one]]))
        for id, ids in members.items()
    ]


def _length(spans: list[tuple[float, float]]) -> float:
    merged = Spans.merged(*np.reshape(spans, (-1, 2)).T)
    return round(float(np.sum(merged.end - merged.start)), 3)
