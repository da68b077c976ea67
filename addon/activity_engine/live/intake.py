"""The recent past, as it arrives: held for recognition, and handed over in batches for storage."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

from sensor_bridge.frames import Frames

from ..features import LEAD_IN, MEMORY, READERS, VISIT_GAP, History, Signals, Summariser, occupied_time
from ..recording import StateLog, StateValue


class Intake:
    def __init__(self, past: History, now: float) -> None:
        states = {entity: log[log.t < now] for entity, log in past.states.items()}
        self.history = History(past.sensors, states, {}, now, now)
        self._summarisers: dict[str, Summariser] = {}
        self._waiting: dict[str, list[Frames]] = defaultdict(list)
        self._states: dict[str, StateValue] = {}
        self._unsaved_from: dict[str, float] = {}

    def add_frames(self, sensor: str, frames: Frames) -> None:
        if frames.modality in READERS and len(frames):
            self._waiting[sensor].append(frames)

    def add_states(self, states: Mapping[str, StateValue], now: float) -> None:
        for entity, value in states.items():
            if value != self._states.get(entity):
                self._states[entity] = value
                row, log = StateLog.of([now], [value]), self.history.states.get(entity)
                self.history.states[entity] = log.then(row) if log else row
                self._unsaved_from.setdefault(entity, now)

    def digest(self, now: float) -> None:
        """Reduce the waiting frames to signals. Doing it once a tick costs far less than once a frame."""
        waiting, self._waiting = self._waiting, defaultdict(list)
        for sensor, batches in waiting.items():
            summariser = self._summarisers.get(sensor) or Summariser(batches[0].modality)
            self._summarisers[sensor] = summariser
            for _, alike in groupby(batches, lambda frames: frames.x.shape[1:]):
                if new := summariser.add(Frames.join(list(alike))):
                    old = self.history.signals.get(sensor)
                    self.history.signals[sensor] = Signals.join([old, new]) if old else new
                    self._unsaved_from.setdefault(sensor, float(new.t[0]))
        self.history.end = now

    def take_unsaved(self, now: float) -> History:
        """What has not been stored yet. What recognition no longer needs is then let go."""
        self.digest(now)
        history, unsaved = self.history, self._unsaved_from
        signals = occupied_time(history).signals
        batch = History(
            history.sensors,
            {id: log[log.t >= unsaved[id]] for id, log in history.states.items() if id in unsaved},
            {id: one.since(unsaved[id] - LEAD_IN) for id, one in signals.items() if id in unsaved},
            history.start,
            now,
        )
        history.states.update({id: log.since(now - MEMORY) for id, log in history.states.items()})
        history.signals.update(
            {id: one.since(one.t[-1] - 2 * VISIT_GAP) for id, one in history.signals.items()}
        )
        # A state that still holds is handed over again, which shows that it was still being watched.
        held = [entity for entity, value in self._states.items() if value is not None]
        self._unsaved_from = {entity: float(history.states[entity].t[-1]) for entity in held}
        return batch
