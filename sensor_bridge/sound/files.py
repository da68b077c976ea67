"""Audio files, heard as a microphone would have heard them."""

from pathlib import Path

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.sound.ear import FRAME_SECONDS, Ear
from sensor_bridge.sound.hush import without_standard_error
from sensor_bridge.sound.yamnet import Yamnet

_BLOCK_SECONDS, _LARGEST_BLOCK = 10, 1_000_000


def score_file(path: Path, model: Yamnet) -> Frames:
    """Timed from the file's start."""
    import soundfile

    try:
        with without_standard_error(), path.open("rb") as raw, soundfile.SoundFile(raw.fileno(), closefd=False) as file:
            ear, parts = Ear(model, file.samplerate), []
            size = min(_BLOCK_SECONDS * file.samplerate, _LARGEST_BLOCK // file.channels)
            while len(block := file.read(size, "float32", always_2d=True)):
                parts.append(ear.hear(_mono(block)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        cause = f"not readable as WAV, FLAC, Ogg or MP3 ({error.error_string.rstrip('.')})"
        raise InputError(f"{path}: {cause if path.stat().st_size else 'the file is empty'}") from error
    if not parts:
        raise InputError(f"{path}: holds no audio")
    scores = np.concatenate([*parts, ear.hear(np.empty(0), last=True)])
    return Frames(Modality.SOUND, np.arange(1, len(scores) + 1) * FRAME_SECONDS, scores)


def _mono(block: np.ndarray) -> np.ndarray:
    """A channel that is wired the other way round is turned, or it would cancel the rest."""
    block = np.nan_to_num(block, posinf=0, neginf=0).astype(np.float64)
    likeness = block.T @ block
    return np.asarray(block @ np.where(likeness[likeness.diagonal().argmax()] < 0, -1, 1) / block.shape[1])
