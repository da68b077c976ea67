"""Processor time of teaching by camera. Give it a video: python -m tests.benchmarks.camera_cost FILE"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path

import cv2

from activity_engine.camera.clips import MOST_CLIPS
from activity_engine.camera.faces import FaceBlur
from activity_engine.pictures import encode
from tests.engine.camera.teaching import teaching, video


async def report(what, action, times):
    await action()
    start = time.process_time()
    for _ in range(times):
        await action()
    print(f"{what}: {1000 * (time.process_time() - start) / times:.0f} ms")


async def main(folder):
    frames = video(sys.argv[1])
    async with teaching(folder) as teacher:
        await teacher.send("PATCH", "camera", {"cameras": {"kitchen": "camera.kitchen"}, "teaching": True})
        teacher.sense()

        async def send(jpeg):
            teacher.camera._last_still.clear()
            await teacher.send("POST", "stills?room=kitchen", data=jpeg)

        for size in ((640, 480), (3840, 2160)):
            jpeg = encode(cv2.resize(frames[0], size))
            await report(f"a still of {size}", lambda jpeg=jpeg: send(jpeg), 20)
        blur, clip = FaceBlur(), [encode(cv2.resize(frame, (640, 480))) for frame in frames[:5]]
        await report("blurring a clip", lambda: asyncio.to_thread(blur.apply, clip), 3)
        for _ in range(MOST_CLIPS):
            await teacher.shelve()
        await report(f"listing {MOST_CLIPS} clips", teacher.clips, 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
