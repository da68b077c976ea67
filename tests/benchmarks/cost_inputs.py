"""Simulated inputs of any size, for timing."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from activity_engine.features import History, Signals
from activity_engine.recording import format_time
from sensor_bridge.frames import Frames
from sensor_bridge.messages import Reading
from sensor_bridge.simulator import Simulation, simulate
from tests.engine.made_up import DAY, START, frame_history, write_csv

PAPERS_FIVE = ("thermal", "pose", "depth", "imu", "doppler")
PAPERS_SIX = (*PAPERS_FIVE, "lidar")


def kitchen(modalities, seed=3):
    simulation = simulate(10, seed, START)
    return replace(simulation, readings=[one for one in simulation.readings if one.frames.modality in modalities])


def history_of(simulation):
    return frame_history({one.sensor: one.frames for one in simulation.readings})


def repeated(history, shifts):
    """Its signals again after each of these shifts in time, never quite the same."""
    random, signals = np.random.default_rng(0), {}
    for id, one in history.signals.items():
        copies = [(one.values * random.normal(1, 0.05, one.values.shape)).astype(np.float16) for _ in shifts]
        signals[id] = Signals(np.add.outer(shifts, one.t).ravel(), one.names, np.concatenate(copies))
    return History(history.sensors, {}, signals, history.start, history.end + shifts[-1])


def spliced(simulation, seconds):
    """Ten minutes in which the room is never empty, and the activity changes every so many seconds."""
    random, pieces, answers = np.random.default_rng(0), [[] for _ in simulation.readings], []
    busy = [one for one in simulation.answers if one.activity != "nothing" and one.end - one.start > seconds]
    for start, answer in zip(np.arange(START, START + 600, seconds).tolist(), cycle(busy)):
        source = int(random.uniform(answer.start, answer.end - seconds))
        answers.append(answer._replace(start=start, end=start + seconds))
        for one, parts in zip(simulation.readings, pieces, strict=True):
            frames = one.frames[slice(*one.frames.t.searchsorted([source, source + seconds]))]
            parts.append(frames.retimed(frames.t - source + start))
    joined = zip(simulation.readings, map(Frames.join, pieces), strict=True)
    return Simulation([Reading(one.sensor, one.room, frames) for one, frames in joined], answers)


def ordinary_home(folder, days, rooms=6, each=25):
    """Twenty visits a day to each room, in which each of its entities is used one time in three."""
    random, sensors, rows = np.random.default_rng(0), [], []
    for room in range(rooms):
        visits = START + random.uniform(0, days * DAY, 20 * days)
        for number in range(each):
            sensors.append((id := f"binary_sensor.s{room}_{number}", "state", f"room {room}", "motion"))
            for start in random.choice(visits, len(visits) // 3) + random.uniform(0, 300, len(visits) // 3):
                rows += [(id, "on", format_time(start)), (id, "off", format_time(start + random.uniform(5, 200)))]
    folder.mkdir()
    write_csv(folder / "sensors.csv", "id,modality,room,device_class", sensors)
    write_csv(folder / "states.csv", "entity_id,state,last_changed", rows)
    return folder


def as_exported(recording, days, rooms=6):
    """Five of each room's 25 entities become a plug's: its power and four useless ones, reporting every minute."""
    random, path = np.random.default_rng(0), recording.with_suffix(".csv")
    header, *rows = (recording / "states.csv").read_text().splitlines()
    kept = [row for row in rows if int(row.partition(",")[0].rpartition("_")[2]) >= 5]
    times = list(map(format_time, START + np.arange(0, days * DAY, 60)))
    with path.open("w") as file:
        print(header, *kept, sep="\n", file=file)
        for room in range(rooms):
            watts = np.repeat(random.random(len(times) // 10) < 0.03, 10) * 1400 + random.random(len(times))
            columns = {"power": watts, "energy": watts.cumsum() / 60_000, "voltage": 230 + watts % 1}
            for name, states in (columns | {"linkquality": watts % 1 * 255}).items():
                file.writelines(f"sensor.plug{room}_{name},{n:.2f},{t}\n" for n, t in zip(states, times, strict=True))
            file.writelines(f"sensor.plug{room}_last_seen,{t},{t}\n" for t in times)
    return path
