"""What the engine costs on one thread: `python -m tests.benchmarks.engine_cost [PART...]`. Inputs are simulated."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from activity_engine.answers import Answer
from activity_engine.features import TICK, Observer, Spans, digest, survey
from activity_engine.home import Home
from activity_engine.learning import Study, study
from activity_engine.live import worker
from activity_engine.live.learner import WAITING_QUESTIONS
from activity_engine.moments import Prospect, choose_questions, find_candidates
from activity_engine.recording import read_recording
from sensor_bridge.simulator import simulate
from tests.benchmarks.cost_inputs import (
    PAPERS_FIVE,
    PAPERS_SIX,
    as_exported,
    history_of,
    kitchen,
    ordinary_home,
    repeated,
)
from tests.benchmarks.live_cost import latency, load, state_latency
from tests.engine.made_up import DAY, write_csv

# A child's peak memory starts at its parent's, so commands are started from a small process.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"  {sys.argv[2]}: {used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024} MB", file=sys.stderr)"""


def features(_):
    simulation = kitchen(PAPERS_FIVE)
    began = time.process_time()
    history = history_of(simulation)
    ticks = np.arange(np.ceil(history.start), history.end, TICK)
    Observer(survey(history)["kitchen"], history).features(ticks)
    print(f"features, five sensors: {1000 * (time.process_time() - began) / len(ticks):.2f} ms a window")


def moments(_):
    """From one sensor's signals to 40 questions. Someone is there in every window."""
    history, nothing = history_of(kitchen(["pose"])), Spans.union([])
    ((id, signals),) = history.signals.items()
    history.signals[id] = signals = signals[signals.present][:360]
    signals.t = history.start + TICK * np.arange(1, 361)

    def seconds(windows):
        longer = repeated(history, 360 * TICK * np.arange(windows // 360))
        began = time.process_time()
        candidates = find_candidates(Observer(survey(longer)["kitchen"], longer), nothing)
        unknown = np.ones(len(candidates))
        choose_questions([Prospect("kitchen", candidates, nothing, unknown, unknown)], 40)
        return time.process_time() - began

    seconds(360)  # HDBSCAN is imported on first use.
    for windows in (10_800, 108_000):
        print(f"key moments, one sensor, {windows:,} windows: {seconds(windows):.2f} s")


def retraining(scratch):
    """The worker that a running engine starts after the 41st answer. It also finds the next questions."""
    an_hour_a_day = np.add.outer(DAY * np.arange(30), 600 * np.arange(6)).ravel()
    months = {
        "150 entities": digest(read_recording(ordinary_home(scratch / "month", 30))),
        "six fast sensors": repeated(history_of(kitchen(PAPERS_SIX)), an_hour_a_day),
    }
    for title, history in months.items():
        with closing(Home(Path(tempfile.mkdtemp(dir=scratch)))) as home:
            home.import_history(history)
            questions = enumerate(Study(home).questions(41))
            *earlier, last = [Answer(one.start, one.end, one.room, "", "abc"[index % 3]) for index, one in questions]
            home.answer(earlier)
            Study(home).learn()
            home.answer([last])
            began = sum(os.times()[2:4])
            asyncio.run(worker.run(study, home.folder, WAITING_QUESTIONS))
            print(f"retraining, a month of {title}: {sum(os.times()[2:4]) - began:.1f} s")


def timed(folder, *arguments):
    command = [sys.executable, "-c", MEASURE, "activity-discovery", *map(str, arguments), "--data", folder]
    return subprocess.check_output(command, text=True)


def each_command(title, recording, folder):
    """Forty questions, answered with three names in turn: the cost does not depend on their being right."""
    print(title)
    timed(folder, "import", recording)
    questions = timed(folder, "questions", "--count", 40).splitlines()[1:]
    rows = [(*line.split(",")[:3], "", "abc"[index % 3]) for index, line in enumerate(questions)]
    timed(folder, "answer", write_csv(folder / "answers.csv", "start,end,room,zone,activity", rows))
    timed(folder, "recognize", recording)


def first_questions(scratch):
    for days in (10, 100):
        recording = ordinary_home(scratch / f"first{days}", days)
        for title, source in (("a recording", recording), ("a bare export", as_exported(recording, days))):
            print(f"{days} days of 150 entities, as {title}", flush=True)
            timed(folder := Path(tempfile.mkdtemp(dir=scratch)), "import", source)
            timed(folder, "questions", "--count", 10)


def commands(scratch):
    for minutes in (10, 100):
        simulate(minutes, seed=3).write(recording := scratch / f"rig{minutes}")
        each_command(f"{minutes} minutes of seven fast sensors", recording, scratch / f"rig{minutes}-home")
    for days in (10, 100):
        each_command(f"{days} days of 150 entities", ordinary_home(scratch / f"{days}", days), scratch / f"{days}-home")


PARTS = {
    "features": features,
    "moments": moments,
    "retraining": retraining,
    "live": lambda scratch: asyncio.run(load(scratch)),
    "latency": lambda scratch: asyncio.run(latency(scratch)),
    "state-latency": lambda scratch: asyncio.run(state_latency(scratch)),
    "commands": commands,
    "first": first_questions,
}


def main():
    if not set(sys.argv[1:]) <= PARTS.keys():
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
