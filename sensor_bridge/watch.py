"""Keeps one device streaming, whatever it does, without holding up anything else."""

import asyncio
import logging
import math
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing

from sensor_bridge import clock
from sensor_bridge.backoff import Backoff
from sensor_bridge.driver import DeviceError, Driver, missing_library
from sensor_bridge.errors import InputError
from sensor_bridge.messages import Device, DeviceStatus, Reading

SILENCE_SECONDS = 10.0
WEDGED_SECONDS = 60.0
LONGEST_RETRY_SECONDS = 30.0
STOPPING_SECONDS = 4.0
MOST_WEDGED_THREADS = 3

_log = logging.getLogger(__name__)


class Watch:
    """Reads a device in a thread of its own, and starts again when it fails, falls silent or wedges."""

    def __init__(self, device: Device, drivers: Mapping[str, Driver], send: Callable[[Reading], None]) -> None:
        self.device = device
        self._drivers = drivers
        self._send = send
        self._problem: str | None = "starting"
        self._last_frame = self._last_sign_of_life = -math.inf

    @property
    def status(self) -> DeviceStatus:
        silent = clock.now() - self._last_frame > SILENCE_SECONDS
        problem = self._problem or ("it has stopped sending" if silent else None)
        return DeviceStatus(self.device.id, online=problem is None, problem=problem)

    async def run(self) -> None:
        backoff = Backoff(LONGEST_RETRY_SECONDS)
        threads: list[threading.Thread] = []
        while True:
            # A thread that is stuck inside a library cannot be killed, only left behind.
            threads = [thread for thread in threads if thread.is_alive()]
            if len(threads) < MOST_WEDGED_THREADS:
                threads.append(await self._attempt())
            await asyncio.sleep(backoff.after_failure())

    async def _attempt(self) -> threading.Thread:
        stop, finished = threading.Event(), Future[None]()
        ended = asyncio.wrap_future(finished)
        thread = threading.Thread(target=self._read, args=[stop, finished], name=self.device.id, daemon=True)
        self._last_sign_of_life = clock.now()
        thread.start()
        try:
            while not (await asyncio.wait([ended], timeout=WEDGED_SECONDS / 4))[0]:
                if clock.now() - self._last_sign_of_life > WEDGED_SECONDS:
                    self._report("it has stopped responding; unplug it and plug it in again")
                    break
        finally:
            stop.set()
            await asyncio.wait([ended], timeout=STOPPING_SECONDS)
        return thread

    def _read(self, stop: threading.Event, finished: Future[None]) -> None:
        try:
            self._forward_frames(stop)
        except ImportError as error:
            self._report(missing_library(error, self.device.driver))
        except (DeviceError, InputError, OSError) as error:
            self._report(str(error))
        except Exception as error:  # Hardware libraries raise what they like, and the device may yet recover.
            self._report(f"{type(error).__name__}: {error}")
        finally:
            finished.set_result(None)

    def _forward_frames(self, stop: threading.Event) -> None:
        device = self.device
        if (driver := self._drivers.get(device.driver)) is None:
            raise InputError(f"this bridge has no driver named {device.driver}")
        quiet_since = None
        with closing(driver.stream(device.address, driver.complete(device.options))) as stream:
            for arrived in stream:
                if stop.is_set():
                    return
                self._last_sign_of_life = now = clock.now()
                for frames in arrived:
                    self._send(Reading(f"{device.id}_{frames.modality}", device.room, frames))
                if arrived:
                    self._last_frame = quiet_since = now
                    self._report(None)
                elif quiet_since is None:
                    quiet_since = now
                elif now - quiet_since > SILENCE_SECONDS:
                    self._report("it sends nothing that this driver can read")
                    if driver.restart_when_silent:
                        return

    def _report(self, problem: str | None) -> None:
        problem = problem and " ".join(problem.split())
        if problem != self._problem:
            level = logging.WARNING if problem else logging.INFO
            _log.log(level, "%s at %s: %s", self.device.driver, self.device.address, problem or "online")
        self._problem = problem
