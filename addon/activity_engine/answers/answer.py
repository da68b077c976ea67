"""An answer as a person gives it, and as the engine keeps it."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import LATEST_TIME
from sensor_bridge.tables import read_table

from ..features import Spans
from ..recording import clean_name, format_time, parse_time

NOTHING = "nothing"
LONGEST_ANSWER_DAYS = 31
MOST_ANSWERS = 50_000


class Answer(msgspec.Struct, frozen=True):
    """Names as typed. The activity `nothing` means that nothing was going on; an empty one, "can't tell"."""

    start: float
    end: float
    room: str
    zone: str
    activity: str


class Label(msgspec.Struct, frozen=True):
    """An answer within one room, with ids in place of names."""

    start: float
    end: float
    zone: str | None
    activity: str | None
    by_model: bool = False


def check_answer(start: float, end: float, room: str, zone: str, activity: str) -> Answer:
    if not 0 <= min(start, end) <= max(start, end) < LATEST_TIME:
        raise InputError("the times are not between 1970 and 2100")
    if end <= start:
        raise InputError(f"the end, {format_time(end)}, is not after the start, {format_time(start)}")
    if end - start > LONGEST_ANSWER_DAYS * 86_400:
        raise InputError(f"the answer spans more than the limit of {LONGEST_ANSWER_DAYS} days")
    return Answer(round(start, 3), round(end, 3), clean_name(room), clean_name(zone), clean_name(activity))


def read_answers(path: Path) -> list[Answer]:
    def parse(start: str, end: str, room: str, activity: str, zone: str) -> Answer:
        return check_answer(parse_time(start), parse_time(end), room, zone, activity)

    answers = list(islice(read_table(path, ["start", "end", "room", "activity"], parse, ["zone"]), MOST_ANSWERS + 1))
    if len(answers) > MOST_ANSWERS:
        raise InputError(f"{path}: is over the limit of {MOST_ANSWERS:,} answers; split it into several files")
    return answers


def spans_of(labels: Sequence[Label]) -> Spans:
    return Spans.merged(np.array([label.start for label in labels]), np.array([label.end for label in labels]))


def standing(labels: Sequence[Label]) -> list[Label]:
    """Without those of a model that overlap what a person said. A person's "can't tell" overrules nothing."""
    said = spans_of([label for label in labels if label.activity and not label.by_model])

    def is_overruled(label: Label) -> bool:
        return label.by_model and bool(np.any((said.start < label.end) & (label.start < said.end)))

    return [label for label in labels if not is_overruled(label)]
