"""Pausing, switching off, forgetting and exporting, checked against what is on the disk."""

import csv
import io
import time
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from activity_engine.episodes import Episode, Reason
from activity_engine.features import History, Spans
from activity_engine.privacy import Privacy, censor
from activity_engine.recording import WHOLE_HOME, Sensor, StateLog
from activity_engine.routines import setup_of
from activity_engine.sound import add_sounds
from sensor_bridge.frames import Modality
from sensor_bridge.messages import PROTOCOL, Device, FromEngine, Hello
from sensor_bridge.packing import pack, unpack
from tests.engine.made_up import DAY, HOB, HOUR, KITCHEN, MOTION, RADIO, START, frame_history, state_history, thermal
from tests.panel.served import TOKEN, last_days, serving

HALL = Sensor("media_player.hall", room="hall")
SECRET = "zanzibar"


def on_disk(served, word):
    return any(word.encode() in path.read_bytes() for path in served.folder.rglob("*") if path.is_file())


async def stored(served, sensor):
    await served.engine.save()
    return await served.engine.saver.run(lambda home: home.archive.between([sensor], 0, time.time() + DAY))


async def words(served, sensor):
    log = (await stored(served, sensor)).states.get(sensor.id)
    return [value for _, value in log.rows() if value is not None] if log else []


async def watch_entities(served):
    await served.call("PATCH", "settings", {"entities": msgspec.to_builtins([*KITCHEN, HALL])})


def warm_frames():
    def paint(elapsed, grids):
        grids[elapsed > 10, 3:6, 3:6] = 31

    frames = thermal(30, paint)
    return frames.retimed(frames.t - frames.t[-1] + time.time())


async def test_a_paused_room_stores_nothing_and_stays_paused_after_a_restart(tmp_path):
    async with serving(tmp_path) as served:
        await watch_entities(served)
        served.engine.receive_states({RADIO.id: "before", HALL.id: "before"})
        await served.post("pause", {"room": "kitchen", "paused": True})
        served.engine.receive_states({RADIO.id: SECRET, HALL.id: "during"})
        served.engine.receive_frames("array_thermal", "kitchen", warm_frames())
        assert await words(served, HALL) == ["before", "during"]
        assert not served.engine.intake.history.signals
    async with serving(tmp_path) as served:
        assert (await served.get("panel/home"))["paused"] == ["kitchen"]
        backfill = state_history([(RADIO.id, SECRET, time.time())], [RADIO])
        served.engine.receive_states({RADIO.id: "after"})
        await served.post("pause", {"room": "kitchen", "paused": False})
        await served.change(lambda home: home.import_history(backfill))
        assert await words(served, RADIO) == ["before", "after"]
        assert not on_disk(served, SECRET)


async def test_a_paused_room_keeps_its_stove_alert_and_gives_the_alerts_nothing_else(tmp_path):
    hob, motion, bed = "sensor.hob", "binary_sensor.motion", "binary_sensor.bedroom_motion"
    sensors = [
        {"id": hob, "room": "kitchen", "unit": "W", "role": "stove", "minutes": 0.01},
        {"id": motion, "room": "kitchen"},
        {"id": bed, "room": "bedroom"},
    ]
    async with serving(tmp_path, running=True) as served:
        engine = served.engine

        def is_alerting():
            return any(one.on for one in engine.board.care.alerts if one.id == "stove_left_on:kitchen")

        await served.call("PATCH", "settings", {"care": {"sensors": sensors}})
        await served.post("pause", {"room": "", "paused": True})
        engine.receive_states({hob: "1234.5", motion: "off", bed: "on"})
        await served.wait_for(is_alerting, "the alert")
        engine.receive_states({hob: "1987.25", motion: "on"})
        await served.wait_for(lambda: not is_alerting(), "the cook's return")
        await engine.care.save()
        assert (await served.get("care/summary"))["last_sign"] is None
        assert engine.care.watch.memory.vitals[bed].value is None
        assert not await engine.saver.run(lambda _: on_disk(served, "1987.25"))


async def test_a_bridge_closes_the_devices_of_a_paused_room_and_those_switched_off(served):
    rooms = {"one": "kitchen", "two": "hall"}
    devices = [{"id": id, "bridge": "pi", "driver": "ld2450", "address": id, "room": rooms[id]} for id in rooms]
    await served.call("PATCH", "settings", {"devices": devices})
    radars = [Sensor(f"{id}_radar", Modality.RADAR, room) for id, room in rooms.items()]
    await served.change(lambda home: home.add_sensors(radars))
    async with served.client.ws_connect("/api/uplink", headers={"Authorization": f"Bearer {TOKEN}"}) as uplink:

        async def assigned():
            return [device.id for device in unpack(await uplink.receive_bytes(), FromEngine).devices]

        await uplink.send_bytes(pack(Hello(name="pi", run="1", protocol=PROTOCOL)))
        assert await assigned() == ["one", "two"]
        await served.post("pause", {"room": "kitchen", "paused": True})
        assert await assigned() == ["two"]
        await served.call("PATCH", "sensors", {"two_radar": False})
        assert await assigned() == []
        await served.post("pause", {"room": "kitchen", "paused": False})
        assert await assigned() == ["one"]


def test_a_microphone_in_no_room_is_closed_with_the_room_that_stands_for_the_home():
    microphone = Device(id="one", driver="microphone", address="default")
    assert Privacy(frozenset([WHOLE_HOME])).resting([microphone], []) == {"one"}


async def test_caregivers_are_told_of_sounds_in_words_and_not_of_what_is_hidden(served):
    await watch_entities(served)
    outline = served.engine.board.outline
    add_sounds(outline.tree, "kitchen", ["frying_food"])
    outline.tree.hide(outline.tree.label(replace(last_days(1)[1][0], activity=SECRET)).activity)
    names = setup_of(outline, {"kitchen": SimpleNamespace(recogniser=True)}).names
    assert set(names.values()) == {"kitchen", "hall", "frying food"}


async def test_a_sensor_that_is_switched_off_is_neither_stored_nor_learned_from(served):
    await watch_entities(served)
    await served.call("PATCH", "sensors", {RADIO.id: False})
    served.engine.receive_states({RADIO.id: SECRET, MOTION.id: "on"})
    assert (await words(served, RADIO), await words(served, MOTION)) == ([], ["on"])
    assert RADIO not in served.engine.board.outline.sensors
    assert [one["id"] for one in await served.get("panel/sensors") if not one["used"]] == [RADIO.id]
    await served.call("PATCH", "sensors", {RADIO.id: True, "sensor.unknown": False}, status=400)
    assert RADIO not in served.engine.board.outline.sensors


async def test_a_forgotten_span_leaves_the_disk_and_is_not_imported_again(served):
    plays = [("before", 0), (SECRET, 2), ("off", 3), ("after", 5), ("after", 6)]
    rows = [(sensor.id, word, START + hour * HOUR) for sensor in (RADIO, HALL) for word, hour in plays]
    history = state_history(
        [(id, "hall" if (id, word) == (HALL.id, SECRET) else word, t) for id, word, t in rows], [RADIO, HALL]
    )
    episodes = [
        Episode(id, "kitchen", "a", None, START + h * HOUR, START + (h + 1) * HOUR, Reason.LEFT) for id, h in plays[:2]
    ]
    await served.change(lambda home: (home.import_history(history), home.records.add_episodes(episodes)))
    assert on_disk(served, SECRET)
    await served.forget("kitchen", START + 1.5 * HOUR, START + 4 * HOUR)
    assert not on_disk(served, SECRET)
    await served.change(lambda home: home.import_history(history))
    assert not on_disk(served, SECRET)
    assert (await words(served, RADIO))[:3] == ["before", "off", "after"]
    assert "hall" in await words(served, HALL)
    assert (await served.get("panel/storage"))["inventory"]["episodes"] == 1


async def test_forgetting_a_room_reaches_a_sensor_that_was_taken_out_of_it(served):
    await watch_entities(served)
    served.engine.receive_states({RADIO.id: SECRET, HALL.id: "on"})
    await served.call("PATCH", "settings", {"entities": msgspec.to_builtins([MOTION, HALL])})
    await served.forget("kitchen", names=True)
    assert not on_disk(served, SECRET)
    assert await words(served, HALL) == ["on"]


async def test_forgotten_signals_go_from_the_database_and_from_memory(served):
    sensor, frames = Sensor("array_thermal", Modality.THERMAL, "kitchen"), warm_frames()
    await served.change(lambda home: home.add_sensors([sensor]))
    served.engine.receive_frames(sensor.id, sensor.room, frames[:-2])
    assert (await stored(served, sensor)).signals
    await served.forget("kitchen")
    assert not served.engine.intake.history.signals
    await served.change(lambda home: home.import_history(frame_history({sensor.id: frames[:-2]})))
    assert not (await stored(served, sensor)).signals


async def test_forgetting_everything_takes_names_and_models_but_keeps_settings(served):
    history, answers = last_days(2)
    await watch_entities(served)
    await served.change(
        lambda home: (home.import_history(history), home.answer([replace(answers[0], activity=SECRET)]))
    )
    (served.folder / "cache").mkdir(exist_ok=True)
    (served.folder / "cache/models").write_text(SECRET)
    await served.forget(names=True)
    assert not on_disk(served, SECRET)
    assert not await words(served, HOB)
    assert (await served.get("panel/storage"))["inventory"]["answers"] == 0
    assert len((await served.get("settings"))["entities"]) == 5


@pytest.mark.parametrize(
    "order",
    [
        {"room": "attic"},
        {"start": START + 1, "end": START},
        {"start": time.time() + DAY},
        {"start": START, "end": START + 1, "names": True},
    ],
)
async def test_a_bad_order_forgets_nothing(served, order):
    await served.change(lambda home: home.import_history(last_days(1)[0]))
    before = await words(served, HOB)
    await served.forget(**order, status=400)
    await served.post("forget", {}, status=400)
    assert await words(served, HOB) == before != []


async def test_exported_names_stay_text_in_a_spreadsheet(served):
    history, answers = last_days(1)
    names = ["=1+1", '@SUM(A1), "x"', "Müsli"]
    await served.change(lambda home: home.import_history(history))
    await served.change(
        lambda home: home.answer([replace(one, activity=name) for one, name in zip(answers, names, strict=False)])
    )
    episodes = [
        Episode(id, "kitchen", id, None, START + n, START + n + 1, Reason.LEFT)
        for n, id in enumerate(served.engine.board.outline.tree.nodes)
    ]
    await served.change(lambda home: home.records.add_episodes(episodes))
    rows = list(csv.DictReader(io.StringIO((await served.get("episodes.csv")).decode("utf-8-sig"))))
    assert [row["activity"] for row in rows] == ["'=1+1", '\'@SUM(A1), "x"', "Müsli"]
    assert rows[0]["start"] == "2023-11-15T00:00:00.000+00:00"


times = st.lists(st.integers(0, 50), min_size=2, max_size=12, unique=True).map(sorted)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(times, times)
def test_censoring_hides_exactly_the_blanks(changes, edges):
    log = StateLog.of(changes, [float(t) for t in changes])
    blanks = Spans(*np.array(edges[: len(edges) // 2 * 2], float).reshape(-1, 2).T)
    left = censor(History([], {"id": log}, {}, 0, 50), {"id": blanks}).states.get("id", log[:0])

    def held(log, t):
        return next((value for since, value in reversed(log.rows()) if since <= t), None)

    for t in np.arange(0, 50, 0.5):
        assert held(left, t) == (None if ((blanks.start <= t) & (t < blanks.end)).any() else held(log, t))
