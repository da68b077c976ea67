"""Live detection on Kyoto7, with and without rooms: `python -m tests.benchmarks.places ../shared`."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import adjusted_rand_score

from activity_engine.answers import NOTHING, Label, spans_of
from activity_engine.episodes import replay
from activity_engine.features import Observer, find_places, survey
from activity_engine.recogniser.training import learn_room
from tests.benchmarks.casas import read_kyoto7

TAUGHT = 2 / 3
STEP = 10


def with_rooms(history, rooms):
    return replace(history, sensors=[replace(one, room=rooms.get(one.id, "")) for one in history.sensors])


def answers_by_room(observers, instances):
    """Each activity is taught to the room in which most of its spans begin and end. The time between is `nothing`."""
    votes = defaultdict(Counter)
    for one in instances:
        for room, observer in observers.items():
            votes[one.label][room] += np.count_nonzero(observer.changes().since(np.array([one.start, one.end])) == 0)
    answers = defaultdict(list)
    for one in instances:
        answers[votes[one.label].most_common(1)[0][0]].append(Label(one.start, one.end + 1, None, one.label))
    for labels in answers.values():
        busy = spans_of(labels)
        labels += [Label(*gap, None, NOTHING) for gap in zip(busy.end[:-1], busy.start[1:], strict=True)]
    return answers


def timeline(spans, names, grid):
    on = np.zeros((len(names), len(grid)), bool)
    for start, end, name, *_ in spans:
        on[names.index(name), slice(*np.searchsorted(grid, [start, end]))] = True
    return on


def detect(history, instances):
    cut = instances[round(TAUGHT * len(instances))].start
    past = replace(history, states={id: log[log.t < cut] for id, log in history.states.items()}, end=cut)
    observers = {room: Observer(layout, past) for room, layout in survey(past).items()}
    answers = answers_by_room(observers, [one for one in instances if one.end < cut])
    models = [learn_room(observers[room], labels) for room, labels in answers.items()]
    runs = [run for model in models for run in replay(model, replace(history, start=cut))]
    names, grid = sorted({one.label for one in instances}), np.arange(cut, history.end, STEP)
    true, found = timeline(instances, names, grid), timeline(runs, names, grid)
    hits, sizes = 2 * (true & found).sum(axis=1), true.sum(axis=1) + found.sum(axis=1)
    occurs, exact = true.any(axis=1), (true == found).all(axis=0)[true.sum(axis=0) > 1]
    macro, micro = (hits[occurs] / sizes[occurs]).mean(), hits.sum() / sizes.sum()
    return f"macro F1 {macro:.2f}, micro F1 {micro:.2f}, exactly right when two go on {exact.mean():.2f}"


def main(shared):
    history, instances = read_kyoto7(shared)
    known = {one.id: one.room for one in history.sensors}
    found = find_places(with_rooms(history, {}))
    agreement = adjusted_rand_score(list(known.values()), [found[id] for id in known])
    print(
        f"{len(set(found.values()))} groups for {len(set(known.values()))} rooms, adjusted Rand index {agreement:.2f}"
    )
    for title, rooms in (("One room", {}), ("Rooms found", found), ("Rooms given", known)):
        print(f"{title}: {detect(with_rooms(history, rooms), instances)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
