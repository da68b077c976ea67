"""The shared scorer, with how far each shown reliability was from the F1 that its activity then got.

python -m tests.benchmarks.accuracy ../shared [the scorer's options] SET...
"""

import csv
import importlib
import subprocess
import sys
from types import SimpleNamespace

import numpy as np


def main(shared, *arguments):
    sys.path.append(f"{shared}/bench")
    scorer, shown = importlib.import_module("score"), {}
    measure = scorer.measure

    def run_and_note(command, **options):
        done = subprocess.run(command, **options)
        if "answer" in command:
            rows = csv.DictReader(done.stdout.splitlines())
            shown.clear()
            shown.update({(r["room"], r["activity"]): float(r["reliability"]) for r in rows if r["reliability"]})
        return done

    def measure_reliability_too(episodes, truth, about):
        grid = np.arange(*scorer.seconds(about["test"]), about["step"])
        names = sorted({*scorer.labels(truth, "activity"), *scorer.labels(episodes, "activity")})
        scores = scorer.f1(*scorer.compare(episodes, truth, "activity", grid, about["complete"]), 1)
        errors = [abs(shown[name] - score) for name, score in zip(names, scores, strict=True) if name in shown]
        return measure(episodes, truth, about) | {"reliability_error": np.mean(errors) if errors else np.nan}

    scorer.subprocess = SimpleNamespace(run=run_and_note, PIPE=subprocess.PIPE)
    scorer.measure = measure_reliability_too
    sys.argv[1:] = ["--product", "activity-discovery", *arguments]
    scorer.main()


if __name__ == "__main__":
    main(*sys.argv[1:])
