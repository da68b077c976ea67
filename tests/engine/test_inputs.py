"""Which entities are learned from, and how their states are read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from activity_engine.cli.known import as_known
from activity_engine.features import History, digest
from activity_engine.home import Home
from activity_engine.live.backfill import fill, find_gaps
from activity_engine.live.intake import Intake
from activity_engine.recording import Sensor, format_time, read_recording, to_base, why_useless, without_robots
from sensor_bridge.errors import InputError
from tests.engine.made_up import DAY, HOB, HOUR, MOTION, START, state_history, write_csv

ROBOT = Sensor("vacuum.robot")
USELESS = """
    sensor.hall_motion_battery binary_sensor.front_door_battery_low sensor.0x00158d_linkquality sensor.plug_rssi
    sensor.fridge_last_seen update.hub_firmware sensor.washer_energy sensor.dryer_kwh sensor.plug_today_s_consumption
    sensor.plug_voltage sensor.plug_power_factor sun.sun sensor.sun_next_dawn weather.home sensor.solar_power
    sensor.grid_power binary_sensor.router_wan_connectivity switch.plug_child_lock switch.porch_camera_detect
    binary_sensor.drive_car_occupancy binary_sensor.window_tamper automation.lights sensor.nas_cpu_usage
    sensor.outside_temperature binary_sensor.workday_sensor sensor.shelly_device_temperature sensor.heat_pump_power
    sensor.bewegungsmelder_batterie device_tracker.printer select.lamp_effect sensor.esp_uptime"""
TELLING = """
    binary_sensor.sun_room_motion binary_sensor.boiler_room_door binary_sensor.kitchen_fridge sensor.hob_power
    sensor.tasmota_energy_power sensor.kettle_current_consumption media_player.tv_stream binary_sensor.car_door
    cover.garage_door lock.front_door sensor.bathroom_humidity binary_sensor.drive_person_occupancy light.desk
    sensor.wrist_signal_kitchen sensor.desk_moving_energy switch.coffee_machine binary_sensor.bett_belegt"""


def export(tmp_path, rows):
    rows = [(id, state, format_time(START + t)) for id, state, t in rows]
    return read_recording(write_csv(tmp_path / "history.csv", "entity_id,state,last_changed", rows))


def pulses(id, starts, on="on", off="off", seconds=600):
    return [(id, off, -1), *(row for t in starts for row in ((id, on, t), (id, off, t + seconds)))]


def test_ids_tell_what_says_nothing_about_people():
    assert [id for id in USELESS.split() if not why_useless(Sensor(id))] == []
    assert [id for id in TELLING.split() if why_useless(Sensor(id))] == []
    assert why_useless(Sensor("sensor.a", room="hall", device_class="battery"))
    assert not why_useless(Sensor("sensor.hob_energy", device_class="energy", role="stove"))


def test_behaviour_tells_where_ids_do_not(tmp_path):
    hours, uses = range(0, 8 * DAY, HOUR), [day * DAY + day**2 * 1000 for day in range(8)]
    recording = export(
        tmp_path,
        [
            *(("sensor.zahler", t / 1000, t) for t in hours),
            *(("sensor.luft", 400 + t % 7, t) for t in hours),
            *(("sensor.gesehen", format_time(START + t), t) for t in hours),
            *pulses("light.terrasse", [day * (DAY + 100) for day in range(8)]),
            *pulses("light.lesen", uses),
            *pulses("sensor.herd", uses, 1400, 1),
            ("switch.spare", "on", 0),
        ],
    )
    assert [sensor.id for sensor in recording.sensors] == ["light.lesen", "sensor.herd"]
    reasons = {"sensor.zahler": "total", "sensor.luft": "drifts", "sensor.gesehen": "clock"}
    assert recording.left_out == reasons | {"light.terrasse": "on a timer", "switch.spare": "never changes"}


def test_an_export_loses_the_products_own_entities_and_what_they_switch(tmp_path):
    meals = [0, 5000, 13_000, 30_000]
    later = [[t + delay for t in meals] for delay in (-4, 0.002, 1, 3)]
    recording = export(
        tmp_path,
        [
            *pulses("binary_sensor.kitchen_pir_occupancy", later[0]),
            *pulses("sensor.kitchen_activity", meals, "Crème brûlée", "empty"),
            *pulses("binary_sensor.kitchen_creme_brulee", later[1]),
            *pulses("binary_sensor.kitchen_stove_occupancy", later[1]),
            *pulses("switch.hood", later[2]),
            *pulses("sensor.hood_power", later[3], 90, 0),
            *pulses("sensor.hob_power", later[0], 1400, 0),
            ("sensor.activity_discovery_waiting_questions", 3, 0),
        ],
    )
    assert [sensor.id for sensor in recording.sensors] == ["binary_sensor.kitchen_pir_occupancy", "sensor.hob_power"]


def test_no_sensor_of_the_benchmark_homes_is_left_out(shared):
    exports = sorted(shared.glob("data/*sets/*/teach/states.csv"))
    assert exports
    for path in exports:
        assert read_recording(path).left_out == {}
        for row in (path.parent / "sensors.csv").read_text().splitlines()[1:]:
            id, modality, room, kind = row.split(",")
            assert modality != "state" or not why_useless(Sensor(id, room=room, device_class=kind))


@pytest.mark.parametrize(
    ("number", "unit", "base"),
    [(1.4, "kW", 1400), (1.4, "KW", 1400), (500, "mW", 0.5), (212, "°F", 100), (0.6, "m3/h", 10), (7, "ppm", 7)],
)
def test_units(number, unit, base):
    assert to_base(number, unit) == pytest.approx(base)


def test_an_export_is_read_in_the_unit_that_the_home_knows(tmp_path):
    history = digest(export(tmp_path, pulses(HOB.id, [0], 1.4, 0)))
    assert as_known(history, [replace(HOB, unit="kW")]).states[HOB.id].numbers.tolist() == [0, 1400, 0]

    home = Home(tmp_path)
    home.import_history(history)
    for _ in range(2):
        home.configure({"entities": [{"id": HOB.id, "room": "kitchen", "unit": "kW"}]})
        assert home.history([], DAY, 0).states[HOB.id].numbers[:3].tolist() == [0, 1400, 0]


def test_motion_is_not_a_person_while_a_robot_is_about(tmp_path):
    rows = [
        *pulses(ROBOT.id, [1000], "cleaning", "docked", 2000),
        *pulses(MOTION.id, [100, 1500, 2990, 5000], seconds=60),
        *pulses("binary_sensor.desk_presence", [2500], seconds=3000),
        *pulses("binary_sensor.bed_occupancy", [1500]),
    ]
    states = export(tmp_path, rows).states
    onsets = {id: (log.t[log.words == "on"] - START).tolist() for id, log in states.items() if id != ROBOT.id}
    assert onsets == {
        MOTION.id: [100, 5000],
        "binary_sensor.desk_presence": [3120],
        "binary_sensor.bed_occupancy": [1500],
    }


CHANGES = [(ROBOT.id, state) for state in ("cleaning", "docked", "unavailable")] + [
    (MOTION.id, "on"),
    (MOTION.id, "off"),
]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*CHANGES, None]), max_size=20))
def test_robots_are_discounted_live_as_in_recordings(changes):
    sensors, rows, held = [MOTION, ROBOT], [], {}
    intake = Intake(History(sensors, {}, {}, 0, 0), {}, 0)
    intake.expect(sensors, sensors, 0)
    for step, change in enumerate([(ROBOT.id, "docked"), (MOTION.id, "off"), *changes]):
        now = START + 50.0 * step
        intake.digest(now)
        if change and held.get(change[0]) != change[1]:
            held.update([change])
            rows.append((*change, now))
            intake.add_states(dict([change]), now)
        if MOTION.id in held:
            recorded = without_robots(sensors, state_history(rows, sensors).states, now)
            assert intake.history.states[MOTION.id].words[-1] == recorded[MOTION.id].words[-1]


def configured(tmp_path, **ids):
    home = Home(tmp_path)
    home.configure({"entities": [{"id": id, "room": "kitchen", "key": key} for key, id in ids.items()]})
    return home


def test_only_what_the_home_lacks_is_asked_for(tmp_path):
    home = configured(tmp_path, a=MOTION.id)
    assert fill(home, {MOTION.id: [(START, "off")], "sensor.other": [(START, "1")]}, START, START + HOUR) == HOUR
    assert fill(home, {MOTION.id: [(START, "off")]}, START, START + HOUR) == 0
    home.blanks.forget("kitchen", START + 2 * HOUR, START + 3 * HOUR, {})
    gaps = [
        ((start - START) / HOUR, (end - START) / HOUR) for _, start, end in find_gaps(home, START - DAY, START + DAY)
    ]
    assert gaps == [(-24, 0), (1, 2), (3, 24)]
    with pytest.raises(InputError, match="outside"):
        fill(home, {MOTION.id: [(START + DAY, "on")]}, START, START + HOUR)


def test_a_seam_between_past_and_present_is_no_outage(tmp_path):
    home = configured(tmp_path, a=MOTION.id)
    fill(home, {MOTION.id: [(START, "on")]}, START, START + 60)
    fill(home, {MOTION.id: [(START + 60.0003, "on")]}, START + 60.0003, START + 120)
    assert home.history([], DAY, 0).states[MOTION.id].known.tolist() == [True, True, False]


def test_a_radars_past_comes_in_one_piece_and_once(tmp_path):
    x, y = (f"sensor.den_target_1_{axis}" for axis in "xy")
    home = configured(tmp_path, x=x, y=y)
    assert find_gaps(home, START - 9 * DAY, START + HOUR) == [([x, y], START + HOUR - DAY, START + HOUR)]
    walk = [(START + second, str(1000 + 30 * second)) for second in range(60)] + [(START + 60, "0")]
    fill(home, {x: walk, y: walk}, START, START + HOUR)
    assert home.history([], 0, HOUR).signals["sensor.den_targets"].present.sum() > 100
    assert find_gaps(home, START - 9 * DAY, START + 2 * HOUR) == []


def test_entities_that_swap_ids_keep_their_own_history(tmp_path):
    home = configured(tmp_path, a="sensor.one", b="sensor.two")
    fill(home, {"sensor.one": [(START, "1")], "sensor.two": [(START, "2")]}, START, START + HOUR)
    home.blanks.switch({"sensor.two": False}, START + DAY)
    home = configured(tmp_path, a="sensor.two", b="sensor.one")
    assert {id: log.numbers[0] for id, log in home.history([], DAY, 0).states.items()} == {"sensor.two": 1}
