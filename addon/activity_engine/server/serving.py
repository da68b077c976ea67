"""Starts and stops everything that `serve` runs."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from aiohttp import web
from yarl import URL

from sensor_bridge.errors import InputError

from ..folder import BRIDGE_TOKEN, TOKEN, announce, claim, token
from ..home import Home
from ..live.containment import keep_running
from ..live.engine import Engine
from ..live.messages import Message, Snapshot
from ..live.sounds import closed_microphones
from .api import make_app
from .bridges import Bridges
from .discovery import offer_to_home_assistant
from .guard import Guard, ingress_address
from .local_bridge import supervise

_LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}

_LOG = logging.getLogger(__name__)


def bridges_of(engine: Engine) -> Bridges:
    def follow_privacy(message: Message) -> None:
        if isinstance(message, Snapshot):
            outline = engine.board.outline
            resting = outline.privacy.resting(outline.settings.devices, outline.sensors)
            bridges.rest(resting | closed_microphones(outline.settings))

    bridges = Bridges(engine.receive_frames, engine.ticks.hear)
    bridges.configure(engine.board.outline.settings.devices)
    follow_privacy(engine.board.snapshot())
    engine.board.listeners.add(follow_privacy)
    return bridges


async def serve(folder: Path, host: str, port: int) -> None:
    async with AsyncExitStack() as stack:
        if address := stack.enter_context(claim(folder)):
            raise InputError(f"{folder}: another engine is already serving this folder, at {address}")
        home = Home(folder)
        stack.callback(home.close)
        engine = Engine(home)
        bridges = bridges_of(engine)
        tokens = token(folder, TOKEN), token(folder, BRIDGE_TOKEN)
        guard = Guard(*tokens, ingress_address(), lambda: engine.board.outline.settings.administrators)
        app = make_app(engine, bridges, guard)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, host, port).start()
        bound, port = runner.addresses[0][:2]
        url = str(URL.build(scheme="http", host=_LOOPBACK_OF_WILDCARD.get(bound, bound), port=port))
        stop = asyncio.Event()
        for signal_number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
        _LOG.info("Serving %s at %s. The token is in %s", folder, url, folder / TOKEN)
        async with asyncio.TaskGroup() as group:
            jobs = (
                keep_running("Writing down the address", partial(asyncio.to_thread, announce, folder, url)),
                engine.run(),
                supervise(url, folder / BRIDGE_TOKEN),
                offer_to_home_assistant(port, token(folder, TOKEN)),
            )
            tasks = [group.create_task(job) for job in jobs]
            await stop.wait()
            engine.saver.hurry()
            for task in tasks:
                task.cancel()
