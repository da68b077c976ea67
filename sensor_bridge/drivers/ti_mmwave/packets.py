"""The packets on a TI radar's data port."""

import struct

import numpy as np

from sensor_bridge.drivers.ti_mmwave.config import Config
from sensor_bridge.frames import LARGEST_FRAME, Frames, Modality
from sensor_bridge.parsing import Parser, by_modality

USUAL_FRAME_SECONDS = 0.1
LONGEST_GAP_FRAMES = 1000
LARGEST_PACKET_BYTES = 262_144

MAGIC = bytes([2, 1, 4, 3, 6, 5, 8, 7])
POINTS, DOPPLER_MAP, POINT_STRENGTHS = 1, 5, 7

_PADDING = 32
# SDK major version, packet length, frame number, point count and part count.
_HEADER = struct.Struct("<11xBI4xI4xII4x")
_PART_HEADER = struct.Struct("<II")
_SDK2_POINT = np.dtype([("range", "<u2"), ("doppler", "<i2"), ("peak", "<u2"), ("place", "<i2", 3)])


class _UnreadableError(ValueError):
    """A packet that is damaged, or from other firmware."""


class TiMmwaveParser(Parser):
    def __init__(self, config: Config | None) -> None:
        super().__init__()
        self._config = config
        self._last_number: int | None = None
        self._seconds = 0.0

    def feed(self, data: bytes) -> list[Frames]:
        self.buffer += data
        batches = []
        while packet := self._next_packet():
            try:
                batches += self._decode(packet)
            except _UnreadableError as error:
                self.problems.add(str(error))
        return by_modality(batches)

    def finish(self) -> list[Frames]:
        whole = len(self.buffer) >= _HEADER.size and len(self.buffer) >= _HEADER.unpack_from(self.buffer)[1]
        return self.feed(b"\xff") if whole else []

    def _next_packet(self) -> bytes | None:
        """There is no checksum, so a packet counts only if the next does not begin inside it."""
        while (start := self.buffer.find(MAGIC)) >= 0:
            self.buffer = buffer = self.buffer[start:]
            if len(buffer) < _HEADER.size:
                return None
            length = _HEADER.unpack_from(buffer)[1]
            if not _HEADER.size <= length <= LARGEST_PACKET_BYTES:
                self.problems.add("packets declare impossible lengths")
            elif buffer.find(MAGIC, 1, length + len(MAGIC) - 1) >= 0:
                self.problems.add("packets are shorter than they declare, so bytes were lost")
            elif len(buffer) < length or _may_be_starting_a_packet(buffer, length):
                return None
            else:
                self.buffer = buffer[length:]
                return buffer[:length]
            self.buffer = buffer[1:]
        self.buffer = self.buffer[1 - len(MAGIC) :]
        return None

    def _decode(self, packet: bytes) -> list[Frames]:
        sdk, _, number, point_count, part_count = _HEADER.unpack_from(packet)
        if sdk not in (2, 3):
            raise _UnreadableError("packets are not from SDK 2 or 3")
        parts = _split(packet, part_count)
        points = np.empty((0, 5), np.float32)
        if POINTS in parts:
            points = _sdk3_points(parts, point_count) if sdk == 3 else self._sdk2_points(parts, point_count)
        t = np.array([self._advance_to(number)])
        batches = [Frames(Modality.RADAR, t, points, n=np.array([len(points)]))]
        if DOPPLER_MAP in parts and (heat := self._doppler_map(parts[DOPPLER_MAP])) is not None:
            batches.append(Frames(Modality.DOPPLER, t, heat[None]))
        return batches

    def _sdk2_points(self, parts: dict[int, bytes], count: int) -> np.ndarray:
        if self._config is None:
            raise _UnreadableError("speeds from SDK 2 need the radar's .cfg file, given with --config")
        part = _sized(parts[POINTS], 4 + count * _SDK2_POINT.itemsize)
        if (fraction_bits := int.from_bytes(part[2:4], "little")) > 15:
            raise _UnreadableError("points have impossible values")
        raw = np.frombuffer(part[4:], _SDK2_POINT)
        decibels = 10 * np.log10(np.maximum(raw["peak"], 1))
        columns = [raw["place"] / 2.0**fraction_bits, raw["doppler"] * self._config.speed_step, decibels]
        return np.column_stack(columns).astype(np.float32)

    def _doppler_map(self, part: bytes) -> np.ndarray | None:
        config = self._config
        if config is None or not len(part) == 2 * config.range_bins * config.speed_bins <= 2 * LARGEST_FRAME:
            self.problems.add("the range-Doppler map needs the .cfg file that it was made with")
            return None
        heat = np.frombuffer(part, "<u2").reshape(config.range_bins, config.speed_bins)
        half = config.speed_bins // 2  # Approaching speeds come last, and belong first.
        return np.asarray(np.concatenate([heat[:, half:], heat[:, :half]], axis=1) / np.float32(256), np.float16)

    def _advance_to(self, number: int) -> float:
        """Frame numbers show gaps, but start again when the board does."""
        if self._last_number is not None:
            step = number - self._last_number
            period = self._config.frame_seconds if self._config else USUAL_FRAME_SECONDS
            self._seconds += period * (step if 0 < step <= LONGEST_GAP_FRAMES else 1)
        self._last_number = number
        return self._seconds


def _may_be_starting_a_packet(buffer: bytes, length: int) -> bool:
    return any(MAGIC.startswith(buffer[start : start + len(MAGIC)]) for start in range(length - len(MAGIC) + 1, length))


def _split(packet: bytes, count: int) -> dict[int, bytes]:
    parts, position = {}, _HEADER.size
    while count and position + _PART_HEADER.size <= len(packet):
        kind, size = _PART_HEADER.unpack_from(packet, position)
        position += _PART_HEADER.size + size
        parts[kind] = packet[position - size : position]
        count -= 1
    if count or not 0 <= len(packet) - position <= _PADDING:
        raise _UnreadableError("the parts of packets do not add up to their length")
    return parts


def _sized(part: bytes, size: int) -> bytes:
    if len(part) != size:
        raise _UnreadableError("points do not match their count, as with firmware other than the out-of-box demo")
    return part


def _sdk3_points(parts: dict[int, bytes], count: int) -> np.ndarray:
    measured = np.frombuffer(_sized(parts[POINTS], 16 * count), "<f4").reshape(count, 4)
    if not (abs(measured) < 1000).all():
        raise _UnreadableError("points have impossible values")
    points = np.full((count, 5), np.nan, np.float32)
    points[:, :4] = measured
    if POINT_STRENGTHS in parts:
        points[:, 4] = np.frombuffer(_sized(parts[POINT_STRENGTHS], 4 * count), "<i2")[::2] / 10
    return points
