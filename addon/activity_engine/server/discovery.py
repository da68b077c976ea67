"""As an add-on, the engine tells Supervisor where it is, and Home Assistant then offers to set it up."""

import asyncio
import logging
import os
import socket

import aiohttp

_ATTEMPTS = 8

_LOG = logging.getLogger(__name__)


async def offer_to_home_assistant(port: int, token: str) -> None:
    if not (supervisor_token := os.environ.get("SUPERVISOR_TOKEN")):
        return
    url = os.environ.get("SUPERVISOR_API", "http://supervisor") + "/discovery"
    offer = {
        "service": "activity_discovery",
        "config": {"host": socket.gethostname(), "port": port, "token": token},
    }
    headers = {"Authorization": f"Bearer {supervisor_token}"}
    for attempt in range(_ATTEMPTS):
        try:
            async with aiohttp.request("POST", url, json=offer, headers=headers, raise_for_status=True):
                return
        except (aiohttp.ClientError, TimeoutError) as error:
            _LOG.warning("Supervisor did not take the discovery message: %s", error)
            await asyncio.sleep(2**attempt)
