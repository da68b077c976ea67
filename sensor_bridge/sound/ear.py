"""Scores a stream of audio, after making what is across the room sound more like YAMNet's training videos."""

import numpy as np

from sensor_bridge.sound.yamnet import CLASSES, RATE, WINDOW_SAMPLES, Yamnet

FRAME_SECONDS = WINDOW_SAMPLES / RATE

_TREBLE_LIFT = 0.5  # Distance dulls a sound, and walls add bass.
# In dB, below full scale where they are levels.
_WANTED_LEVEL = -27.0
_MOST_GAIN = 40.0
_RELEASE = 3.0  # For each frame, so that the hush after a bang stays a hush.
_LOUDEST_BACKGROUND = -55.0  # Any louder, a fridge passes for a microwave.
_BACKGROUND_RISE = 3.0 * FRAME_SECONDS / 3600
_NO_SIGNAL = -100.0


class Ear:
    """With `in_a_room`, the quietest sound of the last hours is the room's own, and is not made loud."""

    def __init__(self, model: Yamnet, rate: int, *, in_a_room: bool = False) -> None:
        import soxr

        self._model, self._in_a_room = model, in_a_room
        self._resampler = soxr.ResampleStream(rate, RATE, 1)
        self._waiting = self._latest = np.empty(0, np.float32)
        self._level, self._background = _NO_SIGNAL, 0.0

    def hear(self, samples: np.ndarray, *, last: bool = False) -> np.ndarray:
        """The scores of the frames that these samples complete. They are mono, from -1 to 1."""
        audio = np.append(self._waiting, self._resampler.resample_chunk(samples.astype(np.float32), last))
        whole = len(audio) - len(audio) % WINDOW_SAMPLES
        windows, self._waiting = list(audio[:whole].reshape(-1, WINDOW_SAMPLES)), audio[whole:]
        self._latest = windows[-1] if windows else self._latest
        if last and (len(self._waiting) > WINDOW_SAMPLES / 4 or not len(self._latest)):
            ending = np.append(self._latest, self._waiting)[-WINDOW_SAMPLES:]
            windows.append(np.pad(ending, (0, WINDOW_SAMPLES - len(ending))))
        return np.array([self._model(self._nearer(window)) for window in windows], np.float16).reshape(-1, CLASSES)

    def _nearer(self, window: np.ndarray) -> np.ndarray:
        window = window - _TREBLE_LIFT * np.append(window[0], window[:-1])
        window -= window.mean()
        level = 10 * np.log10(float(window @ window) / len(window) + 1e-20)
        self._level = max(level, self._level - _RELEASE)
        most = _MOST_GAIN
        if self._in_a_room:
            if level > _NO_SIGNAL:  # A muted microphone says nothing of the room.
                self._background = min(level, self._background + _BACKGROUND_RISE)
            most = min(most, max(0, _LOUDEST_BACKGROUND - self._background))
        return np.asarray(window * 10 ** (min(_WANTED_LEVEL - self._level, most) / 20))
