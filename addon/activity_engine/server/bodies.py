"""The JSON in requests and replies."""

from datetime import datetime
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

T = TypeVar("T")
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
LARGEST_JSON = 16 * 1024**2


async def read_body(request: web.Request, largest: int) -> bytes:
    """One that says that it is too large is refused unread."""
    if (size := request.content_length or 0) > largest:
        text = f"the request holds {size:,} bytes; the limit is {largest // 1024**2} MB"
        raise web.HTTPRequestEntityTooLarge(largest, size, text=text)
    return await request.clone(client_max_size=largest).read()


async def read_json(request: web.Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(await read_body(request, LARGEST_JSON), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(str(error)) from error


def json_reply(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")
