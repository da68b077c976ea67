"""Luxonis OAK-D Lite. Colour images stay on the camera, which sends only joint heat maps and depth."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sensor_bridge import clock
from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.grids import coarsen
from sensor_bridge.messages import Address

USB_DEVICES = Path("/sys/bus/usb/devices")
LUXONIS_VENDOR = "03e7"
FRAMES_PER_SECOND = 7
POLL_SECONDS = 0.05

# Intel's Open Model Zoo, Apache-2.0. The YOLO pose models in Luxonis's examples are AGPL.
MODEL = "human-pose-estimation-0001"
MODEL_INPUT = (456, 256)
HEAT_MAPS, HEAT_MAPS_SHAPE = "Mconv7_stage2_L2", (19, 32, 57)
# The model's heat map for each COCO joint.
COCO_JOINTS = [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10]
LEAST_CONFIDENCE = 0.2
FEWEST_JOINTS = 4

_LIBRARY_SETTINGS = {
    "DEPTHAI_TELEMETRY": "0",
    "DEPTHAI_DISABLE_CRASHDUMP_COLLECTION": "1",
    "DEPTHAI_PROTOCOL": "usb",  # Otherwise it searches the network for cameras.
    "DEPTHAI_INSTALL_SIGNAL_HANDLER": "0",  # The bridge must stay in charge, to stop the other devices.
}


def decode_pose(heat_maps: np.ndarray) -> np.ndarray:
    """The strongest place of each joint, refined by its four neighbours. Unseen joints are NaN."""
    maps = heat_maps.reshape(HEAT_MAPS_SHAPE)[COCO_JOINTS]
    joints, height, width = maps.shape
    row, column = np.divmod(maps.reshape(joints, -1).argmax(axis=1), width)
    rows = (row[:, None] + [0, 0, 0, -1, 1]).clip(0, height - 1)
    columns = (column[:, None] + [0, -1, 1, 0, 0]).clip(0, width - 1)
    peak, left, right, above, below = maps[np.arange(joints)[:, None], rows, columns].T.astype(float)
    x = (column + 0.5 + _vertex(left, peak, right)) / width
    y = (row + 0.5 + _vertex(above, peak, below)) / height
    pose = np.column_stack([x, y, peak]).clip(0, 1).astype(np.float32)
    seen = peak >= LEAST_CONFIDENCE
    pose[~seen | (seen.sum() < FEWEST_JOINTS)] = np.nan
    return pose


def _vertex(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.asarray((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6))


def decode_depth(millimetres: np.ndarray) -> np.ndarray:
    sample = millimetres[::4, ::4]  # Still over a hundred pixels for each cell.
    return coarsen(np.where(sample > 0, sample / np.float32(1000), np.nan))


def read_queues(poses: Any, depths: Any) -> Stream:
    sources: list[tuple[Modality, Any, Callable[[Any], np.ndarray]]] = [
        (Modality.POSE, poses, lambda message: decode_pose(message.getTensor(HEAT_MAPS))),
        (Modality.DEPTH, depths, lambda message: decode_depth(message.getFrame())),
    ]
    while True:
        time.sleep(POLL_SECONDS)
        yield [
            Frames(modality, np.array([clock.now()]), decode(message)[None])
            for modality, queue, decode in sources
            if (message := queue.tryGet()) is not None
        ]


def stream(address: str, _: Options) -> Stream:
    if address not in [found.address for found in addresses()]:
        raise DeviceError("it is not plugged into that USB socket")
    dai, model = load_depthai(), _model_file()
    # USB 2 is ample, is steadier on weak power, and keeps the socket's address the same once booted.
    with dai.Device(dai.DeviceInfo(address), dai.UsbSpeed.HIGH) as device, dai.Pipeline(device) as pipeline:
        device.setMaxReconnectionAttempts(0)
        colour = pipeline.create(dai.node.Camera).build(dai.CameraBoardSocket.CAM_A)
        network = pipeline.create(dai.node.NeuralNetwork)
        network.setBlobPath(model)
        colour.requestOutput(MODEL_INPUT, dai.ImgFrame.Type.BGR888p, fps=FRAMES_PER_SECOND).link(
            network.input
        )
        stereo = pipeline.create(dai.node.StereoDepth).build(
            True, dai.node.StereoDepth.PresetMode.FAST_DENSITY, (640, 400), FRAMES_PER_SECOND
        )
        queues = [
            output.createOutputQueue(maxSize=1, blocking=False) for output in (network.out, stereo.depth)
        ]
        pipeline.start()
        yield from read_queues(*queues)


def load_depthai() -> Any:
    os.environ.update(_LIBRARY_SETTINGS)  # It reads them as it is imported.
    import depthai

    return depthai


def _model_file() -> Path:
    folder = os.environ.get("ACTIVITY_DISCOVERY_MODELS")
    if folder and (supplied := Path(folder, f"{MODEL}.blob")).exists():
        return supplied
    import blobconverter

    blobconverter.set_defaults(silent=True)
    try:
        # Unlike `from_zoo`, this never falls back on an unencrypted download.
        return Path(blobconverter.compile_blob(MODEL, shaves=6, req_data={"name": MODEL, "use_zoo": "True"}))
    except OSError as error:
        raise DeviceError(
            f"the pose model did not download; put {MODEL}.blob in the ACTIVITY_DISCOVERY_MODELS folder"
        ) from error


def addresses() -> list[Address]:
    """USB sockets, as depthai names them. Asking depthai would load it and open every camera."""
    found = []
    for vendor in sorted(USB_DEVICES.glob("*/idVendor")):
        with suppress(OSError):  # It may be unplugged meanwhile.
            if vendor.read_text().strip() == LUXONIS_VENDOR:
                found.append(
                    Address(vendor.parent.name.replace("-", "."), f"OAK in USB socket {vendor.parent.name}")
                )
    return found


DRIVER = Driver(name="oak-d", title="Luxonis OAK-D Lite", tier="advanced", addresses=addresses, stream=stream)
