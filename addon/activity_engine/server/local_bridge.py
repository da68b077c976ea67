"""Runs the bridge for this machine's sensors as a child process, so that no driver can crash the engine."""

import asyncio
import logging
import sys
from pathlib import Path

from sensor_bridge.backoff import Backoff
from sensor_bridge.messages import LOCAL_BRIDGE

LONGEST_RESTART_SECONDS = 60.0
STOPPING_SECONDS = 3.0

_log = logging.getLogger(__name__)


async def supervise(url: str, token_file: Path) -> None:
    """Keeps the bridge running until cancelled."""
    backoff = Backoff(LONGEST_RESTART_SECONDS)
    while True:
        # The system closes the child's input however the engine dies, and that stops the child.
        bridge = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "sensor_bridge", "run", "--name", LOCAL_BRIDGE, "--until-input-closes"),
            *("--engine", url, "--token-file", token_file),
            stdin=asyncio.subprocess.PIPE,
            start_new_session=True,  # Ctrl+C is for the engine, which then stops the bridge.
        )
        try:
            status = await bridge.wait()
        finally:
            await _stop(bridge)
        delay = backoff.after_failure()
        _log.warning("The local sensor bridge ended with status %d; restarting it in %g s", status, delay)
        await asyncio.sleep(delay)


async def _stop(bridge: asyncio.subprocess.Process) -> None:
    assert bridge.stdin is not None
    bridge.stdin.close()
    try:
        await asyncio.wait_for(bridge.wait(), STOPPING_SECONDS)
    except TimeoutError:
        bridge.kill()
        await bridge.wait()
