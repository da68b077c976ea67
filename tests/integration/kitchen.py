"""A made-up kitchen with three ordinary sensors, and a few days of its history to teach from."""

import csv
import random
from datetime import UTC, datetime, timedelta

MOTION, HOB, TAP = "binary_sensor.kitchen_motion", "sensor.hob_power", "binary_sensor.tap"
DEVICE_CLASSES = {MOTION: "motion", HOB: "power", TAP: "running"}

QUIET = {MOTION: "off", HOB: "0", TAP: "off"}
COOKING = QUIET | {MOTION: "on", HOB: "1400"}
WASHING_UP = QUIET | {MOTION: "on", TAP: "on"}

ACTIVITIES = [("Stove", "Cooking", COOKING), ("Sink", "Washing up", WASHING_UP)]
VISITS, UNANSWERED = 16, 4


def write_history(folder):
    """A recording with its answers.csv. The last visits have no answer, so that questions are left."""
    choose = random.Random(0)
    time = datetime.now(UTC).replace(microsecond=0) - timedelta(days=3)
    states, answers = [], []
    for visit in range(VISITS):
        zone, activity, readings = ACTIVITIES[visit % len(ACTIVITIES)]
        start = time + timedelta(minutes=choose.randint(60, 240))
        end = start + timedelta(seconds=choose.randint(30, 240))
        for moment, held in ((time, QUIET), (start, readings), (end, QUIET)):
            states += [(entity_id, state, moment.isoformat()) for entity_id, state in held.items()]
        answers.append((start.isoformat(), end.isoformat(), "kitchen", zone, activity))
        time = end + timedelta(minutes=10)
    sensors = [(entity_id, "state", "kitchen", kind) for entity_id, kind in DEVICE_CLASSES.items()]
    folder.mkdir()
    write_table(folder / "sensors.csv", "id,modality,room,device_class", sensors)
    write_table(folder / "states.csv", "entity_id,state,last_changed", states)
    write_table(folder / "answers.csv", "start,end,room,zone,activity", answers[:-UNANSWERED])
    return folder


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
