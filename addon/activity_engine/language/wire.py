"""One request through the `openai` client, which takes seconds to import and so is loaded only when needed."""

import asyncio
import os
from typing import Any

# The client would take keys, headers and a log level from these. Only the home's settings may decide them.
for _name in [name for name in os.environ if name.startswith("OPENAI_")]:
    del os.environ[_name]

import httpx2  # noqa: E402
import openai.resources.chat  # noqa: E402
from yarl import URL  # noqa: E402

from .endpoint import Endpoint  # noqa: E402
from .errors import BusyError, DeclinedError, LostReplyError, ModelError  # noqa: E402

_LARGEST_REPLY = 1024**2
_CONNECT_SECONDS = 15
_TLS = httpx2.create_ssl_context(trust_env=False)  # Slow to make, and this module is loaded off the event loop.
_BUSY = (429, 500, 503, 529)


async def send(endpoint: Endpoint, key: str, body: dict[str, Any]) -> bytes:
    url = URL(endpoint.url)
    try:
        async with (
            _client(url, key, endpoint.timeout) as client,
            asyncio.timeout(endpoint.timeout),
            client.chat.completions.with_streaming_response.create(model=endpoint.model, **body) as response,
        ):
            reply = bytearray()
            async for chunk in response.iter_bytes():
                reply += chunk
                if len(reply) > _LARGEST_REPLY:
                    raise LostReplyError("the reply is larger than the limit of 1 MB")
            return bytes(reply)
    except openai.APIStatusError as error:
        raise _refusal(error) from None
    except (httpx2.InvalidURL, UnicodeError):
        raise ModelError(f"{url.host!r} is not a host name or an IP address") from None
    except TimeoutError:
        raise LostReplyError(f"{url.host} did not answer within {endpoint.timeout:g} s") from None
    except (openai.APIError, httpx2.HTTPError) as error:
        cause = error.__cause__ or error
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise BusyError(f"cannot connect to {url.host}:{url.port}: {str(cause) or 'timeout'}") from None
        raise LostReplyError(f"the connection to {url.host} broke: {cause}") from None


def _client(url: URL, key: str, timeout: float) -> openai.AsyncOpenAI:
    # Neither a redirect nor a proxy variable may take the pictures to another host.
    http = httpx2.AsyncClient(
        verify=_TLS, follow_redirects=False, trust_env=False, event_hooks={"request": [_drop_telemetry]}
    )
    return openai.AsyncOpenAI(
        base_url=str(url.with_query(None)),
        default_query=dict(url.query),
        api_key=key or "none",  # Local servers need none, but the client does.
        max_retries=0,
        timeout=httpx2.Timeout(None, connect=min(_CONNECT_SECONDS, timeout / 2)),
        http_client=http,
    )


def _refusal(error: openai.APIStatusError) -> ModelError:
    said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    message = f"the endpoint answered {error.status_code}: {said or error.response.reason_phrase}"
    if error.status_code in _BUSY:
        wait = error.response.headers.get("Retry-After", "")[:9]
        return BusyError(message, int(wait) if wait.isdecimal() else 0)
    # Behind a gateway that gave up, the model may have gone on working.
    return LostReplyError(message) if error.status_code > 501 else DeclinedError(message)


async def _drop_telemetry(request: httpx2.Request) -> None:
    for name in list(request.headers):
        if name.startswith("x-stainless") and name != "x-stainless-raw-response":  # The client reads this one back.
            del request.headers[name]
