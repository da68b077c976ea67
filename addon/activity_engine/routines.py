"""What care takes from a home: its set-up, its memory, and the days that its stored history holds."""

import logging
from collections.abc import Mapping, Sequence

import msgspec

from sensor_bridge.frames import Modality

from .care import ACTIVITY, DAYS_KEPT, CareSettings, Day, Memory, Setup, recall, sources_of
from .home import Home
from .learning import read_cache
from .outline import Outline
from .recogniser import RoomModel
from .tree import Kind, Node

_MEMORY = "care"
_DAY = 86_400

_LOG = logging.getLogger(__name__)


class Routines(msgspec.Struct):
    """All that replaying a recording needs of a home."""

    setup: Setup
    days: list[Day]


def setup_of(outline: Outline, models: Mapping[str, RoomModel], care: CareSettings | None = None) -> Setup:
    """With these settings for care, or else the home's own."""
    care, privacy = care or outline.settings.care, outline.privacy
    listed = {one.id for one in care.sensors}
    sensors = [one for one in outline.all_sensors if one.id in listed or one.id not in privacy.unused]
    # Whether anyone is near an appliance must not rest on a guess.
    sensors = [msgspec.structs.replace(one, room="") if one.id in outline.guessed else one for one in sensors]
    sources = sources_of(sensors, care.sensors)
    sources = [one for one in sources if outline.settings.listening or one.modality is not Modality.SOUND]
    taught = [room for room, model in models.items() if model.recogniser]
    nodes = [node for room in taught for node in outline.tree.of(room, Kind.ACTIVITY) if not node.merged_into]
    # What a person has hidden is not told to caregivers either.
    activities = {ACTIVITY + node.id: _spoken(node) for node in nodes if outline.tree.shown(node.id)}
    return Setup(
        sources,
        care.limits,
        outline.settings.time_zone,
        care.rooms | outline.rooms | activities,
        frozenset(one.place for one in sources if privacy.is_paused(one.place)),
    )


def _spoken(node: Node) -> str:
    """A sound goes by its key until a person renames it."""
    return node.name.replace("_", " ") if node.name == node.key else node.name


def cached_models(home: Home, outline: Outline) -> dict[str, RoomModel]:
    return {room: cached.model for room, cached in read_cache(home.folder, outline.tree).items()}


def load_memory(home: Home) -> Memory:
    try:
        with home.database.transaction():
            return home.records.fact(_MEMORY, Memory, Memory())
    except msgspec.DecodeError as error:
        _LOG.warning("Alerts start afresh, as what they remembered cannot be read: %s", error)
        return Memory()


def save_memory(home: Home, encoded: bytes) -> None:
    with home.database.transaction():
        home.records.set_fact(_MEMORY, msgspec.Raw(encoded))


def has_more_days(home: Home, before: float) -> bool:
    """Whether the stored history reaches back a day or more before this time."""
    with home.database.transaction():
        return bool(home.database.sql.execute("SELECT 1 FROM watches WHERE start < ?", (before - _DAY,)).fetchone())


def read_routines(home: Home, _: None = None) -> Routines:
    outline = home.outline()
    models = cached_models(home, outline)
    setup = setup_of(outline, models)
    recalled = recall(setup, home.history([], (DAYS_KEPT + 1) * _DAY, 0), models)
    return Routines(setup, merge_days(recalled, load_memory(home).life.days))


def merge_days(recalled: Sequence[Day], lived: Sequence[Day]) -> list[Day]:
    """A day that was watched live stands: only it knows of visitors and holidays."""
    days = {day.date: day for day in [*recalled, *lived] if not lived or day.date <= lived[-1].date}
    return [days[date] for date in sorted(days)][-DAYS_KEPT - 1 :]
