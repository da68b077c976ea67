"""A fresh Home Assistant with the integration installed, driven through its REST API."""

import json
import re
import secrets
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiohttp

from .processes import LOOPBACK, RigError, free_port, running, until

INTEGRATIONS = Path(__file__).parents[2] / "custom_components"
DOMAIN = "activity_discovery"
USERNAME = "demo"

# What is said of every custom integration, and of any code on a busy machine.
_BLAMELESS = re.compile(r"has not been tested|took [\d.]+ seconds|is taking (over|longer)|Waiting for integrations")


class HomeAssistant:
    def __init__(self, folder: Path, configuration: Mapping[str, object]) -> None:
        self._folder = folder
        self._port = free_port()
        self.url = f"http://{LOOPBACK}:{self._port}"
        self.password = secrets.token_urlsafe(9)
        self._token = ""
        self.log = folder.with_suffix(".log")
        shutil.copytree(INTEGRATIONS, folder / INTEGRATIONS.name)
        (folder / "configuration.yaml").write_text(json.dumps(configuration))
        # It listens on loopback, announces itself nowhere, and skips the onboarding that goes online.
        self._store("http", 1, {"server_host": [LOOPBACK], "server_port": self._port})
        self._store("core.network", 1, {"configured_adapters": ["lo", "lo0"]})
        self._store("onboarding", 4, {"done": ["core_config", "analytics", "integration"]})

    @asynccontextmanager
    async def started(self) -> AsyncIterator[Self]:
        command = ("hass", "--config", self._folder, "--skip-pip", "--log-no-color")
        async with (
            running(*command, log=self.log, port=self._port),
            aiohttp.ClientSession(self.url) as self._session,
        ):
            self._token = self._token or await self._sign_up()
            self._session.headers["Authorization"] = f"Bearer {self._token}"
            await until(self._has_started, "Home Assistant to start")
            yield self

    async def request(self, method: str, path: str, body: object = None) -> Any:
        async with self._session.request(method, f"/api/{path}", json=body) as reply:
            if not reply.ok:
                raise RigError(f"Home Assistant refused {path}: {await reply.text()}")
            return await reply.json(content_type=None)

    async def set_up_integration(self, forms: Mapping[str, Mapping[str, object]]) -> None:
        """Go through the config flow, entering what `forms` has for a step, or else its defaults."""
        path = "config/config_entries/flow"
        step = await self.request("POST", path, {"handler": DOMAIN})
        while step["type"] == "form" and not step["errors"]:
            step = await self.request("POST", f"{path}/{step['flow_id']}", forms.get(step["step_id"], {}))
        if step["type"] != "create_entry":
            raise RigError(f"The config flow stopped at {step}")

    async def wait_for_state(self, entity_id: str, *wanted: str) -> dict[str, Any]:
        async def find() -> dict[str, Any] | None:
            states = await self.request("GET", "states")
            return next((one for one in states if one["entity_id"] == entity_id and one["state"] in wanted), None)

        return await until(find, f"{entity_id} to be {' or '.join(wanted)}")

    def complaints(self) -> list[str]:
        """The log's lines about the integration."""
        return [line for line in self.log.read_text().splitlines() if DOMAIN in line and not _BLAMELESS.search(line)]

    async def _sign_up(self) -> str:
        """Make the owner's account. That also makes the usual areas, the kitchen among them."""
        client = {"client_id": f"{self.url}/"}
        owner = {"name": "Demo", "username": USERNAME, "password": self.password, "language": "en"}
        code = (await self.request("POST", "onboarding/users", client | owner))["auth_code"]
        grant = client | {"grant_type": "authorization_code", "code": code}
        async with self._session.post("/auth/token", data=grant, raise_for_status=True) as reply:
            return str((await reply.json())["access_token"])

    async def _has_started(self) -> bool:
        return bool((await self.request("GET", "config"))["state"] == "RUNNING")

    def _store(self, key: str, version: int, data: Mapping[str, object]) -> None:
        path = self._folder / ".storage" / key
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"key": key, "version": version, "data": data}))
