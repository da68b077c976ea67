"""Traces of appliances and people, written in minutes and replayed as the `alerts` command does."""

import numpy as np
from msgspec.structs import replace

from activity_engine.care import Limits, Setup, replay
from activity_engine.care.recorded import sources_in
from activity_engine.features import History
from activity_engine.recording import Sensor, StateLog, parse_state
from tests.engine.made_up import START

NOON = START + 12 * 3600

MOTION = Sensor("binary_sensor.kitchen_motion", room="kitchen", device_class="motion")
LOUNGE = Sensor("binary_sensor.lounge_motion", room="lounge", device_class="motion")
HOB = Sensor("sensor.plug_1", room="kitchen", device_class="power", unit="W", role="stove")


def on(*spans, busy="on", idle="off"):
    """Idle from minute 0, and busy in each span. An end of None never comes."""
    rows = [(0, idle)]
    for start, end in spans:
        rows += [(start, busy), *([] if end is None else [(end, idle)])]
    return rows


def pulses(start, end, length, period):
    return [(at, at + length) for at in np.arange(start, end, period).tolist()]


def history_of(traces, minutes, start=NOON):
    states = {
        sensor.id: StateLog.of([start + 60 * at for at, _ in rows], [parse_state(str(value)) for _, value in rows])
        for sensor, rows in traces.items()
    }
    states = {sensor.id: states[sensor.id].in_base_unit(sensor.unit) for sensor in traces}
    return History(list(traces), states, {}, start, start + 60 * minutes)


def setup_for(history, time_zone="UTC", **limits):
    return Setup(sources_in(history, []), replace(Limits(), **limits), time_zone)


def listed(watch, start=NOON, kinds=()):
    """Each alert's kind, and the minutes at which it began and ended."""
    return [
        (str(one.kind), round((one.start - start) / 60, 1), one.end and round((one.end - start) / 60, 1))
        for one in watch.memory.occurrences
        if not kinds or one.kind in kinds
    ]


def alerts(traces, minutes=240, start=NOON, kinds=(), **options):
    history = history_of(traces, minutes, start)
    return listed(replay(setup_for(history, **options), history), start, kinds)
