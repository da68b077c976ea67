"""Hides faces. A blurred vase costs little and a missed face much, so every doubt is settled by blurring."""

from collections.abc import Iterator, Sequence

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.models import ModelFile

from ..pictures import cv2, decode, encode

CENTERFACE = ModelFile(
    name="centerface.onnx",
    url="https://raw.githubusercontent.com/Star-Clouds/CenterFace/b82ec0c4844e89fd5a0305986aed9bdf33c72585"
    "/models/onnx/centerface_bnmerged.onnx",
    sha256="09189deaaf8646c5c51a68447e3c744ea1e211798155d4728c20507b9f5aefbc",
)
_SCORES, _SIZES = "537", "538"  # Its outputs: for each cell, how likely a face is centred there, and its log size.
_CELL, _GRAIN = 4, 32  # Pixels in a cell, and what the sides of its input must be multiples of.

# The detector knows upright faces, but people lie down, and cameras hang any way up.
# Each view is a scale, a number of quarter turns, and the least score that counts.
_VIEWS = [(1.0, 0, 0.2), (0.5, 0, 0.3), (1.0, 1, 0.35), (1.0, 2, 0.35), (1.0, 3, 0.35)]
_MARGIN = 0.25  # Of a face's size, on each side.
_PATCHES = 3  # Across a face. All else about it is thrown away, so that no filter can bring it back.

Box = tuple[int, int, int, int]


class FaceBlur:
    """Raises rather than let a frame through unexamined. For one thread at a time."""

    def __init__(self) -> None:
        self._net = cv2.dnn.readNetFromONNX(str(CENTERFACE.find()))

    def apply(self, jpegs: Sequence[bytes]) -> list[bytes]:
        """Where any of a clip's frames has a face, all are blurred: one that is missed has seldom gone far."""
        pictures = list(map(decode, jpegs))
        try:
            boxes = [box for picture in pictures for view in _VIEWS for box in self._find(picture, *view)]
        except cv2.error as error:
            raise InputError(f"faces cannot be blurred: {' '.join(str(error).split())}") from error
        return [encode(_hidden(picture, boxes)) for picture in pictures]

    def _find(self, picture: np.ndarray, scale: float, turns: int, least_score: float) -> Iterator[Box]:
        view = np.rot90(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), turns)
        view = np.pad(view, [(0, -side % _GRAIN) for side in view.shape[:2]] + [(0, 0)])
        self._net.setInput(cv2.dnn.blobFromImage(view, swapRB=True))
        scores, sizes = (output[0] for output in self._net.forward([_SCORES, _SIZES]))
        is_peak = (scores[0] >= least_score) & (scores[0] == cv2.dilate(scores[0], np.ones((3, 3), np.uint8)))
        for row, column in np.argwhere(is_peak):
            centre = (np.array([row, column]) + 0.5) * _CELL / scale
            reach = np.exp(sizes[:, row, column]) * _CELL / scale * (0.5 + _MARGIN)
            height, width = picture.shape[:2][:: -1 if turns % 2 else 1]
            for _ in range(turns):
                centre, reach, height, width = np.array([centre[1], height - centre[0]]), reach[::-1], width, height
            top, left, bottom, right = np.concatenate([centre - reach, centre + reach]).round().clip(0).astype(int)
            yield top, left, bottom, right


def _hidden(picture: np.ndarray, boxes: list[Box]) -> np.ndarray:
    for top, left, bottom, right in boxes:
        if (face := picture[top:bottom, left:right]).size:
            patches = cv2.resize(face, (_PATCHES, _PATCHES), interpolation=cv2.INTER_AREA)
            face[:] = cv2.resize(patches, (face.shape[1], face.shape[0]), interpolation=cv2.INTER_LINEAR)
    return picture
