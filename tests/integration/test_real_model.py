"""Public videos as cameras, and a real vision model. docs/camera.md says how to run it."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from custom_components.activity_discovery.coordinator import client_for
from custom_components.activity_discovery.teaching.client import TeachingClient
from scripts.rig.processes import run
from tests.integration.cameras import PlayingCamera, add_cameras, face_detector, get_clips  # noqa: F401
from tests.integration.helpers import act, eventually, set_up

URL, MODEL, VIDEOS = (os.environ.get(f"VISION_{name}") for name in ("URL", "MODEL", "VIDEOS"))
pytestmark = [pytest.mark.skipif(not URL, reason="set VISION_URL"), pytest.mark.usefixtures("face_detector")]

# Only the engine's Python can read videos.
SPLIT = """
import cv2, sys
from tests.engine.camera.teaching import video
for second, frame in enumerate(video(sys.argv[1])):
    cv2.imwrite(f"{sys.argv[2]}-{second:03}.jpg", frame)
"""


@pytest.fixture
def cameras(tmp_path):
    """By room, which is named after its video."""
    videos = sorted(Path(VIDEOS).glob("*.mp4"))[:8]
    for video in videos:
        run("python", "-c", SPLIT, video, tmp_path / video.stem)
    stills = {video.stem: sorted(tmp_path.glob(f"{video.stem}-*.jpg")) for video in videos}
    return {room: PlayingCamera(room, list(map(Path.read_bytes, paths))) for room, paths in stills.items()}


async def test_a_real_model_describes_every_clip(hass, new_engine, cameras):
    engine = client_for(hass, new_engine.connection)
    client = TeachingClient(engine)
    await add_cameras(hass, *cameras.values())
    motion = [{"id": f"binary_sensor.{room}", "room": room, "device_class": "motion"} for room in cameras]
    await engine.change_settings({"rooms": [{"id": room, "name": room} for room in cameras], "entities": motion})
    await set_up(hass, new_engine.connection, (await engine.info()).home)
    # Set without the check, which a model small enough to run anywhere does not always pass.
    await engine.change_settings({"endpoint": {"url": URL, "model": MODEL, "timeout": 1200}})
    await client.change(cameras={room: camera.entity_id for room, camera in cameras.items()}, teaching=True)

    for state, wait in (("off", 10), ("on", 0)):
        for sensor in motion:
            hass.states.async_set(sensor["id"], state)
        await asyncio.sleep(wait)
    await eventually(lambda: all(camera.taken >= 10 for camera in cameras.values()), "stills")
    await act(hass, "find_clips")
    await client.change(teaching=False)
    assert {clip["room"] for clip in await get_clips(hass)} == set(cameras)
    await act(hass, "approve_clips")
    with closing(sqlite3.connect(new_engine.folder / "home.db")) as database:
        while (  # noqa: ASYNC110 - a slow model takes longer than other tests would wait.
            any(clip["state"] != "failed" for clip in await get_clips(hass))
            or database.execute("SELECT 1 FROM answers WHERE waiting").fetchall()
        ):
            await asyncio.sleep(1)
        print(*database.execute("SELECT room, description FROM answers"), sep="\n")
    print(*await engine.request("GET", "calls", list), sep="\n")
    print(*await engine.request("GET", "tree", lambda tree: tree["rooms"]), sep="\n")
    print(hass.states.async_entity_ids("binary_sensor"))
    assert await get_clips(hass) == []
