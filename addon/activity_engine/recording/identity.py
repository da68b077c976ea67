"""An entity stays the same one when its id changes."""

from collections.abc import Sequence

from .radars import combine_radars
from .sensors import Sensor


def renamed(before: Sequence[Sensor], after: Sequence[Sensor]) -> dict[str, str]:
    """New ids by old ones: of entities, and of the radars that they make up."""
    ids = {sensor.key: sensor.id for sensor in after if sensor.key}
    now = {sensor.id: ids.get(sensor.key, sensor.id) for sensor in before}
    radars = {entity: radar.id for radar in combine_radars(after)[1].values() for entity in radar.entities}
    for radar in combine_radars(before)[1].values():
        if len(heirs := {radars[now[entity]] for entity in radar.entities if now[entity] in radars}) == 1:
            now[radar.id] = heirs.pop()
    return {old: new for old, new in now.items() if old != new}
