"""The JSON in requests and replies."""

from datetime import datetime
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

T = TypeVar("T")
Moment = Annotated[datetime, msgspec.Meta(tz=True)]


async def read_json(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.read(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(str(error)) from error


def json_reply(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")
