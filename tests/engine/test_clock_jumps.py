"""A whole engine, ticked by hand, whose clock is set while it runs."""

import asyncio
import shutil
import time
from contextlib import closing, contextmanager

import msgspec
import pytest

from activity_engine.answers import Answer
from activity_engine.care.jumps import follow_jump
from activity_engine.episodes import Status
from activity_engine.features import Spans
from activity_engine.home import Home
from activity_engine.learning import Study
from activity_engine.live.engine import Engine
from activity_engine.live.messages import EpisodeMessage
from sensor_bridge.frames import Frames
from tests.engine.made_up import DAY, HOB, HOUR, KITCHEN, MOTION, START, routine, state_history, state_rows, thermal
from tests.engine.test_care_routine import Lived, days
from tests.engine.test_live import COOKING, QUIET

YEAR = 365 * DAY
JUMPS = [-YEAR, -HOUR, -20, 20, HOUR, 30 * YEAR]
STOVE = "stove_left_on:kitchen"


class Clocks:
    def __init__(self, monkeypatch):
        self.wall, self.steady = routine(1, 9)[0].start, 1000.0
        monkeypatch.setattr(time, "time", lambda: self.wall)
        monkeypatch.setattr(time, "monotonic", lambda: self.steady)


class Running:
    def __init__(self, home, clocks):
        self.home, self.engine, self.clocks, self.messages = home, Engine(home), clocks, []
        self.engine.board.listeners.add(self.messages.append)

    def hold(self, states, seconds, step=5):
        self.engine.receive_states(states)
        for _ in range(round(seconds / step)):
            self.clocks.wall += step
            self.clocks.steady += step
            self.engine.tick()
            self.engine.care.advance(self.engine.clock.now())

    def save(self):
        asyncio.run(self.engine.save())
        asyncio.run(self.engine.care.save())

    @property
    def now(self):
        return self.engine.board.rooms["kitchen"].now

    @property
    def alerts(self):
        return [alert.id for alert in self.engine.board.care.alerts if alert.on]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    with closing(Home(tmp_path_factory.mktemp("taught"))) as home:
        stove = {"id": HOB.id, "room": "kitchen", "device_class": "power", "unit": "W", "role": "stove"}
        care = {"sensors": [stove], "limits": {"stove_minutes": 10}}
        home.configure({"entities": msgspec.to_builtins(list(KITCHEN)), "care": care})
        home.import_history(state_history(state_rows(routine(2))))
        home.answer([Answer(one.start, one.end, "kitchen", "", one.activity) for one in routine(2)])
        Study(home).learn()
    return home.folder


@pytest.fixture
def start(taught, tmp_path, monkeypatch):
    folder, clocks = shutil.copytree(taught, tmp_path / "home"), Clocks(monkeypatch)

    @contextmanager
    def start():
        with closing(Home(folder)) as home, closing((running := Running(home, clocks)).engine.saver):
            yield running

    return start


@pytest.fixture
def live(start):
    with start() as running:
        running.hold(QUIET, 60)
        yield running


@pytest.mark.parametrize("jump", JUMPS)
def test_recognition_goes_on_at_once(live, jump):
    live.hold(COOKING, 120)
    cooking = live.now.activity
    live.clocks.wall += jump
    live.hold({}, 30)
    assert live.now.activity == cooking is not None
    live.hold(QUIET, 300)
    assert live.now.status is not Status.ACTIVE
    episodes = [one for one in live.messages if isinstance(one, EpisodeMessage)]
    assert [one.event for one in episodes] == ["started", "ended", "ended"]
    assert all(0 < (one.end - one.start).total_seconds() < 330 for one in episodes[1:])


@pytest.mark.parametrize("jump", JUMPS)
def test_a_stove_alert_comes_neither_early_nor_late_and_stays(live, jump):
    live.hold(COOKING, 60)
    live.hold({MOTION.id: "off"}, 300)
    live.clocks.wall += jump
    live.hold({}, 290)
    assert live.alerts == []
    live.hold({}, 20)
    assert live.alerts == [STOVE]
    live.clocks.wall -= jump
    live.hold({}, 5)
    assert live.alerts == [STOVE]
    assert len(live.engine.care.watch.memory.occurrences) == 1


def test_a_clock_that_was_set_back_while_stopped_puts_off_no_alert(start):
    with start() as live:
        live.hold(QUIET, 60)
        live.hold(COOKING, 60)
        live.hold({MOTION.id: "off"}, 300)
        live.save()
    live.clocks.wall -= DAY
    with start() as live:
        live.hold(QUIET | {HOB.id: "1500"}, 310)
        assert live.alerts == [STOVE]


def test_frames_are_taken_again_after_the_clock_is_set_back(live):
    frames = thermal(2, lambda *_: None)
    for jump in (0, -HOUR):
        live.clocks.wall += jump
        times = frames.t - frames.t[-1] + live.clocks.wall
        live.engine.receive_frames("grid", "kitchen", Frames(frames.modality, times, frames.x))
        live.engine.tick()
        assert live.engine.intake.history.signals["grid"].t[-1] == live.clocks.wall


def test_stored_states_are_not_mixed_with_a_second_run_through_their_time(live):
    begun = live.clocks.wall
    live.hold({HOB.id: "1500"}, 100)
    live.clocks.wall -= 100
    live.hold({}, 20)
    live.hold({HOB.id: "700"}, 40)
    live.save()
    live.hold({}, 100)
    live.hold({HOB.id: "1"}, 10)
    live.save()
    log = live.home.archive.between([HOB], begun, begun + 170).states[HOB.id]
    assert [(round(t - begun), value) for t, value in log.rows() if value] == [(0, 1500), (100, 700), (160, 1)]


def test_time_that_was_skipped_is_unwatched_and_a_wrong_future_hides_nothing(live):
    begun = live.clocks.wall
    for jump in (YEAR, -YEAR):
        live.clocks.wall += jump
        live.hold({}, 60)
        live.save()
    watched = live.home.archive.watched(HOB.id)
    assert (watched.end - watched.start)[watched.end >= begun].round().tolist() == [60, 60, 60]
    assert begun < live.home.archive.read([HOB], Spans.union([]), DAY, 0).end < begun + DAY


def test_every_time_that_an_alert_rests_on_moves(live):
    def times(value):
        if isinstance(value, dict):
            return [t for key, one in value.items() if key not in ("days", "occurrences") for t in times(one)]
        return [value] if isinstance(value, float) and abs(value) >= START else []

    live.hold(COOKING, 60)
    live.hold({MOTION.id: "off"}, 700)
    lived = Lived(days(2), 2)
    lived.until(2000)
    for memory in (live.engine.care.watch.memory, lived.watch.memory):
        follow_jump(memory, 10 * YEAR)
        found = times(msgspec.to_builtins(memory))
        assert len(found) > 10
        assert min(map(abs, found)) >= START + 10 * YEAR
