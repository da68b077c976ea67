"""A home's data folder, and every change that can be made to it. Each is made whole or not at all."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality

from .answers import Answer, Label, spans_of
from .episodes import Episode
from .features import History, find_places
from .outline import Outline, match_room
from .recording import WHOLE_HOME, Sensor, by_room, combine_radars, renamed
from .settings import MOST_ROOMS, Settings
from .store import Archive, Database, Records
from .store.blanks import Blanks
from .store.entities import adopt_units, rename_sensors
from .store.pruning import prune
from .tree import Kind

DATABASE = "home.db"
STORAGE_CAP = 2 * 1024**3
_MOST_SENSORS = 10_000


class Home:
    def __init__(self, folder: Path, *, as_guest: bool = False) -> None:
        self.folder = folder
        self.database = Database(folder / DATABASE, as_guest=as_guest)
        self.records, self.archive = Records(self.database), Archive(self.database)
        self.blanks = Blanks(self.database)
        with self.database.transaction():
            if not self.records.fact("id", str, ""):
                self.records.set_fact("id", secrets.token_hex(16))

    def close(self) -> None:
        self.database.close()

    def outline(self) -> Outline:
        with self.database.transaction():
            settings = self.records.fact("settings", Settings, Settings())
            sensors, _ = combine_radars(self._recorded_sensors() + settings.entities)
            rooms = {room: room for room in by_room(sensors)} | {room.id: room.name for room in settings.rooms}
            id, edition = (self.records.fact(name, str, "") for name in ("id", "edition"))
            privacy = self.blanks.privacy(sensors)
            used = [sensor for sensor in sensors if sensor.id not in privacy.unused]
            tree, revision = self.records.tree(), self.records.revision()
            return Outline(id, settings, used, rooms, tree, edition, privacy, self._guessed(), revision)

    def labels(self) -> dict[str, list[Label]]:
        """Each room's answers, with merged activities as one."""
        with self.database.transaction():
            outline = self.outline()
            return {room: list(map(outline.tree.resolve_label, self.records.labels(room))) for room in outline.rooms}

    def history(self, labels: Iterable[Label], state_seconds: float, signal_seconds: float) -> History:
        with self.database.transaction():
            return self.archive.read(self.outline().sensors, spans_of(list(labels)), state_seconds, signal_seconds)

    def import_history(self, history: History) -> None:
        if len(history.sensors) > _MOST_SENSORS or len({sensor.room for sensor in history.sensors}) > MOST_ROOMS:
            raise InputError(f"the recording is over the limit of {_MOST_SENSORS:,} sensors in {MOST_ROOMS} rooms")
        with self.database.transaction():
            before = self.database.sql.total_changes
            self.add_sensors(history.sensors)
            self._place_sensors(history)
            self.record(history, [])
            if self.database.sql.total_changes > before:
                self.new_edition()

    def record(self, history: History, episodes: Sequence[Episode]) -> None:
        with self.database.transaction():
            self.archive.add(self.blanks.censor(history, lambda: self.outline().all_sensors))
            self.records.add_episodes(episodes)
            prune(self.database.sql, STORAGE_CAP)

    def new_edition(self) -> None:
        with self.database.transaction():
            self.records.set_fact("edition", secrets.token_hex(8))

    def add_sensors(self, sensors: Sequence[Sensor]) -> None:
        """What is known of a sensor stays, where the new description is silent."""
        with self.database.transaction():
            outline = self.outline()
            rooms = {text: match_room(outline.rooms, text) or text for text in {sensor.room for sensor in sensors}}
            known, guessed = {sensor.id: sensor for sensor in self._recorded_sensors()}, set(outline.guessed)
            for sensor in sensors:
                old = known.get(sensor.id, sensor)
                if old.modality is not sensor.modality:
                    raise InputError(f"{sensor.id} is a {old.modality} sensor in this home, not {sensor.modality}")
                told = {name: value for name, value in asdict(sensor).items() if value}
                told["room"] = rooms[sensor.room] or old.room
                known[sensor.id] = replace(old, **told)
                if sensor.room:
                    guessed.discard(sensor.id)
            self.records.set_fact("sensors", list(known.values()))
            self.records.set_fact("guessed", sorted(guessed))
            self._follow_rooms(outline)

    def configure(self, changes: Mapping[str, object]) -> None:
        """Replace some settings. Entities and devices that are left out stop being used; their history stays."""
        with self.database.transaction():
            outline = self.outline()
            old = outline.settings
            try:
                new = msgspec.convert(msgspec.to_builtins(old) | dict(changes), Settings)
            except msgspec.ValidationError as error:
                raise InputError(str(error)) from error
            rename_sensors(self.database, renamed(old.entities, new.entities))
            before, after = ({s.id for s in combine_radars(one.entities)[0]} for one in (old, new))
            dropped = before - after
            gone = {(device.id, device.room) for device in old.devices} - {(d.id, d.room) for d in new.devices}
            dropped |= {f"{device}_{modality}" for device, _ in gone for modality in Modality}
            self.records.set_fact("sensors", [s for s in self._recorded_sensors() if s.id not in dropped])
            self.records.set_fact("guessed", sorted(self._guessed() - after))
            self.records.set_fact("settings", new)
            self.records.save_tree(outline.tree)
            self._follow_rooms(outline)

    def answer(self, answers: Sequence[Answer]) -> None:
        with self.database.transaction():
            outline = self.outline()
            placed = [replace(answer, room=outline.find_room(answer.room)) for answer in answers]
            self.records.add_labels([(answer.room, outline.tree.label(answer)) for answer in placed])
            self.records.save_tree(outline.tree)

    def rename(self, id: str, name: str) -> None:
        with self.records.editing_tree() as tree:
            tree.rename(id, name)

    def merge(self, id: str, into: str) -> None:
        with self.records.editing_tree() as tree:
            tree.merge(id, into)

    def _place_sensors(self, history: History) -> None:
        """Find rooms for a recording's entities that have none, unless answers or a pause take them as one room."""
        outline = self.outline()
        if WHOLE_HOME in outline.rooms.keys() - outline.privacy.paused and not self.records.labels(WHOLE_HOME):
            places = find_places(replace(history, sensors=outline.sensors))
            self.add_sensors([replace(s, room=places[s.id]) for s in outline.sensors if s.id in places])
            self.records.set_fact("guessed", sorted(outline.guessed | places.keys()))

    def _guessed(self) -> frozenset[str]:
        return self.records.fact("guessed", frozenset[str], frozenset())

    def _follow_rooms(self, before: Outline) -> None:
        """Keep what was taught when a recording's room turns out to be an area, or all of a room's sensors move."""
        now = self.outline()
        adopt_units(self.database, before.all_sensors, now.all_sensors)
        areas = {room.id: room.name for room in now.settings.rooms}
        listed = {room.id for room in before.settings.rooms + now.settings.rooms}
        moves = {room: area for room in before.rooms.keys() - listed if (area := match_room(areas, room))}
        rooms = {name: sensor.room for sensor in now.sensors for name in (sensor.id, sensor.key) if name}
        members = by_room(before.sensors)
        for room in members.keys() - now.rooms.keys() - moves.keys():
            heir, *others = {rooms.get(one.key) or rooms.get(one.id) for one in members[room]} - {None, ""} or {None}
            if heir and not others and (room == WHOLE_HOME or not now.tree.of(heir, Kind.ACTIVITY)):
                moves[room] = heir
        for old, new in moves.items():
            self.records.move_room(old, new)
        moved = [replace(s, room=moves.get(s.room, s.room)) for s in self._recorded_sensors()]
        self.records.set_fact("sensors", moved)

    def _recorded_sensors(self) -> list[Sensor]:
        """Those known from recordings and bridges, rather than chosen in Home Assistant."""
        return self.records.fact("sensors", list[Sensor], [])
