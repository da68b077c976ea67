"""Appliances left unattended, as real ones behave and report."""

import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.care import replay
from activity_engine.features.sounds.classes import Tag
from activity_engine.recording import Sensor
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from tests.engine.made_up import frame_history
from tests.engine.traces import HOB, LOUNGE, MOTION, NOON, alerts, history_of, listed, on, pulses, setup_for

STOVE, FRIDGE, TAP = "stove_left_on", "fridge_left_open", "tap_left_running"
LEAVES_AT_20 = on((9, 20), (90, 95))
SURFACE = Sensor("sensor.hob_temperature", room="kitchen", device_class="temperature", unit="°C")
DOOR = Sensor("binary_sensor.fridge_door", room="kitchen", device_class="door")
FLOW = Sensor("sensor.kitchen_flow", room="kitchen", unit="L/min")


def watts(*spans, busy=1500, idle=2):
    return on(*spans, busy=busy, idle=idle)


def surface(plan, cooling, every, step=0.1, noise=0.0, seed=0):
    """A thermometer's reports, only on change. `plan` has the minutes from which it heads for a temperature."""
    random, level, rows = np.random.default_rng(seed), 21.0, []
    for minute in np.arange(0, 240, every).tolist():
        target = [21, *(heat for at, heat in plan if at < minute)][-1]
        level = target + (level - target) * np.exp(-every / (3 if target > level else cooling))
        value = round(round((level + random.normal(0, noise)) / step) * step, 1)
        rows += [(minute, value)] if not rows or rows[-1][1] != value else []
    return rows


@pytest.mark.parametrize(
    ("unit", "kind", "busy", "idle"),
    [("W", "power", 1500, 0), ("W", "power", 120, 25), ("kW", "power", 1.5, 0.004), ("A", "current", 6, 0.3)],
)
def test_a_stove_alerts_ten_minutes_after_the_cook_leaves_until_they_return(unit, kind, busy, idle):
    hob = replace(HOB, unit=unit, device_class=kind)
    assert alerts({hob: watts((10, 92), busy=busy, idle=idle), MOTION: LEAVES_AT_20}) == [(STOVE, 30, 90)]


@pytest.mark.parametrize(("length", "period"), [(0.05, 0.2), (0.3, 1), (1, 3), (1.5, 6)])
def test_a_cycling_stove_is_one_alert(length, period):
    ((kind, start, end),) = alerts({HOB: watts(*pulses(10, 92, length, period)), MOTION: LEAVES_AT_20})
    assert (kind, end) == (STOVE, 90)
    assert 30 <= start <= 31


def test_an_oven_that_warms_up_and_then_cycles_over_its_lamp_is_one_alert():
    oven = [(0, 1), *watts((19, 33), *pulses(41, 92, 1, 9), busy=2400, idle=45)[1:]]
    assert alerts({HOB: oven, MOTION: LEAVES_AT_20}) == [(STOVE, 30, 90)]


@pytest.mark.parametrize(
    "hob",
    [
        watts((10, 19)),
        watts(*pulses(10, 19, 0.5, 2)),
        watts((10, 28)),
        watts((9, 10), (19, 19.5)),
        [(0, 3), (10, 1800), (19, 35), (45, 3)],
        [(minute, 80 + minute % 7) for minute in range(240)],
        watts(*pulses(1, 240, 0.02, 4), busy=300),
    ],
    ids=["switched off", "cycling", "by its timer", "twice", "fan runs on", "high standby", "standby spikes"],
)
def test_a_stove_that_is_off_is_no_alert(hob):
    assert alerts({HOB: hob, MOTION: LEAVES_AT_20}) == []


def test_a_cook_who_is_seen_now_and_then_is_attending():
    assert alerts({HOB: watts((10, 100)), MOTION: on(*pulses(9, 105, 0.1, 8))}) == []


def test_someone_in_another_room_is_not_attending():
    assert alerts({HOB: watts((10, None)), MOTION: on((9, 20)), LOUNGE: on(*pulses(21, 60, 1, 2))}, 60) == [
        (STOVE, 30, None)
    ]


def test_a_cat_does_not_keep_a_stove_on_for_ever():
    assert alerts({HOB: watts((10, 200)), MOTION: on((9, 220))}) == [(STOVE, 130, 201)]


def test_with_nothing_to_see_a_cook_the_stove_has_longer_unless_someone_is_seen_elsewhere():
    assert alerts({HOB: watts((10, 35), (100, None))}) == [(STOVE, 130, None)]
    assert alerts({HOB: watts((10, None)), LOUNGE: on(*pulses(12, 60, 1, 2))}, 60) == [(STOVE, 20, None)]


@pytest.mark.parametrize("hob", [watts((10, None)), watts(*pulses(10, 24.5, 0.5, 2))], ids=["steady", "between pulses"])
def test_a_sensor_that_vanishes_while_on_counts_as_on(hob):
    traces = {HOB: [*hob, (25, "unavailable")], MOTION: on((9, 20))}
    assert alerts(traces, 60) == [(STOVE, 30, None), ("sensor_offline", 30, None)]


def test_a_sensor_that_vanishes_while_off_is_only_offline():
    traces = {HOB: [*watts(*pulses(10, 19, 0.5, 2)), (19, "unavailable"), (50, 2)], MOTION: on((9, 20))}
    assert alerts(traces, 60) == [("sensor_offline", 24, 50)]


def test_a_robot_vacuum_that_hides_the_cook_gives_the_stove_longer():
    def found(robot, hob):
        vacuum = {Sensor("vacuum.robot"): on(robot, busy="cleaning", idle="docked")}
        return alerts({HOB: watts(hob), MOTION: on((9, 11))} | vacuum, 100)

    assert found((5, 90), (10, 35)) == []
    assert found((5, 90), (10, None)) == [(STOVE, 41, None)]
    assert found((1, 8), (10, None)) == [(STOVE, 21, None)]


def test_a_word_from_a_meter_is_no_reading():
    assert alerts({HOB: [(0, 2), (25, "error")], MOTION: on((9, 20))}, 60) == [("sensor_offline", 30, None)]


def test_an_unknown_role_is_refused():
    with pytest.raises(InputError, match="unknown role 'hob'; use one of stove, "):
        alerts({replace(HOB, role="hob"): watts()})


def test_a_motion_sensor_that_vanishes_while_on_is_not_a_cook():
    traces = {HOB: watts((10, None)), MOTION: [*on((9, None)), (20, "unavailable")]}
    assert alerts(traces, 60, kinds=[STOVE]) == [(STOVE, 30, None)]


def test_a_plugs_relay_does_not_outvote_its_meter():
    relay = Sensor("switch.hob", room="kitchen", role="stove")
    assert alerts({HOB: watts((10, 19)), relay: on((1, None)), MOTION: LEAVES_AT_20}) == []
    assert alerts({relay: on((10, 40)), MOTION: LEAVES_AT_20}) == [(STOVE, 30, 40)]


@pytest.mark.parametrize("heat", [45, 90, 280])
@pytest.mark.parametrize("cooling", [8, 25, 60])
@pytest.mark.parametrize(("every", "step", "noise"), [(0.1, 0.1, 0.4), (1, 1, 0), (5, 0.1, 0.1)])
def test_a_hot_surface_alerts_only_if_it_is_not_cooling(heat, cooling, every, step, noise):
    def found(plan):
        return alerts({SURFACE: surface(plan, cooling, every, step, noise), MOTION: LEAVES_AT_20}, kinds=[STOVE])

    assert found([(5, heat), (19, 21)]) == []
    assert found([(5, heat), (91, 21)]) == [(STOVE, 30, 90)]


@pytest.mark.parametrize(("every", "step"), [(0.5, 0.1), (1, 2)])
def test_a_hob_that_is_only_turned_down_alerts_once_it_stops_cooling(every, step):
    rows = surface([(5, 220), (19, 95), (91, 21)], 4, every, step)
    ((_, start, end),) = alerts({SURFACE: rows, MOTION: LEAVES_AT_20})
    assert 30 <= start <= 50
    assert end == 90


@pytest.mark.parametrize(("swing", "period"), [(10, 2), (20, 8), (25, 15), (60, 5)])
def test_a_temperature_that_swings_with_a_thermostat_is_one_alert(swing, period):
    rows = [(0, 21), *((at, 180 - swing * (at % period) / period) for at in np.arange(10, 92, 0.5).tolist())]
    ((_, start, end),) = alerts({SURFACE: rows, MOTION: LEAVES_AT_20}, 92)
    assert 30 <= start <= 30 + period / 2
    assert end == 90


def test_a_hot_or_not_sensor_gets_time_to_cool_only_once_it_has_been_seen_to_need_it():
    def second_meal(first, second):
        heat = Sensor("binary_sensor.stove_heat", room="kitchen", device_class="heat")
        found = alerts({heat: on(*first, *second), MOTION: on((9, 20), (109, 120), (190, 195))})
        return [start for _, start, _ in found if start > 100]

    stays_hot, cools_at_once, left_on = [(10, 34)], [(10, 21)], [(110, 192)]
    assert second_meal(stays_hot, [(110, 136)]) == []
    assert second_meal(stays_hot, left_on) == [140]
    assert second_meal(cools_at_once, left_on) == [130]
    assert second_meal(cools_at_once, [(110, 126), (127, 192)]) == [130]


def test_a_stove_that_its_timer_has_switched_off_gets_no_longer_next_time():
    traces = {HOB: watts((10, 28), (110, None)), MOTION: on((9, 20), (109, 120))}
    assert alerts(traces, 150) == [(STOVE, 130, None)]


def test_fahrenheit_is_not_taken_for_celsius():
    assert alerts({replace(SURFACE, unit="°F"): [(0, 70), (30, 85)], MOTION: LEAVES_AT_20}) == []


def test_a_fridge_alerts_when_open_with_nobody_there():
    assert alerts({DOOR: on((10, 19), (19.5, 40)), MOTION: LEAVES_AT_20}) == [(FRIDGE, 23, 40)]


def test_a_fridges_compressor_is_not_its_door():
    plug = Sensor("sensor.fridge", room="kitchen", device_class="power", unit="W", role="fridge")
    assert alerts({plug: watts(*pulses(0.1, 240, 25, 60), busy=110), MOTION: LEAVES_AT_20}) == []


def test_a_thermometer_tells_an_open_fridge_from_a_visit_to_it():
    inside = Sensor("sensor.fridge_temperature", room="kitchen", unit="°C")
    usual = [(minute, 4 + 2 * np.sin(minute / 8)) for minute in range(240)]
    visit = [(at, level + 9 * np.exp((19 - at) / 5) * (at >= 19)) for at, level in usual]
    ajar = [(at, level if at < 19 else 18 - 13 * np.exp((19 - at) / 10)) for at, level in usual]
    assert alerts({inside: visit, MOTION: LEAVES_AT_20}) == []
    assert alerts({inside: ajar, MOTION: on((9, 20))}) == [(FRIDGE, 29, None)]


@pytest.mark.parametrize(("unit", "running", "drip"), [("L/min", 4, 0.02), ("m³/h", 0.24, 0.001), ("L/h", 240, 1)])
def test_a_tap_alerts_when_it_runs_but_not_when_it_drips(unit, running, drip):
    traces = {replace(FLOW, unit=unit): on((10, 50), busy=running, idle=drip), MOTION: LEAVES_AT_20}
    assert alerts(traces) == [(TAP, 25, 50.5)]


def test_a_water_meter_counts_as_flow_while_it_rises():
    meter = Sensor("sensor.water", room="kitchen", device_class="water", unit="m³", role="tap")
    rising = [(0, 812), *((minute, 812 + 0.004 * (minute - 10)) for minute in range(11, 51))]
    assert alerts({meter: rising, MOTION: LEAVES_AT_20}) == [(TAP, 25, 52)]
    assert alerts({meter: rising[:10], MOTION: LEAVES_AT_20}) == []


def test_an_iron_is_an_appliance_with_a_limit_of_its_own():
    iron = Sensor("sensor.iron_power", room="kitchen", unit="W")
    assert alerts({iron: watts(*pulses(10, 92, 0.2, 2)), MOTION: LEAVES_AT_20}) == [("appliance_left_on", 50, 90)]


def blob(row, column, width):
    rows, columns = np.indices((10, 10))
    return np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / (2 * width**2))


def seen_by_thermal_array(spot, noise):
    """`spot` gives the degrees above the room at each minute. Someone stands by from minute 2 to minute 6."""
    minutes = np.arange(0, 20, 1 / 60)
    x = np.random.default_rng(0).normal(21, noise, (len(minutes), 10, 10))
    x += np.multiply.outer(spot(minutes), blob(2, 2, 0.9)) + np.multiply.outer(
        abs(minutes - 4) < 2, 8 * blob(6, 5, 1.2)
    )
    history = frame_history({"thermal": Frames(Modality.THERMAL, NOON + 60 * minutes, x)})
    return [(kind, round(start), end) for kind, start, end in listed(replay(setup_for(history), history))]


@pytest.mark.parametrize("noise", [0.1, 0.5])
def test_a_thermal_array_sees_a_hot_or_cold_spot_with_nobody_near(noise):
    def hob(minutes):
        return -60 * np.expm1((3 - minutes).clip(max=0))

    assert seen_by_thermal_array(hob, noise) == [(STOVE, 16, None)]
    assert seen_by_thermal_array(lambda at: hob(at) * np.exp((5.5 - at).clip(max=0) / 15), noise) == []
    assert seen_by_thermal_array(lambda at: -14 * (at > 3), noise) == [(FRIDGE, 9, None)]


def test_a_microphone_hears_a_tap():
    t = NOON + np.arange(0, 900, 0.5)
    scores = np.zeros((len(t), 521))
    scores[120:, [Tag.WATER, Tag.WATER_TAP]] = 0.8
    history = frame_history({"microphone": Frames(Modality.SOUND, t, scores)})
    ((kind, start, end),) = listed(replay(setup_for(history), history))
    assert (kind, round(start), end) == (TAP, 6, None)


def test_an_export_without_rooms_or_roles_is_read_by_its_names():
    names = ["sensor.hob_power", "binary_sensor.kitchen_motion", "binary_sensor.lounge_motion"]
    hob, kitchen, lounge = map(Sensor, names)
    decoys = {Sensor(f"sensor.{name}_power"): watts((1, None)) for name in ("cooker_hood", "fridge", "dishwasher")}
    history = history_of({hob: watts((10, 92)), kitchen: LEAVES_AT_20, lounge: on((21, 89))} | decoys, 240)
    watch = replay(setup_for(history), history)
    assert listed(watch) == [(STOVE, 30, 90)]
    (alert,) = watch.memory.occurrences
    assert alert.room == "kitchen"
    assert alert.reason.text == "The stove has been on since 12:10, and nobody has been near it for 10 minutes."
