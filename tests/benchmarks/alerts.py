"""False and missed alerts on real homes: `python -m tests.benchmarks.alerts ../shared`."""

import sys
import tempfile
from bisect import bisect_left
from contextlib import closing
from copy import deepcopy
from operator import itemgetter
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from activity_engine.answers import NOTHING, Answer
from activity_engine.care import Feed, Kind, Limits, Memory, Setup, Watch, activities_in, replay
from activity_engine.care.alert import ROUTINE_KINDS
from activity_engine.care.recorded import sources_in
from activity_engine.care.routine import Life
from activity_engine.features import digest
from activity_engine.home import Home
from activity_engine.learning import Study
from activity_engine.recording import StateLog, format_time, read_recording
from activity_engine.routines import setup_of
from tests.benchmarks import casas
from tests.benchmarks.homes import read_home

HOUR, DAY, WEEK = 3600, 86_400, 7 * 86_400
ANSWERS = 160
PARTS = {"morning": (6, 11), "midday": (11, 16), "evening": (16, 23), "day": (6, 23)}


def taught(folder, truth):
    """The models and names of a home that has answered the product's own questions about its first two weeks."""
    with tempfile.TemporaryDirectory() as data, closing(Home(Path(data))) as home:
        home.import_history(digest(read_recording(folder / "teach")))
        home.answer([answer(question, truth) for question in Study(home).questions(ANSWERS)])
        models = {room: cached.model for room, cached in Study(home).learn().items()}
        return models, setup_of(home.outline(), models).names


def answer(question, truth):
    start, end, room = question.start, question.end, question.room
    overlap, name = max(
        ((min(end, d.end) - max(start, d.start), d.activity) for d in truth if d.room == room), default=(0, "")
    )
    return Answer(start, end, room, "", name if overlap > 0 else NOTHING)


def without(history, sensors, start, end):
    """These sensors report nothing in the span. One that shows motion lets go; the others hold."""
    states = dict(history.states)
    for sensor in sensors:
        log = states[sensor.id].since(start - DAY)
        log = log[log.t < end + DAY]
        rows = log[(log.t < start) | (log.t >= end)].rows()
        states[sensor.id] = StateLog.of(*zip(*rows, *[(start, "off")] * (sensor.device_class == "motion"), strict=True))
    return replace(history, states=states)


def without_room(history, room, start, end):
    return without(history, [one for one in history.sensors if one.room == room], start, end)


def between(readings, start, end):
    return readings[bisect_left(readings, start, key=itemgetter(0)) : bisect_left(readings, end, key=itemgetter(0))]


class Trial:
    """Lives through the true history, and tries altered ones from there."""

    def __init__(self, setup, history, models):
        self.setup, self.history, self.models = setup, history, models
        self.watch = Watch(setup, Memory(history.start, life=Life([], history.start)))
        self._readings = self._read(history)

    def live_until(self, time):
        now = self.watch.memory.now
        self.watch.advance(between(self._readings, now, time), time)

    def first_alert(self, altered, start, end):
        """The first routine alert that the true history does not raise."""
        self.live_until(start)
        states = {id: log[log.t < end].since(start - DAY / 2) for id, log in altered.states.items()}
        shown = replace(altered, states=states, start=start - HOUR, end=end)
        found = []
        for readings in (self._read(shown), self._readings):
            watch = Watch(self.setup, deepcopy(self.watch.memory))
            watch.advance(between(readings, start, end), end)
            found.append([one for one in watch.memory.occurrences if one.kind in ROUTINE_KINDS and one.start >= start])
        return next(
            (one for one in found[0] if (one.kind, one.start) not in {(o.kind, o.start) for o in found[1]}), None
        )

    def _read(self, history):
        readings = [*Feed(history.start).take(self.setup, history, history.end), *activities_in(history, self.models)]
        return sorted(readings, key=itemgetter(0))


def nights_away(history):
    """Spans of over 16 hours in which no sensor changes."""
    t = np.sort(np.concatenate([log.t for log in history.states.values()]))
    return [(t[at], t[at + 1]) for at in np.flatnonzero(np.diff(t) > 16 * HOUR)]


def ordinary(setup, history, models):
    away = nights_away(history)
    weeks = (history.end - history.start - sum(end - start for start, end in away)) / WEEK
    found = replay(setup, history, (), activities_in(history, models)).memory.occurrences
    routine = [one for one in found if one.kind in ROUTINE_KINDS]
    counted = [one for one in routine if not any(start < one.start < end for start, end in away)]
    print(f"  routine alerts: {len(counted) / weeks:.2f} a week; {len(routine) - len(counted)} in {len(away)} absences")
    for one in [*counted, *(one for one in found if one.kind is Kind.OFFLINE)]:
        print(f"    {format_time(one.start)[:16]} {one.reason.text}")


def stillness(setup, history):
    trial, away, results = Trial(setup, history, {}), nights_away(history), []
    for start in np.arange(history.start + DAY + 3 * HOUR, history.end - DAY, 6 * HOUR).tolist():
        trial.live_until(start)
        if not trial.watch.people.out_since and not any(a < start + DAY and start < b for a, b in away):
            alert = trial.first_alert(without(history, history.sensors, start, start + DAY), start, start + DAY)
            results.append(alert and alert.start - start)
    report("a day of stillness", results)


def routines_in(truth, history):
    """What the labels show on nine days in ten: an activity, the hours of its part of the day, and its days."""
    away = nights_away(history)
    days = range(int(history.start), int(history.end - DAY) + 1, DAY)
    days = [day for day in days if not any(a < day + 23 * HOUR and day + 6 * HOUR < b for a, b in away)]
    for room, name in sorted({(d.room, d.activity) for d in truth if d.activity != "sleeping"}):
        starts, found = [d.start for d in truth if d.activity == name], False
        for part, (first, last) in PARTS.items():
            kept = [day for day in days if any(day + first * HOUR <= t < day + last * HOUR for t in starts)]
            if len(kept) >= 0.9 * len(days) and not (found and part == "day"):
                found = True
                yield room, name, part, kept


def skipped(setup, history, models, truth):
    """The routine's room is not used in that part of the day, on each day once there are days enough to learn from."""
    cases = [
        (day + PARTS[part][0] * HOUR, day + PARTS[part][1] * HOUR, room, name, part)
        for room, name, part, days in routines_in(truth, history)
        for day in days
    ]
    trial, results = Trial(setup, history, models), {}
    for start, end, room, name, part in sorted(cases):
        trial.live_until(start)
        if not trial.watch.routine.habits.daily:
            continue
        alert = trial.first_alert(without_room(history, room, start, end), start, start // DAY * DAY + DAY)
        usual = min(d.start for d in truth if d.activity == name and d.start >= start)
        results.setdefault(f"{name}, {part}", []).append(alert and alert.start - usual)
    for name, delays in results.items():
        report(f"  {name}", delays)
    report("a skipped routine", [delay for delays in results.values() for delay in delays])


def habits_skipped(setup, history):
    """A room that the product says is part of the routine goes unused from then on, on each day that it was used."""
    trial, results = Trial(setup, history, {}), []
    lived = {day.date: day for day in replay(setup, history).memory.life.days}
    for dawn in np.arange(history.start + 6 * HOUR, history.end - 18 * HOUR, DAY).tolist():
        trial.live_until(dawn)
        day = setup.clock.day(dawn)
        for habit, _ in sorted(trial.watch.routine.expected, key=lambda pair: pair[0].part):
            if (usual := lived[day.date].first(habit.what, habit.part)) is not None:
                start = setup.clock.at(day.date, habit.part)
                alert = trial.first_alert(without_room(history, habit.what, start, day.end), start, day.dusk + HOUR)
                results.append(alert and alert.start - setup.clock.at(day.date, min(usual, habit.by)))
    report("a learned habit skipped", results)


def report(what, delays):
    hours = [delay / HOUR for delay in delays if delay is not None]
    spread = f", after a median of {np.median(hours):.1f} h and at most {max(hours):.1f} h" if hours else ""
    print(f"  {what}: {len(hours)} of {len(delays)} caught{spread}")


def appliances(setup, history, truth, weeks):
    patient = replay(replace(setup, limits=Limits(stove_minutes=20)), history).memory.occurrences
    print(f"  with 20 minutes for the stove: {sum(one.kind is Kind.STOVE for one in patient) / weeks:.1f} a week")
    found = replay(setup, history).memory.occurrences
    for kind in (Kind.STOVE, Kind.FRIDGE):
        print(f"  {kind}: {sum(one.kind is kind for one in found) / weeks:.1f} a week")
        for one in (one for one in found if one.kind is kind):
            labels = ", ".join(sorted({d[-1] for d in truth if d.start <= one.start <= d.end})) or "no label"
            minutes = ((one.end or history.end) - one.start) / 60
            print(f"    {setup.clock.show(one.start, np.inf)} for {minutes:.0f} min, {one.reason.key} ({labels})")


def main(shared):
    for name in ("sets/one_resident", "more_sets/small_flat", "sets/two_residents"):
        history, truth = read_home(folder := shared / "data" / name)
        setup = Setup(sources_in(history, []))
        for title, (models, names) in {"untaught": ({}, {}), f"{ANSWERS} answers": taught(folder, truth)}.items():
            print(f"{name}, {title}")
            ordinary(replace(setup, names=names), history, models)
            skipped(replace(setup, names=names), history, models, truth)
        print(f"{name}, untaught")
        stillness(setup, history)
        habits_skipped(setup, history)
        appliances(setup, history, truth, (history.end - history.start) / WEEK)
    history, instances = casas.read_kyoto7(shared)
    setup = Setup(sources_in(history, []), time_zone=casas.ZONE.key)
    days = len({setup.clock.day(one.start).date for one in instances})
    print(f"Kyoto7, {days} days with events")
    appliances(setup, history, instances, days / 7)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
