"""A recording says less about its entities than the home may know."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..features import History
from ..recording import Sensor, without_robots


def as_known(history: History, known: Iterable[Sensor]) -> History:
    """With the home's kinds and units where the recording is silent, and without entities that neither has chosen."""
    sensors, states = {sensor.id: sensor for sensor in history.sensors}, dict(history.states)
    for ours in known:
        if ours.id in states:
            theirs = sensors.get(ours.id, Sensor(ours.id))
            states[ours.id] = states[ours.id].in_base_unit("" if theirs.unit else ours.unit)
            told = {field: getattr(theirs, field) or getattr(ours, field) for field in ("device_class", "unit", "role")}
            sensors[ours.id] = replace(theirs, **told)
    states = without_robots(sensors.values(), {id: log for id, log in states.items() if id in sensors}, history.end)
    return replace(history, sensors=list(sensors.values()), states=states)
