"""What the simulated person does. Places are in metres: x to the side of the sensors, y in front."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import numpy as np

ZONES = {"Sink": (-1.2, 2.7), "Stove": (1.2, 2.5), "Table": (0.2, 1.5)}
DOOR = (-1.7, 1.0)
WALK_SECONDS = 2.0
ACTIVITY_SECONDS = (30, 50)


class Activity(NamedTuple):
    name: str
    zone: str
    height: float
    strokes_per_second: float
    stroke: tuple[float, float, float]
    wrist_tilt: float


ACTIVITIES = (
    Activity("Washing dishes", "Sink", 1.65, 1.7, (0.10, 0.04, 0.01), 0.7),
    Activity("Cooking", "Stove", 1.72, 0.9, (0.07, 0.09, 0.00), 0.3),
    Activity("Chopping", "Table", 1.68, 2.2, (0.00, 0.03, 0.06), 1.3),
    Activity("Eating", "Table", 1.25, 0.25, (0.02, 0.10, 0.18), -0.5),
)
WALKING = Activity("Walking", "", 1.75, 1.0, (0.02, 0.18, 0.03), -1.4)
AWAY = Activity("nothing", "", 0.0, 0.0, (0.0, 0.0, 0.0), 0.0)


class Scene(NamedTuple):
    start: float
    end: float
    activity: Activity
    origin: tuple[float, float] = DOOR
    target: tuple[float, float] = DOOR


@dataclass(frozen=True)
class Body:
    """The person at a series of times. Hand motion is relative to the body."""

    activity: np.ndarray
    present: np.ndarray
    place: np.ndarray
    velocity: np.ndarray
    height: np.ndarray
    wrist_tilt: np.ndarray
    hand: np.ndarray
    hand_velocity: np.ndarray
    hand_acceleration: np.ndarray


class Script:
    """An endless story: away for the next of `absences` seconds, then each activity in a random order."""

    def __init__(self, seed: int, absences: Sequence[float]) -> None:
        self._random = np.random.default_rng(seed)
        self._absences = cycle(absences)
        self._scenes = [Scene(0.0, next(self._absences), AWAY)]

    def scenes(self, start: float, end: float) -> list[Scene]:
        while self._scenes[-1].end <= end:
            self._add_visit()
        return [scene for scene in self._scenes if scene.end > start and scene.start <= end]

    def body(self, t: np.ndarray) -> Body:
        scenes = self.scenes(t[0], t[-1])
        starts, ends, activities, origins, targets = zip(*scenes, strict=True)
        index = np.searchsorted(starts, t, side="right") - 1
        start, end, origin, target = (np.array(column)[index] for column in (starts, ends, origins, targets))
        name, _, height, pace, stroke, tilt = (np.array(column)[index] for column in zip(*activities, strict=True))
        velocity = (target - origin) / (end - start)[:, None]
        sway = 0.03 * np.sin(t[:, None] * [0.9, 0.7])
        turn = 2 * np.pi * pace[:, None]
        phase = turn * t[:, None] + np.sin(0.4 * t[:, None]) + [0, np.pi / 2, 0]
        return Body(
            activity=name,
            present=name != AWAY.name,
            place=origin + velocity * (t - start)[:, None] + sway,
            velocity=velocity,
            height=height,
            wrist_tilt=tilt,
            hand=stroke * np.sin(phase),
            hand_velocity=stroke * turn * np.cos(phase),
            hand_acceleration=-stroke * turn**2 * np.sin(phase),
        )

    def _add_visit(self) -> None:
        for index in self._random.permutation(len(ACTIVITIES)):
            activity = ACTIVITIES[index]
            x, y = self._random.normal(ZONES[activity.zone], 0.04)
            self._add(WALK_SECONDS, WALKING, (x, y))
            self._add(float(self._random.integers(*ACTIVITY_SECONDS)), activity, (x, y))
        self._add(WALK_SECONDS, WALKING, DOOR)
        self._add(next(self._absences), AWAY, DOOR)

    def _add(self, seconds: float, activity: Activity, target: tuple[float, float]) -> None:
        last = self._scenes[-1]
        self._scenes.append(Scene(last.end, last.end + seconds, activity, last.target, target))
