"""Google's YAMNet, frozen: a window of audio in, a score for each of 521 classes out."""

import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sensor_bridge.models import ModelFile

RATE = 16_000
WINDOW_SAMPLES = 15_600
CLASSES = 521
MODEL = ModelFile(
    name="yamnet.tflite",
    url="https://www.kaggle.com/api/v1/models/google/yamnet/tfLite/classification-tflite/1/download",
    sha256="10c95ea3eb9a7bb4cb8bddf6feb023250381008177ac162ce169694d05c317de",
    member="1.tflite",
)

_OUTPUT_FIELD, _LOGITS = 3_839_120, 118  # A byte offset and a tensor of the file that has this hash.
_TURN = threading.Lock()


class Yamnet:
    def __init__(self) -> None:
        from ai_edge_litert.interpreter import Interpreter

        # The model rounds its scores to 1/256, which turns those of a distant sound to zero. Its logits are finer.
        model = bytearray(MODEL.find().read_bytes())
        struct.pack_into("<i", model, _OUTPUT_FIELD, _LOGITS)
        self._network = Interpreter(model_content=bytes(model), num_threads=1)
        with _without_standard_error():
            self._network.allocate_tensors()
        self._input = self._network.get_input_details()[0]["index"]
        self._scale, self._zero = self._network.get_output_details()[0]["quantization"]

    def __call__(self, window: np.ndarray) -> np.ndarray:
        self._network.set_tensor(self._input, window.astype(np.float32))
        self._network.invoke()
        logits = (self._network.get_tensor(_LOGITS)[0].astype(np.float32) - self._zero) * self._scale
        return np.asarray(1 / (1 + np.exp(-logits)))


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """LiteRT announces itself there, and has no setting to stop it. Two microphones start in two threads."""
    with _TURN, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)
