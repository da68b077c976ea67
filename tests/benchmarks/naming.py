"""How well and how cheaply descriptions are consolidated with no language model: `python -m tests.benchmarks.naming`.

The files in descriptions/ are model-written and model-labelled, like the shared ones.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from sklearn.metrics import adjusted_rand_score

from activity_engine.answers.description import Sighting
from activity_engine.cli.group import consolidate_rooms, read_descriptions, rows_at
from activity_engine.naming import Draft
from activity_engine.naming.local import consolidate
from activity_engine.tree import Tree
from tests.benchmarks.engine_cost import MEASURE

OWN = Path(__file__).parent / "descriptions"
GRAINS = {"fine": 0.2, "medium": 0.3, "coarse": 0.4}


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def scores(path, drafts):
    """Adjusted Rand indices over the confident lines that show an activity. Each one rejected is a cluster alone."""
    lines = {index: one for index, one in enumerate(lines_of(path)) if one["gold"] and one["confidence"] >= 0.8}

    def score(grain, granularity, column):
        rows = rows_at(drafts, granularity)
        found = [rows[index][column] if index in rows else str(index) for index in lines]
        return adjusted_rand_score([one["room"] + one["gold"][grain] for one in lines.values()], found)

    return {"zone": score("zone", 0, 0)} | {grain: score(grain, level, 1) for grain, level in GRAINS.items()}


def bit_by_bit(lines, step=10):
    """As a home meets them: nothing that has been placed can move."""
    drafts = []
    for whole in consolidate_rooms(lines):
        drafts.append(draft := Draft(whole.room, Tree([]), []))
        for start in range(0, len(whole.sightings), step):
            for one in whole.sightings[start : start + step]:
                draft.sightings.append(Sighting(one.id, one.description))
            consolidate(draft)
    return drafts


def accuracy(paths):
    for title, method in (("all at once", consolidate_rooms), ("ten at a time", bit_by_bit)):
        print(f"{title:22} zones  fine  medium  coarse  junk rejected  others rejected")
        for path in paths:
            drafts, lines = method(read_descriptions(path)), lines_of(path)
            placed = rows_at(drafts, 0)
            rejected = [one for index, one in enumerate(lines) if index not in placed]
            junk, lost = sum(not one["gold"] for one in lines), [one for one in rejected if one["gold"]]
            figures = "".join(f"{one:7.2f}" for one in scores(path, drafts).values())
            wrongly = sum(one["confidence"] >= 0.8 for one in lost)
            print(f"  {path.stem:19}{figures}{len(rejected) - len(lost):10} of {junk}{wrongly:14}")


def reworded(lines, choose):
    """As in a home, where the same things are done again: a line, with a word and an object more."""
    one, (word, thing) = choose(lines), (choose(choose(lines)["objects"] or ["it"]) for _ in range(2))
    return one | {"action": f"{one['action']} {word}", "objects": [*one["objects"], thing]}


def shuffled(lines, choose):
    """The worst case, in which nothing repeats: each part from another line."""
    objects = [choose(choose(lines)["objects"] or ["it"]) for _ in range(3)]
    return {"action": choose(lines)["action"], "objects": objects, "location": choose(lines)["location"]}


def cost(path, make, count=2000):
    source, choose = [one for one in lines_of(path) if one["gold"]], random.Random(0).choice
    lines = [make(source, choose) | {"room": "Room", "confidence": 0.9} for _ in range(count)]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*map(json.dumps, lines), sep="\n", file=file, flush=True)
        print(f"{count} descriptions, {make.__name__} from {path.stem}", flush=True)
        subprocess.check_output([sys.executable, "-c", MEASURE, "activity-discovery", "group", file.name])


if __name__ == "__main__":
    shared = Path(os.environ.get("ACTIVITY_DISCOVERY_SHARED", Path(__file__).parents[3] / "shared"))
    given = sorted((shared / "data/descriptions").glob("*.jsonl"))
    accuracy(given + sorted(OWN.glob("*.jsonl")))
    for path in (path for path in given if path.stem.startswith("kitchen")):
        cost(path, reworded)
        cost(path, shuffled)
