"""A minute of signals as it is stored."""

import logging
import zlib
from functools import lru_cache

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack, unpack

from ..features import Signals

_LOG = logging.getLogger(__name__)


def compress(signals: Signals) -> bytes:
    """A signal's high bytes change slowly, so putting them side by side saves a quarter."""
    arrays = [np.ascontiguousarray(one, kind) for one, kind in ((signals.t, "<f8"), (signals.values, "<f2"))]
    t, values = (array.view(np.uint8).reshape(len(signals), -1).T for array in arrays)
    return zlib.compress(pack((t, signals.names, values)), 1)


def expand(stored: bytes) -> list[Signals]:
    """Nothing if it is damaged: that is a gap in the history, not the end of all learning."""
    if not stored:
        return []
    try:
        t, names, values = unpack(zlib.decompress(stored), tuple[np.ndarray, list[str], np.ndarray])
    except (zlib.error, InputError) as error:
        _warn_once(str(error))
        return []
    return [Signals(t.T.copy().view("<f8").ravel(), names, values.T.copy().view("<f2"))]


@lru_cache(16)
def _warn_once(cause: str) -> None:
    _LOG.warning("Leaving out damaged minutes of history: %s", cause)
