"""Small homes whose truth is known by construction."""

import csv

import numpy as np

from activity_engine.answers import Label
from activity_engine.episodes import Follower, replay
from activity_engine.features import History, Observer, digest, survey
from activity_engine.recogniser.training import learn_room
from activity_engine.recording import Recording, Sensor, StateLog, format_time, parse_state
from sensor_bridge.frames import Frames, Modality

START = 1_700_006_400.0  # A midnight.
HOUR, DAY = 3600, 86_400

MOTION = Sensor("binary_sensor.motion", room="kitchen", device_class="motion")
HOB = Sensor("sensor.hob", room="kitchen", device_class="power", unit="W")
TAP = Sensor("binary_sensor.tap", room="kitchen", device_class="running")
RADIO = Sensor("media_player.radio", room="kitchen")
KITCHEN = {MOTION: ("off", "on"), HOB: ("1", "1500"), TAP: ("off", "on"), RADIO: ("off", "playing")}
USES = {"cooking": [MOTION, HOB], "washing up": [MOTION, TAP], "listening": [RADIO]}


def routine(days, first_day=0):
    """Ten minutes each of cooking and washing up, twice a day."""
    plan = [(8, "cooking"), (10, "washing up"), (18, "washing up"), (20, "cooking")]
    starts = [
        (START + day * DAY + hour * HOUR, name) for day in range(first_day, first_day + days) for hour, name in plan
    ]
    return [Label(start, start + 600, None, name) for start, name in starts]


def state_rows(doings):
    first, last = doings[0].start - HOUR, doings[-1].end + 3 * HOUR
    rows = [(sensor.id, idle, first) for sensor, (idle, _) in KITCHEN.items()]
    for doing in doings:
        for sensor in USES[doing.activity]:
            idle, busy = KITCHEN[sensor]
            rows += [(sensor.id, busy, doing.start), (sensor.id, idle, doing.end)]
    return [*rows, (MOTION.id, "off", last)]


def state_history(rows, sensors=KITCHEN):
    logs = {
        sensor.id: StateLog.of([t for _, _, t in own], [parse_state(state) for _, state, _ in own])
        for sensor in sensors
        if (own := [row for row in rows if row[0] == sensor.id])
    }
    times = [t for _, _, t in rows]
    return History(list(sensors), logs, {}, min(times), max(times))


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def write_recording(folder, rows):
    folder.mkdir()
    sensors = [(s.id, s.modality, s.room, s.device_class, s.unit) for s in KITCHEN]
    write_csv(folder / "sensors.csv", "id,modality,room,device_class,unit", sensors)
    write_csv(folder / "states.csv", "entity_id,state,last_changed", [(*row[:2], format_time(row[2])) for row in rows])
    return folder


def write_answers(path, doings, room="kitchen"):
    rows = [(format_time(d.start), format_time(d.end), room, d.zone or "", d.activity) for d in doings]
    return write_csv(path, "start,end,room,zone,activity", rows)


def frame_history(frames, room="kitchen"):
    sensors = [Sensor(id, one.modality, room) for id, one in frames.items()]
    times = np.concatenate([one.t for one in frames.values()])
    return digest(Recording(sensors, {}, frames, times.min(), times.max()))


def thermal(seconds, paint, rate=2):
    """A noisy 21 °C room. `paint(elapsed, grids)` adds what is in it."""
    elapsed = np.arange(0, seconds, 1 / rate)
    grids = np.random.default_rng(0).normal(21, 0.15, (len(elapsed), 10, 10)).astype(np.float32)
    paint(elapsed, grids)
    return Frames(Modality.THERMAL, START + elapsed, grids)


def teach(history, labels, room="kitchen"):
    return learn_room(Observer(survey(history)[room], history), labels)


def episodes(model, history):
    return [Label(run.start, run.end, run.zone, run.activity) for run in replay(model, history)]


def state_at(model, history, time):
    return [now for _, now in Follower(model, history, history.start).advance(time)][-1]


def share_recognised(found, truth):
    overlaps = [min(f.end, t.end) - max(f.start, t.start) for f in found for t in truth if f.activity == t.activity]
    return sum(overlap for overlap in overlaps if overlap > 0) / sum(t.end - t.start for t in truth)
