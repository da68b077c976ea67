"""How a movement repeats: its power by frequency band over the last few seconds."""

import numpy as np

_RATE, _SAMPLES = 20, 64
RHYTHM_SPAN = _SAMPLES / _RATE

_OFFSETS = np.arange(-_SAMPLES, 1) / _RATE
_TAPER = np.hanning(_SAMPLES + 2)[1:-1, None] / _SAMPLES
_HERTZ = np.fft.rfftfreq(_SAMPLES, 1 / _RATE)[1:]
_BANDS = {"under_1hz": 0.0, "1hz": 0.8, "2hz": 1.5, "3hz": 2.4, "4hz": 3.5, "over_5hz": 5.5}
_BAND_STARTS = np.searchsorted(_HERTZ, list(_BANDS.values()))


def rhythm(t: np.ndarray, path: np.ndarray, ticks: np.ndarray) -> dict[str, np.ndarray]:
    """Power is summed over the path's axes, so it does not depend on how the sensor is turned."""
    samples, known = _resample(t, path, ticks[:, None] + _OFFSETS)
    level = (samples * known).sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
    power = (np.abs(np.fft.rfft((samples - level) * known * _TAPER, axis=1)[:, 1:]) ** 2).sum(axis=2) + 1e-7
    share = power / power.sum(axis=1, keepdims=True)
    bands = np.log(np.add.reduceat(power, _BAND_STARTS, axis=1))
    return {
        **dict(zip(_BANDS, bands.T, strict=True)),
        "tempo": share @ np.log(_HERTZ),
        "irregularity": -(share * np.log(share)).sum(axis=1),
    }


def _resample(t: np.ndarray, path: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean between edges, each frame holding until the next: any rate works, and nothing looks ahead."""
    valid = np.isfinite(path).all(axis=1)
    held = np.where(valid[:, None], path, 0)
    area = np.cumsum(held * np.diff(t, append=t[-1])[:, None], axis=0)
    area = np.vstack([np.zeros_like(area[:1]), area[:-1]])
    row = np.searchsorted(t, edges, "right") - 1
    age = edges - t[row]
    seen = (row >= 0) & valid[row] & (age < 1)
    samples = np.diff(area[row] + held[row] * age[..., None], axis=1) * _RATE
    return samples, (seen[:, 1:] & seen[:, :-1])[..., None]
