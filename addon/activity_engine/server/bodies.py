"""The bodies of requests and replies."""

import io
from datetime import datetime
from typing import Annotated, TypeVar

import msgspec
from aiohttp import hdrs, web

from sensor_bridge.errors import InputError

T = TypeVar("T")
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
MB = 1024**2


async def read_body(request: web.Request, largest: int) -> bytes:
    """One that says that it is too large is refused unread. So is a compressed one, whose size is anyone's guess."""
    if hdrs.CONTENT_ENCODING in request.headers:
        raise web.HTTPUnsupportedMediaType(text="the request is compressed; send it as it is")
    body = io.BytesIO()
    while (size := request.content_length or body.tell()) <= largest:
        if not body.write(await request.content.readany()):
            return body.getvalue()
    text = f"the request holds at least {size:,} bytes; the limit is {largest // MB} MB"
    raise web.HTTPRequestEntityTooLarge(largest, size, text=text)


async def read_json(request: web.Request, kind: type[T], largest: int = 16 * MB) -> T:
    try:
        return msgspec.json.decode(await read_body(request, largest), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(str(error)) from error


def json_reply(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")
