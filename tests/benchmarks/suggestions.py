"""How often the first suggestion is right, in real homes: `python -m tests.benchmarks.suggestions SET...`."""

import sys
from collections import Counter
from datetime import UTC
from pathlib import Path

from activity_engine.answers import read_answers
from activity_engine.cards import write_cards
from activity_engine.features import Observer, digest, survey
from activity_engine.moments import Question
from activity_engine.recording import read_recording
from activity_engine.tree import Tree

ANSWERS_EACH = 3


def outcomes(folder):
    """Each activity's first occurrences are answers, and the rest are asked about, in rooms with several names."""
    history = digest(read_recording(folder / "teach"))
    truth = [one for one in read_answers(folder / "truth.csv") if one.end <= history.end]
    for room, layout in survey(history).items():
        tree, seen, labels, asked = Tree([]), Counter(), [], []
        for one in [one for one in truth if one.room == room]:
            seen[one.activity] += 1
            if seen[one.activity] <= ANSWERS_EACH:
                labels.append(tree.label(one))
            else:
                asked.append(one)
        if len(seen) > 1:
            questions = [Question(one.start, one.end, room) for one in asked]
            cards = write_cards(questions, Observer(layout, history), labels, tree, room, UTC)
            commonest = seen.most_common(1)[0][0]
            for card, one in zip(cards, asked, strict=True):
                yield card.suggestions[0] == one.activity, commonest == one.activity


def main():
    for folder in map(Path, sys.argv[1:]):
        right, usual = zip(*outcomes(folder), strict=True)
        print(f"{folder.name}: {sum(right)} of {len(right)}; the room's commonest name: {sum(usual)}")


if __name__ == "__main__":
    main()
