"""Radars that Home Assistant knows only as a handful of target entities."""

from collections.abc import Iterable

from sensor_bridge.frames import Modality

from .esphome_radar import EsphomeRadar, find_radars
from .sensors import Sensor


def combine_radars(sensors: Iterable[Sensor]) -> tuple[list[Sensor], dict[Sensor, EsphomeRadar]]:
    """The sensors with each radar in place of its entities, and what turns their states into its frames."""
    by_id = {sensor.id: sensor for sensor in sensors}
    radars = {}
    for radar in find_radars({id: sensor.unit for id, sensor in by_id.items() if sensor.modality is Modality.STATE}):
        entities = [by_id.pop(id) for id in radar.entities]
        by_id[radar.id] = Sensor(radar.id, Modality.RADAR, entities[0].room)
        radars[by_id[radar.id]] = radar
    return list(by_id.values()), radars
