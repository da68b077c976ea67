"""The labelled homes that alerts are measured on, each as one history."""

import csv
from typing import NamedTuple

from activity_engine.features import History, digest
from activity_engine.recording import parse_time, read_recording


class Doing(NamedTuple):
    start: float
    end: float
    room: str
    activity: str


def read_home(folder):
    first, second = (digest(read_recording(folder / part)) for part in ("teach", "test"))
    states = {id: log.then(second.states[id]) for id, log in first.states.items()}
    rows = csv.DictReader((folder / "truth.csv").read_text().splitlines())
    truth = [Doing(parse_time(row["start"]), parse_time(row["end"]), row["room"], row["activity"]) for row in rows]
    return History(first.sensors, states, {}, first.start, second.end), truth
