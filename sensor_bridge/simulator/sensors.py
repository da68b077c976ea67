"""How each simulated sensor sees the person. All but the watch stand together, a metre above the floor."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sensor_bridge.frames import Frames, Modality
from sensor_bridge.simulator.script import Body

MOUNT_HEIGHT = 1.0
BODY_RADIUS = 0.22
SIDE_WALL, FAR_WALL, NEAR_WALL = 2.0, 3.4, 0.3
HALF_VIEW = 0.8
GRAVITY = 9.81

_BEAMS = np.radians(np.arange(360, dtype=np.float32))
_PIXELS = np.linspace(-HALF_VIEW, HALF_VIEW, 10)
# COCO joints as (metres to the side, share of the body's height): the nose, then left and right pairs.
_PAIRS = [
    (0.03, 0.95),
    (0.07, 0.94),
    (0.19, 0.82),
    (0.24, 0.66),
    (0.18, 0.58),
    (0.12, 0.5),
    (0.1, 0.28),
    (0.1, 0.04),
]
_SKELETON = np.array([(0, 0.93)] + [(side * x, up) for x, up in _PAIRS for side in (1, -1)])
_ARM_SHARE = np.array([0] * 7 + [0.2, 0.5, 0.4, 1] + [0] * 6)


def radar(t: np.ndarray, body: Body, random: Generator) -> Frames:
    """Points on the torso, then as many on the moving hand."""
    shape = (len(t), 12)
    on_hand = np.arange(shape[1]) >= shape[1] // 2
    up = body.height[:, None] * np.where(on_hand, 0.6, random.uniform(0.3, 1, shape)) - MOUNT_HEIGHT
    places = np.dstack([body.place[:, None] + random.normal(0, 0.08, (*shape, 2)), up])
    places += on_hand[:, None] * body.hand[:, None]
    torso_speed, hand_speed = _radial_speeds(body)
    speeds = np.where(on_hand, hand_speed[:, None], torso_speed[:, None]) + random.normal(0, 0.04, shape)
    points = np.dstack([places, speeds, random.normal(np.where(on_hand, 14, 22), 2, shape)])
    seen = body.present[:, None] & (random.random(shape) < 0.75)
    return Frames(Modality.RADAR, t, points[seen].astype(np.float32), n=seen.sum(axis=1))


def doppler(t: np.ndarray, body: Body, random: Generator) -> Frames:
    ranges, speeds = np.linspace(0, 4, 32), np.linspace(-2, 2, 16, endpoint=False)
    at_range = body.present[:, None] * _bump(ranges - _distance(body)[:, None], 0.2)
    torso, hand = (_bump(speeds - speed[:, None], 0.2) for speed in _radial_speeds(body))
    decibels = 40 + 12 * (speeds == 0) + at_range[:, :, None] * (22 * torso + 14 * hand)[:, None]
    return Frames(Modality.DOPPLER, t, _noisy(decibels, 1.0, random))


def lidar(t: np.ndarray, body: Body, random: Generator) -> Frames:
    side, forward = np.sin(_BEAMS), np.cos(_BEAMS)
    walls = 1 / np.max([abs(side) / SIDE_WALL, forward / FAR_WALL, -forward / NEAR_WALL], axis=0)
    along = body.place[:, :1] * side + body.place[:, 1:] * forward
    chord_squared = BODY_RADIUS**2 - (_distance(body)[:, None] ** 2 - along**2)
    hit = body.present[:, None] & (along > 0) & (chord_squared > 0)
    ranges = np.where(hit, along - np.sqrt(abs(chord_squared)), walls)
    ranges[random.random(ranges.shape) < 0.05] = np.nan
    return Frames(Modality.LIDAR, t, _noisy(ranges, 0.01, random), angles=_BEAMS)


def thermal(t: np.ndarray, body: Body, random: Generator) -> Frames:
    celsius = 21 + 9 * _silhouette(body)
    celsius[:, 5, 8] += 35 * (body.activity == "Cooking")
    celsius[:, 5, 1] += 10 * (body.activity == "Washing dishes")
    return Frames(Modality.THERMAL, t, _noisy(celsius, 0.15, random))


def depth(t: np.ndarray, body: Body, random: Generator) -> Frames:
    metres = FAR_WALL - (FAR_WALL - body.place[:, 1, None, None]) * _silhouette(body)
    return Frames(Modality.DEPTH, t, _noisy(metres, 0.015, random))


def pose(t: np.ndarray, body: Body, random: Generator) -> Frames:
    side = body.place[:, :1] + _SKELETON[:, 0] + _ARM_SHARE * body.hand[:, :1]
    up = body.height[:, None] * _SKELETON[:, 1] + _ARM_SHARE * body.hand[:, 2:] - MOUNT_HEIGHT
    in_view = 0.5 + np.dstack([side, -up]) / (2 * HALF_VIEW * body.place[:, 1, None, None])
    joints = np.dstack([in_view, random.uniform(0.7, 0.95, side.shape)])
    joints[~body.present] = np.nan, np.nan, 0
    return Frames(Modality.POSE, t, _noisy(joints, 0.003, random).clip(0, 1))


def imu(t: np.ndarray, body: Body, random: Generator) -> Frames:
    upward = np.column_stack([np.zeros(len(t)), np.sin(body.wrist_tilt), np.cos(body.wrist_tilt)])
    motion = np.hstack([GRAVITY * upward + body.hand_acceleration, 3 * body.hand_velocity[:, ::-1]])
    return Frames(Modality.IMU, t, _noisy(motion, 0.03, random))


# Each sensor with its frames per second.
SENSORS: dict[Callable[[np.ndarray, Body, Generator], Frames], int] = {
    radar: 5,
    doppler: 5,
    lidar: 7,
    thermal: 8,
    depth: 7,
    pose: 7,
    imu: 50,
}


def _distance(body: Body) -> np.ndarray:
    return np.asarray(np.linalg.norm(body.place, axis=1))


def _radial_speeds(body: Body) -> tuple[np.ndarray, np.ndarray]:
    outward = body.place / _distance(body)[:, None]
    torso = (body.velocity * outward).sum(axis=1)
    return torso, torso + (body.hand_velocity[:, :2] * outward).sum(axis=1) + 0.4 * body.hand_velocity[:, 2]


def _silhouette(body: Body) -> np.ndarray:
    """The share of each pixel that the person fills."""
    forward = body.place[:, 1:]
    columns = _bump(_PIXELS * forward - body.place[:, :1] - 0.3 * body.hand[:, :1], BODY_RADIUS)
    heights = MOUNT_HEIGHT - _PIXELS * forward
    rows = np.clip(np.minimum(body.height[:, None] - heights, heights) / 0.3 + 0.5, 0, 1)
    return np.asarray(body.present[:, None, None] * rows[:, :, None] * columns[:, None])


def _bump(distance: np.ndarray, width: float) -> np.ndarray:
    return np.asarray(np.exp(-0.5 * (distance / width) ** 2))


def _noisy(values: np.ndarray, spread: float, random: Generator) -> np.ndarray:
    return np.asarray(values + spread * random.standard_normal(values.shape, np.float32), np.float16)
