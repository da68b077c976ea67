"""The bridge as the engine's child process."""

import asyncio
import os
import signal
import sys

from activity_engine.server import local_bridge
from scripts.rig.processes import PATIENCE
from tests.bridge.engine import until


async def test_it_is_restarted_and_stops_its_devices_when_cancelled(engine, token_file, plug_in, monkeypatch):
    children, spawn = [], asyncio.create_subprocess_exec

    async def noting_children(*command, **options):
        children.append(await spawn(*command, **options))
        return children[-1]

    monkeypatch.setattr(local_bridge, "STOPPING_SECONDS", PATIENCE)
    monkeypatch.setattr(asyncio, "create_subprocess_exec", noting_children)
    supervisor = asyncio.create_task(local_bridge.supervise(engine.url, token_file))
    await until(engine.bridges.report)
    os.kill(children[0].pid, signal.SIGKILL)
    await until(lambda: not engine.bridges.report())

    lidar = plug_in("rplidar")
    engine.bridges.configure([lidar.device])
    await until(lambda: engine.online("rplidar"))
    supervisor.cancel()
    await asyncio.gather(supervisor, return_exceptions=True)
    assert [child.returncode for child in children] == [-signal.SIGKILL, 0]
    await until(lambda: not lidar.scanning)


async def test_it_does_not_outlive_a_killed_engine(engine, token_file):
    script = f"import asyncio, sys, {local_bridge.__name__} as m; asyncio.run(m.supervise(*sys.argv[1:]))"
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, engine.url, token_file, stdout=asyncio.subprocess.PIPE
    )
    await until(engine.bridges.report)
    parent.kill()
    # The bridge shares this pipe, which therefore ends only when it has exited too.
    assert await asyncio.wait_for(parent.stdout.read(), PATIENCE) == b""
    await parent.wait()
