"""Episodes: occurrences of an activity."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

import msgspec

from ..features import History
from ..recogniser import RoomModel
from .follower import OFFLINE, Follower, Now


class Reason(StrEnum):
    """Why an episode ended."""

    CHANGED = "changed"
    FINISHED = "finished"
    UNFAMILIAR = "unfamiliar"
    LEFT = "left"
    OFFLINE = "offline"
    RELEARNED = "relearned"


class Episode(msgspec.Struct):
    id: str
    room: str
    activity: str
    zone: str | None
    start: float
    end: float | None = None
    reason: Reason | None = None


class Run(NamedTuple):
    """A span in which a room showed an activity in one zone."""

    start: float
    end: float
    activity: str
    zone: str | None


def replay(model: RoomModel, history: History) -> Iterator[Run]:
    return runs(Follower(model, history, history.start).advance(history.end), history.end)


def runs(changes: Iterable[tuple[float, Now]], end: float) -> Iterator[Run]:
    """In the order in which they end."""
    since: dict[tuple[str, str | None], float] = {}
    for time, now in chain(changes, [(end, OFFLINE)]):
        before, since = since, {(id, now.zone): since.get((id, now.zone), time) for id in now.activities}
        yield from (Run(start, time, *what) for what, start in before.items() if what not in since and start < time)
