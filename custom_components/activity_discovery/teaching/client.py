"""The engine's routes for cameras, clips and the model, as docs/camera.md describes them."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from ..client import QUESTIONS_TIMEOUT, EngineClient, parser
from .models import Teaching

_TEACHING = parser(Teaching)
_DOWNLOAD_TIMEOUT = 180  # The face detector is fetched when teaching first starts.
_MOST_TRIES = 5  # The engine adapts its request to the endpoint's complaints.


class TeachingClient:
    def __init__(self, client: EngineClient) -> None:
        self._client = client

    async def teaching(self) -> Teaching:
        return await self._client.request("GET", "camera", _TEACHING)

    async def change(self, **changes: object) -> Teaching:
        return await self._client.request("PATCH", "camera", _TEACHING, changes, _DOWNLOAD_TIMEOUT)

    async def send_still(self, room: str, picture: bytes) -> None:
        await self._client.post(f"stills?{urlencode({'room': room})}", picture)

    async def clips(self) -> dict[str, Any]:
        return await self._client.request("GET", "clips", dict)

    async def find_clips(self) -> None:
        await self._client.request("POST", "clips/find", bool, seconds=QUESTIONS_TIMEOUT)

    async def approve(self, ids: Sequence[str], recipient: str) -> None:
        await self._client.post("clips/approve", {"ids": ids, "recipient": recipient})

    async def discard(self, ids: Sequence[str]) -> None:
        await self._client.post("clips/discard", {"ids": ids})

    async def endpoint(self) -> dict[str, Any]:
        """Empty if there is none."""
        return await self._client.request("GET", "settings", lambda settings: dict(settings["endpoint"] or {}))

    async def choose_endpoint(self, endpoint: Mapping[str, Any], key: str | None = None) -> None:
        """A new one is tried out first."""
        seconds = int(_MOST_TRIES * endpoint["timeout"]) + 60
        await self._client.request("PUT", "endpoint", bool, {"endpoint": endpoint, "key": key}, seconds)

    async def remove_endpoint(self) -> None:
        await self._client.request("DELETE", "endpoint", bool)
