"""Follows a room with what its microphones hear added. Live recognition and replay both run this."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from sensor_bridge.frames import Modality

from ..episodes import OFFLINE, Follower, Now, Status
from ..features import History, Layout, Observer
from ..features.sounds import KEYS, TELEVISION
from ..recogniser import RoomModel
from .microphone import Microphone
from .names import SoundNames


def microphones(layout: Layout) -> list[str]:
    return [id for id, modality in layout.modalities.items() if modality is Modality.SOUND]


class Listener:
    def __init__(self, model: RoomModel, history: History, start: float, names: SoundNames, now: Now = OFFLINE) -> None:
        self._follower, self._names = Follower(model, history, start, now), names
        observer = Observer(model.layout, history)
        self._microphones = [Microphone(id, observer, model.adaptations, start) for id in microphones(model.layout)]
        self._taught = self._shown = now
        self._on: list[list[str]] = [[] for _ in self._microphones]

    def advance(self, until: float) -> Iterator[tuple[float, Now]]:
        taught, heard = dict(self._follower.advance(until)), [one.advance(until) for one in self._microphones]
        for tick in sorted({*taught, *chain(*heard)}):
            self._taught = taught.get(tick, self._taught)
            self._on = [news.get(tick, before) for news, before in zip(heard, self._on, strict=True)]
            if (now := self._together()) != self._shown:
                self._shown = now
                yield tick, now

    def _together(self) -> Now:
        on = {*chain(*self._on)}
        keys = [TELEVISION] if TELEVISION in on else sorted(on, key=KEYS.index)
        if self._taught.status is Status.OFFLINE or not (ids := self._names.report(keys)):
            return self._taught
        activities = tuple(dict.fromkeys([*self._taught.activities, *ids]))
        return replace(self._taught, status=Status.ACTIVE, activities=activities)
