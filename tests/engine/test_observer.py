from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from activity_engine.features import CONTEXT, GRACE, Observer, Spans, occupied_time, survey
from activity_engine.features.spans import Stack
from activity_engine.recording import Sensor
from sensor_bridge.frames import Modality
from tests.engine.made_up import HOB, MOTION, RADIO, START, frame_history, state_history, thermal

DOOR = Sensor("binary_sensor.door", room="kitchen", device_class="door")
HALL = Sensor("binary_sensor.hall_motion", room="hall")
WARMTH = Sensor("sensor.kitchen_temperature", room="kitchen")
STATES = {
    MOTION: ["on", "off"],
    DOOR: ["on", "off"],
    HALL: ["on", "off"],
    HOB: ["0", "900"],
    RADIO: ["idle", "playing"],
}


def observe(rows, sensors):
    history = state_history([(sensor.id, state, t) for sensor, state, t in rows], sensors)
    return Observer(survey(history)["kitchen"], history)


def signs(rows, sensors):
    spans = observe(rows, sensors).signs()
    return list(zip(spans.start, spans.end, strict=True))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 9))), st.integers(0, 5))
def test_spans_agree_with_counting(pairs, gap):
    start, length = np.array(pairs, float).reshape(-1, 2).T
    spans, t = Spans.merged(start, start + length), np.arange(70) + 0.5
    inside = ((start < t[:, None]) & (t[:, None] < start + length)).any(axis=1)
    assert (spans.since(t) == 0).tolist() == (spans.until(t) == 0).tolist() == inside.tolist()
    assert spans.covered(t + 0.5).tolist() == np.cumsum(inside).tolist()
    bridged = Spans.union([spans], gap)
    assert (bridged.start[1:] - bridged.end[:-1] > gap).all()


@pytest.mark.parametrize("seed", range(8))
def test_nothing_said_of_a_tick_depends_on_what_came_later(seed):
    random = np.random.default_rng(seed)
    rows = [
        (sensor, str(random.choice([*states, "unavailable"])), float(t))
        for sensor, states in STATES.items()
        for t in np.cumsum(random.exponential(40, 40)).round()
    ]
    whole = observe(rows, STATES)
    for tick in np.arange(200, 1400, 85.0):
        past = Observer(whole.layout, observe([row for row in rows if row[2] <= tick], STATES).history)
        ticks = np.array([tick])
        np.testing.assert_equal(past.features(ticks), whole.features(ticks))
        assert past.silence(ticks) == whole.silence(ticks)


def test_what_counts_as_a_sign_of_someone():
    rows = [(DOOR, "off", 0), (DOOR, "on", 10), (DOOR, "unavailable", 100), (DOOR, "off", 200)]
    rows += [(HOB, "2", 0), (HOB, "1400", 300), (HOB, "3", 400), (WARMTH, "19", 0), (WARMTH, "25", 450)]
    rows += [(RADIO, "off", 0), (RADIO, "playing", 500), (RADIO, "idle", 600)]
    assert signs(rows, [DOOR, HOB, WARMTH, RADIO]) == [(10, 10), (300, 400), (500, 600)]


def test_a_sensor_that_drops_out_is_held_briefly_and_then_missing():
    rows = [(MOTION, "on", 0), (MOTION, "unavailable", 10), (MOTION, "on", 20), (MOTION, "unknown", 50)]
    assert signs(rows, [MOTION]) == [(0, 50 + GRACE)]
    assert observe(rows, [MOTION]).silence(np.array([15.0, 60, 100])).tolist() == [0, 0, 50]


def test_a_wearable_with_no_room_feeds_every_room_and_occupies_none(rig):
    history = state_history([(MOTION.id, "off", START), (HALL.id, "off", START)], [MOTION, HALL])
    history.sensors.append(Sensor("watch", Modality.IMU))
    history.signals["watch"] = rig.history.signals["simulated_imu"]
    layouts = survey(history)
    assert {room: list(layout.signals) for room, layout in layouts.items()} == {"hall": ["watch"], "kitchen": ["watch"]}
    assert not len(Observer(layouts["kitchen"], history).signs())


def test_only_occupied_time_is_kept():
    def visit(elapsed, grids):
        grids[(elapsed > 600) & (elapsed < 700), 4:6, 4:6] += 5

    history = frame_history({"grid": thermal(1500, visit)})
    kept = occupied_time(replace(history)).signals["grid"].t - START
    assert (kept[0], kept[1], kept[-1]) == pytest.approx((0, 570, 1000), abs=1)


def test_what_is_on_by_itself_is_no_sign():
    cloud = Sensor("binary_sensor.cloud", room="kitchen")
    dust = Sensor("sensor.dust", room="kitchen", device_class="pm25")
    fridge = Sensor("sensor.plug", room="kitchen", device_class="power")
    rows = [(MOTION, "off", 0), (MOTION, "on", 5000), (MOTION, "off", 5600), (cloud, "on", 0)]
    for hour in range(0, 86_400, 3600):
        rows += [(sensor, state, hour + t) for sensor in (dust, fridge) for state, t in (("90", 0), ("1", 1200))]
    assert signs(rows, [MOTION, cloud, dust, fridge]) == [(5000, 5600)]


def test_every_press_of_a_button_is_a_sign():
    button = Sensor("event.button", room="kitchen")
    states = ["2024-01-01T08:00", "2024-01-01T09:00", "unavailable", "2024-01-01T09:00", "2024-01-02T07:00"]
    assert signs([(button, state, 100 * n) for n, state in enumerate(states)], [button]) == [(100, 100), (400, 400)]


@pytest.mark.parametrize("order", [("on", "off"), ("off", "on")])
def test_on_and_off_in_the_same_second_is_a_pulse(order):
    [pulse] = signs([(MOTION, "off", 0), *((MOTION, state, 10) for state in order)], [MOTION])
    assert pulse == pytest.approx((10, 10), abs=1e-3)


def test_a_thermometer_does_not_keep_a_room_online():
    rows = [(MOTION, "off", 0), (WARMTH, "20", 0), (MOTION, "unavailable", 100)]
    assert observe(rows, [MOTION, WARMTH]).silence(np.array([200.0])) == 100


@pytest.mark.parametrize("room", ["signs", "onsets", "changes", "entities", "online"])
def test_what_another_room_is_called_changes_nothing(room):
    def features(name):
        hall = replace(HALL, room=name)
        rows = [(MOTION, "on", 0), (MOTION, "off", 60), (hall, "off", 0), (hall, "on", 100), (hall, "off", 200)]
        return observe(rows, [MOTION, hall]).features(np.arange(0, 400, 5.0))

    np.testing.assert_equal(features(room), features("hall"))


def test_an_observer_keeps_up_with_a_growing_history():
    rows = [
        (sensor, states[n % 2], 70.0 * n + k) for n in range(6) for k, (sensor, states) in enumerate(STATES.items())
    ]
    rows += [(HOB, "950", 500.0), (HOB, "990", 510.0)]  # These change its level alone.
    whole = observe(rows, STATES)
    growing = Observer(whole.layout, replace(whole.history, states={}))
    for sensor, _, time in rows:
        log, ticks = whole.history.states[sensor.id], np.array([time])
        growing.history.states[sensor.id] = log[log.t <= time]
        np.testing.assert_equal(growing.features(ticks), whole.features(ticks))


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe", "Asia/Kathmandu"])
def test_the_time_of_day_follows_the_homes_clock_through_the_year(zone):
    history = state_history([(MOTION.id, "off", START)], [MOTION])
    ticks = START + np.arange(0, 366 * 86_400, 3505.0)
    context = Observer(survey(history, zone)["kitchen"], history).features(ticks)[CONTEXT]
    clocks = [datetime.fromtimestamp(tick, ZoneInfo(zone)) for tick in ticks]
    angle = np.array([one.hour + one.minute / 60 + one.second / 3600 for one in clocks]) * np.pi / 12
    np.testing.assert_allclose(context[:, :2].T, [np.sin(angle), np.cos(angle)], atol=1e-6)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.lists(st.integers(0, 60), unique=True), min_size=1, max_size=4))
def test_a_stack_says_what_each_of_its_sets_says(edge_lists):
    bounds = [np.array([*sorted(edges), np.inf]) for edges in edge_lists]
    sets, ticks = [Spans(edges[:-1:2], edges[1::2]) for edges in bounds], np.arange(-2, 70, 0.5)
    for spans, *recent in zip(sets, *Stack(sets).recent(ticks, np.array([5.0])), strict=True):
        share, begun = spans.share(ticks - 5, ticks), spans.count(ticks) - spans.count(ticks - 5)
        np.testing.assert_equal(recent, [spans.since(ticks), spans.age(ticks), share[None], begun[None]])


def test_quiet_is_the_time_since_the_last_sign_of_any_sensor(rig):
    history = rig.history
    observer, ticks = Observer(survey(history)["kitchen"], history), np.arange(START - 5, history.end + 20, 3.5)
    expected = observer.signs().since(ticks)
    assert 0 < np.count_nonzero(expected) < len(ticks)
    assert [observer.quiet(tick[None]).item() for tick in ticks] == expected.tolist()
