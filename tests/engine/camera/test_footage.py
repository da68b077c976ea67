"""When frames are taken, and when they and their clips are gone."""

import os
import time
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from activity_engine.answers import Label
from activity_engine.camera import Plan, PlanChange, Shelf
from activity_engine.episodes import Status
from activity_engine.live import footage
from activity_engine.pictures import decode
from tests.engine.camera.teaching import eventually, picture, teaching
from tests.engine.made_up import DAY, HOUR, state_history, state_rows

ON = {"cameras": {"kitchen": "camera.kitchen"}, "teaching": True}
STILL = "POST", "stills?room=kitchen"


def open_reels(folder):
    """They have no names, so only the kernel can tell."""
    links = Path(f"/proc/{os.getpid()}/fd").iterdir()
    return [link for link in links if link.resolve().is_relative_to(folder / "camera")]


@pytest.fixture
async def visited(teacher):
    """Someone washed up a moment ago, and a little earlier cooked, with the camera watching only the former."""
    now = time.time()
    cooking, washing = Label(now - 5000, now - 4400, None, "cooking"), Label(now - 220, now - 100, None, "washing up")
    history = state_history([row for row in state_rows([cooking, washing]) if row[2] < now])
    await teacher.engine.change(lambda home: home.import_history(history))
    await teacher.send("PATCH", "camera", ON)
    for moment in np.arange(washing.start + 5, washing.end, 2).tolist():
        await teacher.camera.footage.add("kitchen", moment, picture(size=(48, 64)))
    return washing


async def test_stills_are_taken_only_while_teaching_an_occupied_room(teacher):
    teacher.sense()
    await teacher.refusal(*STILL, data=picture())
    await teacher.send("PATCH", "camera", ON)
    for status in (Status.EMPTY, Status.OFFLINE):
        teacher.sense(status)
        await teacher.refusal(*STILL, data=picture())
    await teacher.engine.discretion.pause("kitchen", True)
    teacher.sense()
    await teacher.refusal(*STILL, data=picture())

    assert teacher.camera.footage.reels == []


async def test_a_still_is_kept_small_enciphered_and_under_no_name(teacher, tmp_path):
    await teacher.send("PATCH", "camera", ON)
    teacher.sense()
    await teacher.send(*STILL, data=bytes(cv2.imencode(".png", np.zeros((1080, 1920, 3), np.uint8))[1]))

    (reel,) = teacher.camera.footage.reels
    assert [decode(jpeg).shape for jpeg in reel.frames(0, time.time()).values()] == [(360, 640, 3)]
    assert [path.name for path in (tmp_path / "camera").iterdir()] == ["CACHEDIR.TAG"]
    (jpeg,), (file,) = reel.frames(0, time.time()).values(), open_reels(tmp_path)
    await teacher.camera.footage.add("kitchen", reel.end + 1, jpeg)
    on_disk = file.read_bytes()
    assert len(zlib.compress(on_disk)) >= len(on_disk) > 2 * len(zlib.compress(jpeg))


@pytest.mark.parametrize("data", [b"", b"<html>", picture()[:100]], ids=["empty", "page", "cut short"])
async def test_what_is_no_picture_is_refused(teacher, data):
    await teacher.send("PATCH", "camera", ON)
    teacher.sense()

    assert "not a picture" in await teacher.refusal(*STILL, data=data)


@pytest.mark.parametrize("ending", [{"teaching": False}, {"cameras": {}}, {"teaching": True, "days": 0.5 / DAY}])
async def test_no_frame_is_taken_or_left_after_teaching_ends(teacher, tmp_path, ending):
    await teacher.send("PATCH", "camera", ON)
    teacher.sense()
    await teacher.send(*STILL, data=picture())
    assert len(open_reels(tmp_path)) == 1

    await teacher.send("PATCH", "camera", ending)
    if "days" in ending:
        await eventually(lambda: not teacher.camera.footage.reels)

    await teacher.refusal(*STILL, data=picture())
    assert open_reels(tmp_path) == []


async def test_the_end_outlasts_a_restart(tmp_path):
    async with teaching(tmp_path) as teacher:
        until = (await teacher.send("PATCH", "camera", ON))["until"]
    async with teaching(tmp_path) as teacher:
        assert (await teacher.send("GET", "camera"))["until"] == until


def test_switching_on_again_does_not_put_off_the_end():
    plan = Plan().changed(PlanChange(**ON), 0)

    assert plan.changed(PlanChange(teaching=True), DAY).until == plan.until == 3 * DAY
    assert plan.changed(PlanChange(teaching=True), 4 * DAY).until == 7 * DAY


@pytest.mark.parametrize("change", [{"teaching": True}, ON | {"days": 15}, {"cameras": {"kitchen": "lock.door"}}])
async def test_a_bad_plan_is_refused(teacher, change):
    await teacher.refusal("PATCH", "camera", change)

    assert (await teacher.send("GET", "camera"))["cameras"] == {}


async def test_the_buffer_is_capped_in_age_and_size(teacher, monkeypatch):
    buffer, now = teacher.camera.footage, time.time()
    monkeypatch.setattr(footage, "_LARGEST", 2.5 * len(picture()))
    await teacher.send("PATCH", "camera", ON)
    for moment, count in ((now - 3 * HOUR, 1), (now, 3)):
        for second in range(count):
            await buffer.add("kitchen", moment + second, picture())
        buffer.tend(now)
        assert buffer.reels == []


async def test_a_visit_leaves_clips_and_no_frames(teacher, visited, tmp_path):
    teacher.camera.footage.tend(visited.end + 301)
    await eventually(lambda: not teacher.camera.footage.reels)

    (clip,) = teacher.camera.shelf.clips.values()
    assert len(clip.times) == 5
    assert visited.start < clip.times[0] < visited.start + 30 < visited.end - 30 < clip.times[-1] < visited.end
    assert open_reels(tmp_path) == []


async def test_an_activity_that_runs_on_into_the_next_reel_still_gives_a_clip(teacher, visited):
    buffer, middle = teacher.camera.footage, visited.start + 40
    buffer.drop(buffer.reels)
    for moment in np.arange(visited.start + 5, visited.end, 2).tolist():
        if len(buffer.reels) == 1 and moment > middle:
            buffer._complete, buffer._filling = buffer.reels, {}
        await buffer.add("kitchen", moment, picture(size=(48, 64)))

    await teacher.send("POST", "clips/find")

    assert len(await teacher.clips()) == 1


async def test_without_the_blur_there_is_no_clip_and_no_teaching(teacher, visited, tmp_path, monkeypatch):
    (tmp_path / "centerface.onnx").write_text("damaged")
    monkeypatch.setenv("ACTIVITY_DISCOVERY_MODELS", str(tmp_path))

    assert "centerface.onnx" in await teacher.refusal("POST", "clips/find")
    assert (await teacher.clips(), open_reels(tmp_path)) == ([], [])
    assert "centerface.onnx" in await teacher.refusal("PATCH", "camera", ON)


async def test_a_clip_goes_when_it_is_answered_forgotten_or_old(teacher, tmp_path):
    answered, old, kept, forgotten = [await teacher.shelve() for _ in range(4)]
    shelf = teacher.camera.shelf
    await teacher.engine.discretion.forget("kitchen", shelf.find(forgotten["id"]).start, time.time(), names=False)
    await teacher.engine.saver.run(lambda _: shelf.update(old["id"], start=0, end=time.time() - 15 * DAY))
    await teacher.send("POST", "answers", [answered | {"activity": "Cooking"}])

    await eventually(lambda: len(shelf.clips) == 1)
    assert len(await teacher.engine.saver.run(lambda _: list(tmp_path.rglob("*.jpg")))) == 5
    assert await teacher.clips() == [kept]


async def test_a_half_written_clip_is_cleared_away(teacher, tmp_path):
    broken, whole = await teacher.shelve(), await teacher.shelve()
    (tmp_path / "camera" / broken["id"] / "clip.json").write_text('{"id": ')

    assert list(Shelf(tmp_path / "camera").clips) == [whole["id"]]
    assert not (tmp_path / "camera" / broken["id"]).exists()


async def test_a_room_without_sensors_and_a_silent_camera_are_reported(teacher):
    assert "Kitchen has no sensor" in (await teacher.send("PATCH", "camera", ON))["problem"]
    await teacher.send("PATCH", "settings", {"entities": [{"id": "binary_sensor.motion", "room": "kitchen"}]})
    teacher.camera._missed["kitchen"] = 100
    assert "camera.kitchen" in (await teacher.send("GET", "camera"))["problem"]

    teacher.sense()
    await teacher.send(*STILL, data=picture())
    assert (await teacher.send("GET", "camera"))["problem"] is None


async def test_a_clock_set_back_neither_prolongs_nor_revives_teaching(teacher, monkeypatch):
    async def days_left_after(jump):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + jump * 86_400)
        teacher.camera._enforce(time.time())
        until = teacher.camera.show().until
        return until and round((until.timestamp() - time.time()) / 86_400, 1)

    await teacher.send("PATCH", "camera", {"cameras": {"kitchen": "camera.kitchen"}, "teaching": True})
    assert [await days_left_after(jump) for jump in (-30, 4, -4)] == [3, None, None]


async def test_the_engine_starts_even_if_clips_cannot_be_kept(tmp_path):
    (tmp_path / "camera").write_text("in the way")
    async with teaching(tmp_path) as teacher:
        assert (await teacher.send("GET", "care"))["alerts"] == []
