"""FLIR Lepton 3.5 on a PureThermal board, which is a USB camera whose pixels are temperatures."""

from pathlib import Path

import msgspec
import numpy as np

from sensor_bridge import clock
from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.grids import coarsen
from sensor_bridge.messages import Address
from sensor_bridge.parsing import ending_when_saved

LINKS = Path("/dev/v4l/by-id")
WIDTH, HEIGHT, TELEMETRY_ROWS = 160, 120, 2
SHUTTER_GAP_SECONDS = 0.6
SETTLING_SECONDS = 2.0
PLAUSIBLE_CELSIUS = (-40, 150)

_STATUS_WORD, _SCALE_WORDS = 3, slice(208, 210)
_SHUTTER_BITS, _SHUTTER_CLOSED = 0x30, 0x20
_LOW_GAIN = [1, 0]


class LeptonParser:
    """Reduces raw images. While the shutter recalibrates the camera, and until it settles, frames are NaN."""

    def __init__(self) -> None:
        self._last_image = b""
        self._last_time: float | None = None
        self._settled_at = 0.0

    def feed(self, image: np.ndarray, t: float) -> list[Frames]:
        if image.dtype != np.uint16 or image.shape not in ((HEIGHT, WIDTH), (HEIGHT + TELEMETRY_ROWS, WIDTH)):
            raise DeviceError(f"its images are not {WIDTH}×{HEIGHT} Y16; is it a Lepton 3.5?")
        pixels, telemetry = image[:HEIGHT], image[HEIGHT:].ravel()
        if (content := pixels.tobytes()) == self._last_image:
            return []  # Frozen video is a gap.
        kelvin_step = 0.1 if telemetry[_SCALE_WORDS].tolist() == _LOW_GAIN else 0.01
        celsius = coarsen(pixels) * kelvin_step - 273.15
        paused = self._last_time is not None and t - self._last_time > SHUTTER_GAP_SECONDS
        if paused or (telemetry.size and telemetry[_STATUS_WORD] & _SHUTTER_BITS == _SHUTTER_CLOSED):
            self._settled_at = t + SETTLING_SECONDS
        self._last_image, self._last_time = content, t
        if t < self._settled_at:
            celsius[:] = np.nan
        elif not PLAUSIBLE_CELSIUS[0] < celsius.mean() < PLAUSIBLE_CELSIUS[1]:
            raise DeviceError("its pixels are not temperatures; it needs radiometry (TLinear) on and AGC off")
        return [Frames(Modality.THERMAL, np.array([t]), celsius[None])]


def stream(address: str, _: Options) -> Stream:
    import cv2

    camera = cv2.VideoCapture(str(Path(address).resolve(strict=True)), cv2.CAP_V4L2)
    try:
        if not camera.isOpened():
            raise DeviceError("it cannot be opened as a camera; is another program using it?")
        camera.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"Y16 ", "little"))
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT + TELEMETRY_ROWS)
        camera.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        parser = LeptonParser()
        while True:
            delivered, image = camera.read()
            if not delivered:
                raise DeviceError("it sends no video; reseat the module and plug it in again")
            yield parser.feed(image, clock.now())
    finally:
        camera.release()


class _TcamImage(msgspec.Struct):
    radiometric: bytes
    telemetry: bytes


def replay(path: Path, _: Options) -> list[Frames]:
    """Reads one image in tCam's .tjsn format."""
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=_TcamImage)
        raw = saved.radiometric + saved.telemetry.ljust(2 * WIDTH * TELEMETRY_ROWS, b"\0")
        image = np.frombuffer(raw, "<u2").reshape(HEIGHT + TELEMETRY_ROWS, WIDTH)
        return ending_when_saved(path, LeptonParser().feed(image, 0))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a .tjsn image ({error})") from error
    except DeviceError as error:
        raise InputError(f"{path}: {error}") from error


def addresses() -> list[Address]:
    return [Address(str(link), "PureThermal") for link in sorted(LINKS.glob("*PureThermal*-index0"))]


DRIVER = Driver(
    name="lepton", title="FLIR Lepton 3.5", tier="ambient", addresses=addresses, stream=stream, replay=replay
)
