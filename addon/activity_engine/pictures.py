"""Reads and writes pictures. OpenCV is an extra, so this module is imported only when it is used."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sensor_bridge.errors import InputError

os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = str(40_000_000)  # A small file can unpack to gigabytes.
try:
    import cv2
except ImportError:
    raise InputError("pictures need OpenCV; in the project's folder, run pip install '.[camera]'") from None

cv2.setNumThreads(1)  # Pictures are never urgent, and recognition is.

__all__ = ["contact_sheet", "cv2", "decode", "disc", "encode", "still"]

LARGEST = (640, 480)
_QUALITY = 80


def decode(data: bytes) -> np.ndarray:
    with suppress(cv2.error):
        if (picture := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) is not None:
            return np.asarray(picture)
    raise InputError("the still is not a picture, or is over the limit of 40 megapixels")


def encode(picture: np.ndarray) -> bytes:
    return bytes(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1])


def fitted(picture: np.ndarray, box: tuple[int, int] = LARGEST) -> np.ndarray:
    height, width = picture.shape[:2]
    scale = min(1, box[0] / width, box[1] / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def still(data: bytes) -> bytes:
    """Any picture as a small JPEG, without its metadata."""
    return encode(fitted(decode(data)))


def disc(rgb: tuple[int, int, int]) -> bytes:
    """A picture of a clip's size that shows nothing of the home."""
    width, height = LARGEST
    ground = np.full((height, width, 3), 200, np.uint8)
    return encode(cv2.circle(ground, (width // 2, height // 2), height // 3, rgb[::-1], cv2.FILLED))


def contact_sheet(jpegs: Sequence[bytes]) -> bytes:
    """All in one picture, each at half size."""
    width, height = box = LARGEST[0] // 2, LARGEST[1] // 2
    columns = math.ceil(math.sqrt(len(jpegs)))
    sheet = np.zeros((math.ceil(len(jpegs) / columns) * height, columns * width, 3), np.uint8)
    for index, jpeg in enumerate(jpegs):
        tile, (row, column) = fitted(decode(jpeg), box), divmod(index, columns)
        sheet[row * height :, column * width :][: tile.shape[0], : tile.shape[1]] = tile
    return encode(sheet)
