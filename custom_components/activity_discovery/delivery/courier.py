"""Keeps what each target shows in line with what it should, through failures and restarts."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback

from ..client import parser
from ..clock import uptime
from ..memory import Memory
from .notice import Loudness, Notice
from .targets import SIDEBAR, async_clear, async_send, shows_in_place

RETRY_SECONDS = (10, 20, 40, 80, 120)
_CLEARING_TRIES = 720  # About a day.

type Address = tuple[str, str]
"""A notice's tag, and a target."""


@dataclass(frozen=True)
class Parcel:
    notice: Notice
    ring: str | None
    """The target is disturbed once for each new value. Other changes are made silently, where that can be done."""


@dataclass(frozen=True)
class _Receipt:
    tag: str
    target: str
    ring: str | None
    looks: str


@dataclass(frozen=True)
class _Saved:
    receipts: list[_Receipt] = field(default_factory=list)


class Courier:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, report: Callable[[Address, bool], None]) -> None:
        """`report` hears of each attempt, and whether it rang."""
        self._hass, self._entry, self._report = hass, entry, report
        self._receipts: dict[Address, _Receipt] = {}
        self._failures: dict[Address, tuple[int, timedelta]] = {}
        self._under_way: set[Address] = set()
        self._memory = Memory(hass, entry, "delivered", lambda: asdict(_Saved(list(self._receipts.values()))))

    async def async_load(self) -> None:
        for one in (await self._memory.async_load(parser(_Saved))).receipts:
            # A restart empties the sidebar.
            self._receipts[one.tag, one.target] = replace(one, looks="") if one.target == SIDEBAR else one

    def told(self, tag: str) -> set[str]:
        return {target for other, target in self._receipts if other == tag}

    def failing(self, tag: str) -> set[str]:
        return {target for other, target in self._failures if other == tag}

    @callback
    def deliver(self, wanted: Mapping[Address, Parcel], voice: str | None) -> None:
        """Start whatever is due, and take back all that is not wanted. No target waits for another."""
        addresses, now = dict.fromkeys([*wanted, *self._receipts]), uptime()
        self._failures = {address: failure for address, failure in self._failures.items() if address in addresses}
        for address in addresses:
            _, due = self._failures.get(address, (0, now))
            if due <= now and address not in self._under_way and self._is_behind(address, wanted.get(address)):
                self._under_way.add(address)
                attempt = self._async_attempt(address, wanted.get(address), now, voice)
                self._entry.async_create_background_task(self._hass, attempt, "deliver a notice", eager_start=False)

    def _rings(self, address: Address, parcel: Parcel) -> bool:
        receipt = self._receipts.get(address)
        return parcel.ring not in (None, receipt and receipt.ring)

    def _is_behind(self, address: Address, parcel: Parcel | None) -> bool:
        if parcel is None or self._rings(address, parcel):
            return True
        receipt = self._receipts.get(address)
        return shows_in_place(address[1]) and not (receipt and receipt.looks == _looks(parcel.notice))

    async def _async_attempt(self, address: Address, parcel: Parcel | None, now: timedelta, voice: str | None) -> None:
        tag, target = address
        rings = parcel is not None and self._rings(address, parcel)
        failures, _ = self._failures.get(address, (0, now))
        if parcel is None:
            if done := await async_clear(self._hass, target, tag) or failures >= _CLEARING_TRIES:
                del self._receipts[address]
        else:
            notice = parcel.notice if rings else replace(parcel.notice, loudness=Loudness.SILENT)
            if done := await async_send(self._hass, target, notice, voice):
                earlier = self._receipts.get(address)
                ring = parcel.ring or (earlier.ring if earlier else None)
                self._receipts[address] = _Receipt(tag, target, ring, _looks(notice))
        if done:
            self._failures.pop(address, None)
            self._memory.save()
        else:
            wait = RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)]
            self._failures[address] = failures + 1, now + timedelta(seconds=wait)
        self._under_way.discard(address)
        self._report(address, done and rings)


def _looks(notice: Notice) -> str:
    return "\n".join((notice.title, notice.message, *notice.buttons))
