"""Reads the CASAS smart apartments (Cook and Schmitter-Edgecombe, 2009) as the product's own histories."""

import csv
import lzma
from collections import defaultdict
from datetime import datetime
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from activity_engine.features import History
from activity_engine.recording import Sensor, StateLog, parse_state

ZONE = ZoneInfo("America/Los_Angeles")
WORDS = {"ON": "on", "OPEN": "on", "ABSENT": "on", "OFF": "off", "OFFF": "off", "CLOSE": "off", "PRESENT": "off"}
LONGEST_MOTION = 30
ROLES = {"burner_analog": "stove", "fridge_door": "fridge", "freezer_door": "fridge", "front_door": "exit"}


class Instance(NamedTuple):
    start: float
    end: float
    label: str


def read_sensors(folder):
    """By their CASAS names."""
    sensors = {}
    for row in csv.DictReader((folder / "rooms.csv").read_text().splitlines()):
        name, kind = row["sensor"].lower().replace("-", "_"), row["kind"]
        domain = "sensor" if kind.endswith("analog") else "light" if kind == "light" else "binary_sensor"
        device_class = "motion" if kind == "motion" else "door" if kind.endswith("door") else ""
        sensors[row["sensor"]] = Sensor(
            f"{domain}.{name}", room=row["room"], device_class=device_class, role=ROLES.get(kind, "")
        )
    return sensors


def read_kyoto7(shared):
    """Both residents' events as one stream, and the labelled instances. Which block an event was in is forgotten."""
    folder, events, instances, began = shared / "data/casas/kyoto7", set(), [], None
    for line in lzma.decompress((folder / "annotated.rebuilt.txt.xz").read_bytes()).decode().splitlines():
        if line.startswith("NaT"):
            continue
        date, clock, sensor, value, *mark = line.split()
        time = datetime.fromisoformat(f"{date} {clock}").replace(tzinfo=ZONE).timestamp()
        events.add((time, sensor, value))
        if "begin" in mark:
            began = time
        if "end" in mark:
            instances.append(Instance(began, time, mark[0]))
    return as_history(read_sensors(folder), sorted(events)), sorted(instances)


def read_untimed(folder):
    """Kyoto8 and Kyoto11 keep only the order of events: they are set a second apart, and a label's run is a span."""
    rows = list(csv.reader(lzma.decompress(next(folder.glob("*.csv.xz")).read_bytes()).decode().splitlines()))[1:]
    events = [(float(time), sensor, value) for time, (sensor, value, _) in enumerate(rows, 1)]
    runs = [(label, list(run)) for label, run in groupby(range(1, len(rows) + 1), lambda time: rows[time - 1][2])]
    return as_history(read_sensors(folder), events), [Instance(run[0], run[-1], label) for label, run in runs]


def lost_offs(log, end):
    """These copies hold only events within labelled spans, so motion that began in one often never ends."""
    spans = zip(log, [*log[1:], (end, None)], strict=True)
    return [
        (t + LONGEST_MOTION, "off") for (t, state), (then, _) in spans if state == "on" and then - t > LONGEST_MOTION
    ]


def as_history(sensors, events):
    start, end, rows = events[0][0] - 1, events[-1][0], defaultdict(list)
    for time, name, value in events:
        if name in sensors and (value in WORDS or isinstance(parse_state(value), float)):
            rows[sensors[name]].append((time, parse_state(WORDS.get(value, value))))
    states = {}
    for sensor, log in rows.items():
        rest = "off" if isinstance(log[0][1], str) else None
        if sensor.device_class == "motion":
            log += lost_offs(log, end)
        states[sensor.id] = StateLog.of(*zip((start, rest), *log, strict=True))
    return History(list(rows), states, {}, start, end)
