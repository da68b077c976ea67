"""The engine's routes for care, as docs/alerts.md describes them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..client import EngineClient, list_parser, parser
from .models import Coverage, Summary, Words

type Watched = dict[str, Any]
"""One of `care.sensors`. Like all settings it stays a dictionary, so that a newer engine's fields survive."""

_COVERAGE, _HABITS, _SUMMARY = list_parser(Coverage), list_parser(Words), parser(Summary)


class CareClient:
    def __init__(self, client: EngineClient) -> None:
        self._client = client

    async def acknowledge(self, alert_id: str) -> None:
        await self._client.post("care/acknowledge", {"id": alert_id})

    async def snooze(self, alert_id: str, minutes: float) -> None:
        await self._client.post("care/snooze", {"id": alert_id, "minutes": minutes})

    async def set_away(self, away: bool) -> None:
        await self._client.post("care/away", {"away": away})

    async def pause_for_visitor(self, minutes: float) -> None:
        await self._client.post("care/visitor", {"minutes": minutes})

    async def propose_roles(self, sensors: Sequence[Watched]) -> list[Watched]:
        return await self._client.request("POST", "care/roles", list, sensors)

    async def coverage(self, care: Mapping[str, object]) -> list[Coverage]:
        return await self._client.request("POST", "care/coverage", _COVERAGE, care)

    async def habits(self) -> list[Words]:
        return await self._client.request("GET", "care/habits", _HABITS)

    async def summary(self) -> Summary:
        return await self._client.request("GET", "care/summary", _SUMMARY)
