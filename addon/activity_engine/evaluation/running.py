"""Runs an evaluation. It learns each room once for each set of sensors, and once for each fold."""

import time
from collections.abc import Iterator
from itertools import chain, count

from msgspec.structs import replace

from sensor_bridge.frames import Modality

from ..answers import spans_of
from ..features import READERS, Observer, survey
from ..home import Home
from ..learning import SIGNAL_SECONDS, STATE_SECONDS, Report
from ..outline import Outline
from ..privacy import may_sense
from ..recogniser.training import learn_room
from ..recording import Sensor
from .results import IN_USE, Evaluation, RoomResult, SensorSet, basis_of
from .trials import FOLDS, held_out_trials

_AMBIENT = {Modality.STATE, Modality.RADAR, Modality.DOPPLER, Modality.LIDAR, Modality.THERMAL}
_TIERS = {"existing tier": {Modality.STATE}, "ambient tier": _AMBIENT, "wearable tier": {*_AMBIENT, Modality.IMU}}


def evaluate(home: Home, report: Report) -> Evaluation:
    with home.database.transaction():
        outline, labels = home.outline(), home.labels()
        answered = spans_of(list(chain(*labels.values())))
        history = home.archive.read(outline.all_sensors, answered, STATE_SECONDS, SIGNAL_SECONDS)
    plans = {room: list(_sets(outline, room)) for room in labels if any(label.activity for label in labels[room])}
    steps, done, rooms = sum(len(plan) + FOLDS for plan in plans.values()), count(1), {}
    for room, plan in plans.items():
        rooms[room] = result = RoomResult([], [])
        for one, sensors in plan:
            result.sets.append(one)
            if layout := survey(replace(history, sensors=sensors), outline.settings.time_zone).get(room):
                observer = Observer(layout, history)
                one.reliability = learn_room(observer, labels[room]).reliability
                for trials in held_out_trials(observer, labels[room]) if one.name == IN_USE else ():
                    result.trials += trials
                    report(next(done) / steps)
            report(next(done) / steps)
    return Evaluation(time.time(), basis_of(outline.sensors, labels), rooms)


def _sets(outline: Outline, room: str) -> Iterator[tuple[SensorSet, list[Sensor]]]:
    """The sensors in use; those with each one's switch the other way; and the lower tiers that they include."""
    used = outline.sensors
    own = [s for s in outline.all_sensors if may_sense(s, room) and s.modality in (Modality.STATE, *READERS)]
    yield SensorSet(IN_USE, None, {}), used
    for sensor in own:
        if sensor in used:
            yield SensorSet(f"without {sensor.id}", sensor.id, {}), [one for one in used if one != sensor]
        else:
            yield SensorSet(f"with {sensor.id}", sensor.id, {}), [*used, sensor]
    sizes = {0, sum(sensor in used for sensor in own)}
    for name, modalities in _TIERS.items():
        if (size := sum(sensor in used and sensor.modality in modalities for sensor in own)) not in sizes:
            sizes.add(size)
            yield SensorSet(name, None, {}), [sensor for sensor in used if sensor.modality in modalities]
