"""The parameters in the panel's addresses."""

from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError
from sensor_bridge.frames import LATEST_TIME

T = TypeVar("T")
Seconds = Annotated[float, msgspec.Meta(ge=0, le=LATEST_TIME)]

_LONGEST_DAYS = 2


class Period(msgspec.Struct):
    start: Seconds
    end: Seconds

    def __post_init__(self) -> None:
        if not 0 < self.end - self.start <= _LONGEST_DAYS * 86_400:
            raise ValueError(f"the end must be after the start, by no more than {_LONGEST_DAYS} days")


def read_query(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query), kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
