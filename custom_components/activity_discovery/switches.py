"""How a feature describes its switch. The platform gathers these from each feature's module."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.components.switch import SwitchEntityDescription

from .client import EngineClient
from .models import Snapshot


@dataclass(frozen=True, kw_only=True)
class Switch(SwitchEntityDescription):
    """The key is also the translation key."""

    is_on: Callable[[Snapshot], bool]
    turn: Callable[[EngineClient, bool], Awaitable[object]]
    attributes: Callable[[Snapshot], dict[str, Any]] = lambda _: {}
    exists: Callable[[Snapshot], bool] = lambda _: True
    """The switch appears once this holds, and is unavailable whenever it does not."""
