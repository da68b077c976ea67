"""Luxonis OAK-D Lite. Colour images stay on the camera, which sends only joint heat maps and depth."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from sensor_bridge import clock
from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.grids import coarsen
from sensor_bridge.messages import Address
from sensor_bridge.models import FOLDER_VARIABLE

USB_DEVICES = Path("/sys/bus/usb/devices")
LUXONIS_VENDOR = "03e7"
FRAMES_PER_SECOND = 7
WAIT = timedelta(seconds=0.5)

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
    """The strongest place of each joint, finer than the maps. Unseen joints have no place and no confidence."""
    maps = heat_maps.reshape(HEAT_MAPS_SHAPE)
    strongest = maps.reshape(len(maps), -1).argmax(axis=1).tolist()
    seen = {}
    for joint, number in enumerate(COCO_JOINTS):
        row, column = divmod(strongest[number], maps.shape[2])
        if (confidence := maps.item(number, row, column)) >= LEAST_CONFIDENCE:
            seen[joint] = (
                _summit(maps[number, row], column),
                _summit(maps[number, :, column], row),
                min(confidence, 1),
            )
    joints = seen if len(seen) >= FEWEST_JOINTS else {}
    return np.array([joints.get(joint, [np.nan, np.nan, 0]) for joint in range(len(COCO_JOINTS))], np.float32)


def _summit(line: np.ndarray, peak: int) -> float:
    """Where a parabola through the peak and its neighbours is highest, from 0 to 1 along the line."""
    shift = 0.0
    if 0 < peak < len(line) - 1:
        before, top, after = line[peak - 1 : peak + 2].tolist()
        shift = (after - before) / max(2 * (2 * top - before - after), 1e-6)
    return (peak + 0.5 + shift) / len(line)


def decode_depth(millimetres: np.ndarray) -> np.ndarray:
    sample = millimetres[4::8, 4::8].copy()  # Still forty pixels for each cell.
    return np.asarray(coarsen(sample, known=sample > 0) / 1000)


def read_queues(poses: Any, depths: Any) -> Stream:
    while True:
        arrived = {}
        if (depth := depths.get(WAIT)) is not None:
            arrived[Modality.DEPTH] = decode_depth(depth.getFrame())
        if (pose := poses.tryGet()) is not None:
            arrived[Modality.POSE] = decode_pose(pose.getTensor(HEAT_MAPS))
        t = np.array([clock.now()])
        yield [Frames(modality, t, x[None]) for modality, x in arrived.items()]


def stream(address: str, _: Options) -> Stream:
    if address not in [found.address for found in addresses()]:
        raise DeviceError("it is not plugged into that USB socket")
    dai, model = load_depthai(), _model_file()
    # USB 2 is ample, is steadier on weak power, and keeps the socket's address the same once booted.
    device = dai.Device(dai.DeviceInfo(address), dai.UsbSpeed.HIGH)
    with device, dai.Pipeline(device) as pipeline:
        device.setMaxReconnectionAttempts(0)
        colour = pipeline.create(dai.node.Camera).build(dai.CameraBoardSocket.CAM_A)
        network = pipeline.create(dai.node.NeuralNetwork)
        network.setBlobPath(model)
        colour.requestOutput(MODEL_INPUT, dai.ImgFrame.Type.BGR888p, fps=FRAMES_PER_SECOND).link(network.input)
        stereo = pipeline.create(dai.node.StereoDepth).build(
            True, dai.node.StereoDepth.PresetMode.FAST_DENSITY, (640, 400), FRAMES_PER_SECOND
        )
        queues = [output.createOutputQueue(maxSize=1, blocking=False) for output in (network.out, stereo.depth)]
        pipeline.start()
        yield from read_queues(*queues)


def load_depthai() -> Any:
    os.environ.update(_LIBRARY_SETTINGS)  # It reads them as it is imported.
    import depthai

    return depthai


def _model_file() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE)
    if folder and (supplied := Path(folder, f"{MODEL}.blob")).exists():
        return supplied
    import blobconverter

    blobconverter.set_defaults(silent=True)
    try:
        # Unlike `from_zoo`, this never falls back on an unencrypted download.
        return Path(blobconverter.compile_blob(MODEL, shaves=6, req_data={"name": MODEL, "use_zoo": "True"}))
    except OSError as error:
        raise DeviceError(
            f"the pose model did not download; put {MODEL}.blob in the folder that {FOLDER_VARIABLE} names"
        ) from error


def addresses() -> list[Address]:
    """USB sockets, as depthai names them. Asking depthai would load it and open every camera."""
    found = []
    for vendor in sorted(USB_DEVICES.glob("*/idVendor")):
        with suppress(OSError):  # It may be unplugged meanwhile.
            if vendor.read_text().strip() == LUXONIS_VENDOR:
                found.append(Address(vendor.parent.name.replace("-", "."), f"OAK in USB socket {vendor.parent.name}"))
    return found


DRIVER = Driver(name="oak-d", title="Luxonis OAK-D Lite", tier="advanced", addresses=addresses, stream=stream)
