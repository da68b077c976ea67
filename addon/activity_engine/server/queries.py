"""The parameters in a request's address."""

from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError
from sensor_bridge.frames import LATEST_TIME

from ..outline import Outline

T = TypeVar("T")
Seconds = Annotated[float, msgspec.Meta(ge=0, le=LATEST_TIME)]

_LONGEST_DAYS = 2


class Period(msgspec.Struct):
    start: Seconds
    end: Seconds

    def __post_init__(self) -> None:
        if not 0 < self.end - self.start <= _LONGEST_DAYS * 86_400:
            raise ValueError(f"the end must be after the start, by no more than {_LONGEST_DAYS} days")


class _Preview(msgspec.Struct):
    granularity: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


def read_preview(request: web.Request, outline: Outline) -> float:
    """The λ that is asked for, or else the home's."""
    asked = read_query(request, _Preview).granularity
    return outline.settings.granularity if asked is None else asked


def read_query(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query), kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
