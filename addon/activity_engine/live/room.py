"""A room as it is now, and the episodes under way in it."""

import secrets
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

import msgspec

from ..episodes import OFFLINE, Episode, Now, Reason, Status
from ..features import History
from ..recogniser import RoomModel
from ..sound import Listener, SoundNames
from ..tree import Tree

_SETTLING = 10.0
_SURELY_EMPTY = 2.0  # A sensor that has just come online needs a moment to see anyone.
_REASONS = {
    Status.ACTIVE: Reason.CHANGED,
    Status.IDLE: Reason.FINISHED,
    Status.UNFAMILIAR: Reason.UNFAMILIAR,
    Status.EMPTY: Reason.LEFT,
    Status.OFFLINE: Reason.OFFLINE,
}


class Change(NamedTuple):
    """The episodes that a change of state ended, and was seen to start."""

    ended: list[Episode]
    started: list[Episode]


class LiveRoom:
    def __init__(self, id: str, time: float) -> None:
        self.id, self.now, self.since = id, OFFLINE, time
        self._model: RoomModel | None = None
        self._follower: Listener | None = None
        self._follow_from: Callable[[float], Listener] | None = None
        self._resting_until = inf
        self.sounds = SoundNames(id)
        self.episodes: dict[str, Episode] = {}
        """Those under way, by activity."""
        self._settled_at = time

    def adopt(self, model: RoomModel | None, history: History, tree: Tree, time: float) -> None:
        """Go on with this model. If it is new, an activity that it also sees carries on undisturbed."""
        self.sounds.follow(tree)
        if model is self._model:
            return
        if model:
            now_as = {id: id if id in model.ids else tree.resolve(id) for id in self.now.activities}
            self.now = msgspec.structs.replace(self.now, activities=tuple(dict.fromkeys(now_as.values())))
            # Of two that were on together and have become one, the later ends with the next change.
            for old, new in now_as.items():
                if new not in self.episodes:
                    self.episodes[new] = self.episodes.pop(old)
        self._model, self._settled_at, self._resting_until = model, time + _SETTLING, inf
        self._follow_from = (lambda start: Listener(model, history, start, self.sounds, self.now)) if model else None
        self._follower = self._follow_from(time) if self._follow_from else None

    def rest(self, until: float) -> None:
        """Drop a follower that has failed, and try a new one later."""
        self._follower, self._resting_until = None, until

    def advance(self, until: float) -> Iterator[Change]:
        if self._follow_from and until >= self._resting_until:
            self._follower, self._resting_until = self._follow_from(until), inf
        for time, now in self._follower.advance(until) if self._follower else ():
            yield self.change(time, now)

    def change(self, time: float, now: Now) -> Change:
        before, self.now = self.now, now
        if before.status is Status.EMPTY and time - self.since >= _SURELY_EMPTY:
            self._settled_at = time
        elif before.status is Status.OFFLINE:
            self._settled_at = time + _SETTLING
        if (now.status, now.activity) != (before.status, before.activity):
            self.since = time
        # Just after an outage or a new model, it is the engine's view that changes, not what people do.
        witnessed = time >= self._settled_at
        reason = _REASONS[now.status] if witnessed or now.status in (Status.OFFLINE, Status.EMPTY) else Reason.RELEARNED
        over = [self.episodes.pop(id) for id in list(self.episodes) if id not in now.activities]
        new = [id for id in now.activities if id not in self.episodes]
        self.episodes |= {id: Episode(secrets.token_hex(8), self.id, id, now.zone, time) for id in new}
        ended = [msgspec.structs.replace(episode, end=time, reason=reason) for episode in over]
        return Change(ended, [self.episodes[id] for id in new if witnessed])
