"""A running bridge: reads the devices that the engine assigns to it, and reports on them."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from sensor_bridge import clock
from sensor_bridge.driver import Driver
from sensor_bridge.messages import Device, DriverOffer, Status
from sensor_bridge.uplink import Uplink
from sensor_bridge.watch import Watch

STATUS_SECONDS = 1.0
RESCAN_SECONDS = 5.0


class Bridge:
    def __init__(self, url: str, token: str, name: str, drivers: Mapping[str, Driver]) -> None:
        self._drivers = drivers
        self._assignments: asyncio.Queue[list[Device]] = asyncio.Queue()
        self._uplink = Uplink(url, token, name, self._assignments.put_nowait)
        self._watches: dict[Watch, asyncio.Task[None]] = {}
        self._offers: list[DriverOffer] = []
        self._next_scan = 0.0

    async def run(self) -> None:
        """Runs until cancelled or refused, then stops every device."""
        try:
            async with self._uplink.running():
                while True:
                    self._report()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(STATUS_SECONDS):
                            devices = await self._assignments.get()
                        await self._read_only(devices)
        finally:
            await self._read_only([])

    def _report(self) -> None:
        if clock.now() >= self._next_scan:
            self._offers = [driver.offer() for driver in self._drivers.values()]
            self._next_scan = clock.now() + RESCAN_SECONDS
        self._uplink.status = Status(self._offers, [watch.status for watch in self._watches])

    async def _read_only(self, devices: list[Device]) -> None:
        """Leaves unchanged devices streaming. The others stop first, as a new one may need their port."""
        unwanted = [self._watches.pop(watch) for watch in list(self._watches) if watch.device not in devices]
        for task in unwanted:
            task.cancel()
        await asyncio.gather(*unwanted, return_exceptions=True)
        for device in devices:
            if all(watch.device != device for watch in self._watches):
                watch = Watch(device, self._drivers, self._uplink.send)
                self._watches[watch] = asyncio.create_task(watch.run())
