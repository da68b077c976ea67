"""Routine alerts, habits, modes and monitoring lost, on made-up weeks."""

from datetime import datetime
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from activity_engine.care import ACTIVITY, Feed, Memory, Watch, coverage, replay, report
from activity_engine.care.forgetting import forget, storable
from activity_engine.care.jumps import follow_jump
from activity_engine.care.routine import Life
from activity_engine.recording import Sensor
from tests.engine.made_up import START
from tests.engine.traces import HOB, LOUNGE, MOTION, alerts, history_of, listed, on, pulses, setup_for

BATH = Sensor("binary_sensor.bathroom_motion", room="bathroom", device_class="motion")
BED = Sensor("binary_sensor.bed", room="bedroom", device_class="occupancy")
DOOR = Sensor("binary_sensor.front_door", room="hall", device_class="door")
HOUR, DAY = 60, 1440


def days(count, *, skip=lambda sensor, at: False, extra=None, midnight=lambda day: day * DAY):
    """Up at 07:00, with meals at 08:00, 13:00 and 18:00, the lounge in between, and bed at 22:30."""
    plan = {BATH: [7, 12, 17, 22], MOTION: [8, 13, 18], LOUNGE: [7.2, 9, 10, 11, 12.2, 14, 15, 16, 17.2, 19, 21, 22.2]}
    traces = {}
    for sensor, hours in (plan | {DOOR: []}).items():
        times = [midnight(day) + hour * HOUR for day in range(count) for hour in hours]
        times = [at for at in times if not skip(sensor, at)] + (extra or {}).get(sensor, [])
        traces[sensor] = on(*((at, at + 0.5) for at in sorted(times)))
    return traces


def found(traces, count, **options):
    return alerts(traces, count * DAY, START, **options)


def between(start, end, *sensors):
    return lambda sensor, at: start <= at < end and (not sensors or sensor in sensors)


class Lived:
    """A watch that is fed a history bit by bit, and that people can step in on."""

    def __init__(self, traces, count, **options):
        self.history = history_of(traces, count * DAY, START)
        self.watch = Watch(setup_for(self.history, **options), Memory(START, life=Life([], START)))
        self.readings = Feed(START).take(self.watch.setup, self.history, self.history.end)

    def until(self, minute):
        time = START + 60 * minute
        self.watch.advance([one for one in self.readings if one[0] <= time], time)
        self.readings = [one for one in self.readings if one[0] > time]
        return listed(self.watch, START)

    def restart(self, minute):
        """Stop now, and start again at that minute, when Home Assistant says all states anew."""
        memory = msgspec.json.decode(msgspec.json.encode(self.watch.memory), type=Memory)
        self.watch, time = Watch(self.watch.setup, memory), START + 60 * minute
        self.watch.resume(time)
        self.readings = Feed(time).take(self.watch.setup, self.history, self.history.end)


def test_ordinary_weeks_raise_nothing_and_are_put_in_words():
    lived = Lived(days(15), 15)
    assert lived.until(15 * DAY) == []
    texts = [line.text for line in report.habits(lived.watch)]
    assert "Someone has usually been in this room by 08:00: kitchen." in texts
    assert "Someone has usually been in this room between 11:00 and 13:00: kitchen." in texts
    assert "By day, the home is seldom still for more than 2 hours." in texts


def test_habits_read_the_same_just_before_the_night_ends():
    lived = Lived(days(15), 15)
    lived.until(13 * DAY + 12 * HOUR)
    by_day = report.habits(lived.watch)
    lived.until(14 * DAY + 5.5 * HOUR)
    assert report.habits(lived.watch) == by_day


def test_stillness_alerts_on_the_first_day_and_sooner_once_learned():
    assert found(days(1, skip=between(601, DAY)), 1) == [("no_sign_of_life", 16 * HOUR, None)]
    skip = between(12 * DAY + 601, 13 * DAY)
    assert found(days(14, skip=skip), 14, kinds=["no_sign_of_life"]) == [
        ("no_sign_of_life", 12 * DAY + 14 * HOUR, 13 * DAY + 7 * HOUR)
    ]


def test_a_home_that_is_seen_in_one_room_has_twice_as_long():
    assert found({MOTION: on((480, 481))}, 1) == [("no_sign_of_life", 20 * HOUR, None)]


def test_learning_never_loosens_a_limit():
    skip = between(12 * DAY + 601, 13 * DAY)
    (alert,) = found(days(13, skip=skip), 13, kinds=["no_sign_of_life"], still_hours=2.5)
    assert alert[1] == 12 * DAY + 12.5 * HOUR


def test_an_early_night_and_a_lie_in_are_no_emergency():
    assert found(days(2, skip=between(18.5 * HOUR, DAY + 8.5 * HOUR)), 2) == []


def test_someone_who_does_not_get_out_of_bed_is_missed_by_noon():
    traces = days(2, skip=between(DAY, 2 * DAY)) | {BED: on((22.5 * HOUR, None))}
    assert found(traces, 2)[0] == ("long_stay", DAY + 10.5 * HOUR, None)


def test_a_long_stay_in_the_bathroom_alerts_at_night_too():
    traces = days(2) | {BATH: on((DAY + 2 * HOUR, DAY + 5 * HOUR))}
    assert found(traces, 2) == [("long_stay", DAY + 3.5 * HOUR, DAY + 7.2 * HOUR)]


def test_going_from_the_bathroom_to_a_room_without_sensors_is_no_stay():
    assert found(days(2, extra={BATH: [DAY + 2 * HOUR]}), 2) == []


def test_walking_about_at_night_alerts_but_a_chattering_sensor_does_not():
    night = DAY + 2 * HOUR + np.arange(0, 100, 10)
    ((kind, start, end),) = found(days(2, extra={MOTION: [*night], LOUNGE: [*night + 5]}), 2)
    assert (kind, start, end) == ("up_at_night", DAY + 3 * HOUR, DAY + 3 * HOUR + 55)
    assert found(days(2, extra={MOTION: [*night]}), 2) == []


def test_a_restless_sleeper_who_visits_the_bathroom_is_not_up():
    bedroom = {Sensor("binary_sensor.bedroom_motion", room="bedroom"): on(*pulses(DAY + 60, DAY + 300, 0.2, 10))}
    assert found(days(2, extra={BATH: [DAY + 125]}) | bedroom, 2) == []


def test_going_out_at_night_alerts_until_the_return():
    traces = days(2, extra={LOUNGE: [DAY + 119], DOOR: [DAY + 120, DAY + 240]})
    assert found(traces, 2) == [("out_at_night", DAY + 135.5, DAY + 240)]


@pytest.mark.parametrize("more", [{LOUNGE: [DAY + 123]}, {}], ids=["seen indoors", "in bed"])
def test_a_door_at_night_is_no_alert_with_someone_still_at_home(more):
    bed = {} if more else {BED: on((22.5 * HOUR, DAY + 7 * HOUR - 1))}
    assert found(days(2, extra={DOOR: [DAY + 120]} | more) | bed, 2) == []


def test_an_outing_is_not_stillness_until_it_lasts_too_long():
    def out(hours):
        back = 9.5 * HOUR + hours * HOUR
        return found(days(2, skip=between(9.5 * HOUR, back), extra={DOOR: [9.5 * HOUR, back]}), 2)

    assert out(9) == []
    assert out(20) == [("not_back", 23.5 * HOUR + 0.5, 29.5 * HOUR)]


def test_a_skipped_breakfast_alerts_once_it_is_a_habit():
    def skipping(day):
        return found(days(13, skip=between(day * DAY, day * DAY + 9 * HOUR, MOTION)), 13)

    assert skipping(5) == []
    assert skipping(12) == [("activity_missed", 12 * DAY + 9 * HOUR, 12 * DAY + 13 * HOUR)]


def test_a_recognised_activity_becomes_a_habit():
    history, tea = history_of(days(13), 13 * DAY, START), ACTIVITY + "a1"
    times = [START + 60 * (day * DAY + 15 * HOUR) for day in range(12)]
    readings = [(t + after, tea, state) for t in times for after, state in ((0, "on"), (600, "off"))]
    watch = replay(replace(setup_for(history), names={tea: "Tea"}), history, (), readings)
    assert [one.reason.text for one in watch.memory.occurrences] == ["Not seen yet, and usual by 15:00: Tea."]


def test_a_habit_that_is_given_up_stops_alerting():
    traces = days(20, skip=lambda sensor, at: sensor is MOTION and at > 12 * DAY and at % DAY < 9 * HOUR)
    assert [start // DAY for _, start, _ in found(traces, 20)] == [12, 13, 14]


def test_a_holiday_is_silent_ends_on_return_and_teaches_nothing():
    leave, back = 12 * DAY + 9.5 * HOUR, 16 * DAY + 9.5 * HOUR
    lived = Lived(days(19, skip=between(leave, back), extra={DOOR: [leave, back]}), 19)
    lived.until(leave - 45)
    lived.watch.set_away(True, lived.watch.memory.now)
    habits = report.habits(lived.watch)
    lived.until(back - 1)
    assert report.view(lived.watch).away
    lived.until(back + 1)
    assert not report.view(lived.watch).away
    assert lived.until(19 * DAY) == []
    assert report.habits(lived.watch) == habits


def test_away_mode_ends_if_nobody_leaves():
    lived = Lived(days(1), 1)
    lived.until(8.5 * HOUR)
    lived.watch.set_away(True, lived.watch.memory.now)
    lived.until(15 * HOUR)
    assert not report.view(lived.watch).away


def test_a_visitor_pause_expires_and_never_covers_the_stove():
    lived = Lived(days(1, skip=between(8.1 * HOUR, DAY)) | {HOB: on((8 * HOUR, 9 * HOUR), busy=900, idle=0)}, 1)
    lived.until(7 * HOUR)
    lived.watch.memory.modes.visitor_until = START + 15 * 3600
    assert lived.until(DAY) == [("stove_left_on", 490.5, 541), ("no_sign_of_life", 21 * HOUR, None)]


def test_a_snooze_ends_with_the_pot_that_it_was_for():
    hob = on((480, 500), (520, None), busy=900, idle=0)
    lived = Lived({HOB: hob, MOTION: on((479, 481), (519, 521))}, 1)
    lived.until(481)
    lived.watch.snooze("stove_left_on:kitchen", 120, lived.watch.memory.now)
    assert lived.until(540) == [("stove_left_on", 531, None)]


def test_a_running_timer_survives_a_restart():
    lived = Lived({HOB: on((480, None), busy=900, idle=0), MOTION: on((479, 481))}, 1)
    lived.until(485)
    lived.restart(488)
    assert lived.until(500) == [("stove_left_on", 491, None)]


def test_an_alert_is_the_same_occurrence_after_the_clock_is_set():
    lived = Lived({HOB: on((480, None), busy=900, idle=0), MOTION: on((479, 481))}, 1)
    lived.until(500)
    before = report.view(lived.watch).alerts[0]
    follow_jump(lived.watch.memory, 3600)
    after = report.view(lived.watch).alerts[0]
    assert after.occurrence == before.occurrence != ""
    assert after.since > before.since


def test_a_long_outage_is_not_taken_for_stillness():
    lived = Lived(days(1), 1)
    lived.until(8.5 * HOUR)
    lived.restart(20 * HOUR)
    assert lived.until(DAY) == []


@pytest.mark.parametrize("seed", range(5))
def test_live_steps_and_restarts_give_the_alerts_of_a_replay(seed):
    random = np.random.default_rng(seed)
    cooking = [span for at in random.uniform(0, 1300, 4) for span in pulses(at, at + 90, 1, 3)]
    traces = {HOB: on(*sorted(cooking), busy=900, idle=1)}
    for sensor in (MOTION, LOUNGE, DOOR):
        traces[sensor] = on(*((at, at + 0.2) for at in np.sort(random.uniform(1, DAY - 1, 12)).tolist()))
    lived, expected = Lived(traces, 1), found(traces, 1)
    for minute in np.sort(random.uniform(0, DAY, 300)).tolist():
        lived.until(minute)
        if random.random() < 0.05:
            lived.restart(minute)
    assert expected
    assert lived.until(DAY) == expected


@pytest.mark.parametrize(
    ("zone", "first"),
    [("Europe/Berlin", "2024-03-19"), ("America/New_York", "2024-10-22"), ("Australia/Lord_Howe", "2024-09-24")],
)
def test_habits_and_nights_follow_the_clocks_when_they_change(zone, first):
    def midnight(day):
        """As it would be if the afternoon's offset had held all day."""
        noon = datetime.fromordinal(datetime.fromisoformat(first).toordinal() + day).replace(hour=12)
        return (noon.replace(tzinfo=ZoneInfo(zone)).timestamp() - start) / 60 - 12 * HOUR

    start = datetime.fromisoformat(first).replace(tzinfo=ZoneInfo(zone)).timestamp()
    assert midnight(12) != 12 * DAY
    traces = days(15, midnight=midnight, skip=between(midnight(13), midnight(13) + 9 * HOUR, MOTION))
    history = history_of(traces, midnight(15), start)
    watch = replay(setup_for(history, zone), history)
    assert listed(watch, start) == [("activity_missed", midnight(13) + 9 * HOUR, midnight(13) + 13 * HOUR)]
    assert watch.memory.occurrences[0].reason.values["time"] == "08:00"


def test_night_is_on_the_homes_clock():
    traces = days(1, skip=between(15.5 * HOUR, 17 * HOUR), extra={DOOR: [15.5 * HOUR, 17 * HOUR]})
    assert found(traces, 1, kinds=["out_at_night"]) == []
    assert len(found(traces, 1, kinds=["out_at_night"], time_zone="Asia/Tokyo")) == 1


def test_a_motion_sensor_is_silent_only_while_others_show_life():
    ((kind, start, _),) = found(days(12, skip=between(8 * DAY, 12 * DAY, LOUNGE)), 12, kinds=["sensor_offline"])
    assert 8 * DAY < start < 12 * DAY
    assert found(days(12, skip=between(8 * DAY, 12 * DAY)), 12, kinds=[kind]) == []


def test_a_plug_is_silent_only_if_it_used_to_report_all_the_time():
    chatty = [(minute, 1 + minute % 10 / 10) for minute in range(0, DAY + 1, 3)]
    assert found({HOB: chatty}, 2) == [("sensor_offline", DAY + HOUR, None)]
    assert found({HOB: on((480, 490), (1080, 1090), busy=900, idle=0)}, 9) == []


def test_a_motion_sensor_that_never_lets_go_is_stuck():
    assert found({MOTION: on((60, 900))}, 1, kinds=["sensor_offline"]) == [("sensor_offline", 780, 900)]


def test_a_brief_dropout_is_no_alert_and_lost_sensors_are_not_stillness():
    rows = [*on((480, 481)), (500, "unavailable"), (503, "off"), (600, "unavailable")]
    assert found({MOTION: rows}, 1) == [("sensor_offline", 605, None)]


def test_a_battery_that_wanders_about_its_limit_is_one_alert():
    battery = {Sensor("sensor.kitchen_motion_battery"): [(0, 30), (100, 14), (200, 17), (300, 13), (400, 100)]}
    assert found({MOTION: on((480, 481))} | battery, 0.4) == [("battery_low", 100, 400)]


def test_only_covered_alerts_exist():
    fridge = Sensor("sensor.fridge", room="kitchen", unit="W", role="fridge")
    history = history_of({HOB: [(0, 0)], fridge: [(0, 0)], MOTION: on()}, 1)
    watch = replay(setup_for(history), history)
    lacking = {one.kind: one.reason.key for one in coverage(watch.setup, has_habits=False) if not one.covered}
    assert (lacking["fridge_left_open"], lacking["not_back"]) == ("needs_fridge_sensor", "needs_exit_sensor")
    ids = {"stove_left_on:kitchen", "no_sign_of_life", "up_at_night", "sensor_offline:kitchen", "monitoring_paused"}
    assert {one.id for one in report.view(watch).alerts} == ids


def test_a_pause_is_told_and_raises_nothing_else():
    lived = Lived({MOTION: [*on((480, 481)), (500, "unavailable")], LOUNGE: on()}, 1)
    lived.until(499)
    paused_kitchen(lived)
    assert lived.until(DAY) == [("monitoring_paused", 499, None)]


def paused_kitchen(lived):
    lived.watch = Watch(replace(lived.watch.setup, paused=frozenset({"kitchen"})), lived.watch.memory)


@pytest.mark.parametrize("pause_at", [400, 485, 495], ids=["before cooking", "as the timer runs", "during the alert"])
def test_a_pause_leaves_the_stove_alert_as_it_is(pause_at):
    lived = Lived({HOB: on((440, None), busy=900, idle=0), MOTION: on((439, 481), (520, None))}, 1)
    lived.until(pause_at)
    paused_kitchen(lived)
    lived.until(500)
    lived.watch = Watch(lived.watch.setup, storable(lived.watch.memory, lived.watch.setup))
    lived.restart(501)
    assert [one for one in lived.until(530) if one[0] != "monitoring_paused"] == [("stove_left_on", 491, 520)]


def test_what_a_paused_room_shows_is_neither_stored_nor_told():
    def kept(traces, minute):
        lived = Lived({HOB: on(busy=900, idle=0), MOTION: on((380, 381))} | traces, 1)
        lived.until(400)
        paused_kitchen(lived)
        lived.until(minute)
        return storable(lived.watch.memory, lived.watch.setup), report.summary(lived.watch), report.sensors(lived.watch)

    cooking = {HOB: on((440, 470), busy=900, idle=0), MOTION: on((380, 381), (439, 450), (452, 475))}
    for minute in (455, 500):
        assert kept(cooking, minute) == kept({}, minute)


def test_forgetting_leaves_no_time_of_an_alert_nor_of_a_sign_once_the_next_has_come():
    lived = Lived(days(1) | {HOB: on((480, 500), busy=900, idle=0)}, 1)
    assert lived.until(10 * HOUR + 5)
    memory = lived.watch.memory
    forget(memory, lived.watch.setup, "", 0, memory.now)
    lived.watch = Watch(lived.watch.setup, memory)
    assert [line.key for line in report.summary(lived.watch).lines] == ["no_alerts"]
    lived.until(12 * HOUR + 5)
    assert not any(str(int(START + 60 * minute)) in msgspec.json.encode(memory).decode() for minute in (480, 500, 600))


@pytest.mark.parametrize(("since", "kitchen_habits"), [(0, 0), (11 * DAY, 3)], ids=["all its time", "two days"])
def test_forgetting_a_room_leaves_the_habits_of_the_others(since, kitchen_habits):
    lived = Lived(days(14, skip=between(12 * DAY + 11 * HOUR, 13 * DAY, BATH)), 14)
    lived.until(12 * DAY + 10 * HOUR)
    setup, memory, before = lived.watch.setup, lived.watch.memory, report.habits(lived.watch)
    forget(memory, setup, "kitchen", START + 60 * (since + 7 * HOUR), memory.now)
    lived.watch = Watch(setup, memory)
    after = report.habits(lived.watch)
    assert [one for one in after if "kitchen" not in one.text] == [one for one in before if "kitchen" not in one.text]
    assert sum(one.values.get("name") == "kitchen" for one in after) == kitchen_habits
    assert not any("kitchen" in day.firsts | day.longest for day in memory.life.days[-2:])
    assert lived.until(13 * DAY)
    assert [one.reason.values["name"] for one in memory.occurrences] == ["bathroom"]


@pytest.mark.parametrize(
    ("count", "changes", "span", "asked", "kinds"),
    [
        (13, {}, (-40, -30), 15 * HOUR + 5, []),
        (13, {}, (7.5 * HOUR, 9 * HOUR), 15 * HOUR + 5, []),
        (1, {"skip": between(10.5 * HOUR, DAY)}, (6.5 * HOUR, 9.5 * HOUR), 15 * HOUR, ["no_sign_of_life"]),
        (1, {"skip": between(10.5 * HOUR, DAY)}, (0, 15 * HOUR), 15 * HOUR, ["no_sign_of_life"]),
        (1, {"skip": between(10.5 * HOUR, DAY)}, (0, 17 * HOUR), 17 * HOUR, ["no_sign_of_life"]),
        (1, {"hob": on((470, 485), busy=900, idle=0)}, (0, 483), 483, []),
        (1, {"hob": on(*pulses(470, 520, 0.5, 2), busy=900, idle=0)}, (0, 497), 497, ["stove_left_on"]),
    ],
    ids=[
        "last night",
        "breakfast",
        "before a fall",
        "after a fall",
        "in an alert",
        "while cooking",
        "between two pulses",
    ],
)
def test_forgetting_neither_raises_nor_moves_an_alert(count, changes, span, asked, kinds):
    today, skip = (count - 1) * DAY, changes.get("skip", between(0, 0))
    traces = days(count, skip=skip) | {HOB: changes.get("hob", on(busy=900, idle=0))}
    lived, untouched = Lived(traces, count), Lived(traces, count)
    lived.until(today + asked)
    setup, memory = lived.watch.setup, lived.watch.memory
    forget(memory, setup, "", *(START + 60 * (today + minute) for minute in span))
    lived.watch = Watch(setup, memory)
    for one in (lived, untouched):
        one.until(today + 21 * HOUR)
    assert listed(lived.watch, START) == listed(untouched.watch, START)
    assert [kind for kind, *_ in listed(lived.watch, START)] == kinds
