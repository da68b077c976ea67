"""How a movement repeats: its power by frequency band over the last few seconds."""

import numpy as np

_RATE, _SAMPLES = 20, 64
_BANDS = {"under_1hz": 0.0, "1hz": 0.8, "2hz": 1.5, "3hz": 2.4, "4hz": 3.5, "over_5hz": 5.5}

RHYTHM_SPAN = _SAMPLES / _RATE
RHYTHM_NAMES = [*_BANDS, "tempo", "irregularity"]

_OFFSETS = np.arange(-_SAMPLES, 1) / _RATE
_TAPERED = np.fft.rfft(np.diag(np.hanning(_SAMPLES + 2)[1:-1] / _SAMPLES))[:, 1:]
_WAVES = np.hstack([_TAPERED.real, _TAPERED.imag])  # At this size, a product is quicker than a transform.
_HERTZ = np.fft.rfftfreq(_SAMPLES, 1 / _RATE)[1:]
_LOG_HERTZ = np.log(_HERTZ)
_BAND_STARTS = np.searchsorted(_HERTZ, list(_BANDS.values()))


def rhythms(t: np.ndarray, paths: np.ndarray, firsts: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """For each motion, whose axes begin at `firsts` among `paths`, a table of ticks by `RHYTHM_NAMES`.

    Power is summed over a motion's axes, so it does not depend on how the sensor is turned.
    """
    samples, known = _resample(t, paths.T, ticks[:, None] + _OFFSETS)
    level = (np.vecdot(samples, known) / known.sum(axis=-1))[..., None]
    parts = np.add.reduceat(((samples - level) * known @ _WAVES) ** 2, firsts)
    power = parts[..., : len(_HERTZ)] + parts[..., len(_HERTZ) :] + 1e-7
    share = power / power.sum(axis=-1, keepdims=True)
    bands = np.log(np.add.reduceat(power, _BAND_STARTS, axis=-1))
    tempo, irregularity = share @ _LOG_HERTZ, -np.vecdot(share, np.log(share))
    return np.concatenate([bands, tempo[..., None], irregularity[..., None]], axis=-1)


def _resample(t: np.ndarray, axes: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean between edges, each frame holding until the next: any rate works, and nothing looks ahead."""
    valid = np.isfinite(axes)
    held = np.where(valid, axes, 0)
    area = np.zeros(held.shape)
    area[:, 1:] = (held[:, :-1] * (t[1:] - t[:-1])).cumsum(axis=1)
    row = t.searchsorted(edges, "right") - 1
    age = edges - t[row]
    seen = valid.take(row, axis=1) & ((row >= 0) & (age < 1))
    reached = area.take(row, axis=1) + held.take(row, axis=1) * age
    return (reached[..., 1:] - reached[..., :-1]) * _RATE, (seen[..., 1:] & seen[..., :-1]).astype(float)
