"""Audio files, heard as a microphone would have heard them."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.sound.ear import FRAME_SECONDS, Ear
from sensor_bridge.sound.yamnet import RATE, Yamnet

if TYPE_CHECKING:
    from av import AudioFrame

_FORMATS = "wav,w64,flac,ogg,mp3"  # FFmpeg also knows playlists, which would have it open other files and addresses.
_LOUDEST = 2.0**31
_MOST_DAMAGE = 0.2  # Of the packets. Tags and a cut-off end spoil one or two.


def score_file(path: Path, model: Yamnet) -> Frames:
    """Timed from the file's start."""
    import av

    ear = Ear(model, RATE)
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise InputError(f"{path}: the file is empty")
            parts = [ear.hear(_mono(block)) for block in _blocks(file)]
    except av.FFmpegError as error:
        raise InputError(f"{path}: not readable as WAV, FLAC, Ogg or MP3") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not parts:
        raise InputError(f"{path}: holds no audio")
    scores = np.concatenate([*parts, ear.hear(np.empty(0), last=True)])
    return Frames(Modality.SOUND, np.arange(1, len(scores) + 1) * FRAME_SECONDS, scores)


def _blocks(file: BinaryIO) -> Iterator[np.ndarray]:
    """Samples by channels, at YAMNet's rate. Files that were joined may change their form on the way."""
    import av

    for _, frames in groupby(_decode(file), lambda frame: (frame.rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", rate=RATE, frame_size=4 * RATE)
        for block in chain.from_iterable(map(resampler.resample, chain(frames, [None]))):
            yield block.to_ndarray().reshape(block.samples, -1)


def _decode(file: BinaryIO) -> Iterator["AudioFrame"]:
    import av

    with av.open(file, "r", options={"format_whitelist": _FORMATS}) as container:
        for stream in container.streams.audio[:1]:
            count, errors = 0, []
            for packet in container.demux(stream):
                count += 1
                try:
                    yield from stream.decode(packet)
                except av.InvalidDataError as error:
                    errors.append(error)
            if len(errors) > _MOST_DAMAGE * count:
                raise errors[0]


def _mono(block: np.ndarray) -> np.ndarray:
    """A channel that is wired the other way round is turned, or it would cancel the rest."""
    block = np.nan_to_num(block).clip(-_LOUDEST, _LOUDEST).astype(np.float64)
    likeness = block.T @ block
    return np.asarray(block @ np.where(likeness[likeness.diagonal().argmax()] < 0, -1, 1) / block.shape[1])
