"""One module for each kind of device. Hardware libraries are imported only when a device is opened."""

import pkgutil
from importlib import import_module

from sensor_bridge.driver import Driver


def all_drivers() -> dict[str, Driver]:
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {module.DRIVER.name: module.DRIVER for module in modules}
