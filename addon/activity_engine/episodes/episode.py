"""Episodes: occurrences of an activity."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, pairwise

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


def replay(model: RoomModel, history: History) -> Iterator[tuple[float, float, Now]]:
    """Each span in which the room showed one activity in one zone."""
    changes = Follower(model, history, history.start).advance(history.end)
    for (start, now), (end, _) in pairwise(chain(changes, [(history.end, OFFLINE)])):
        if now.activity and end > start:
            yield start, end, now
