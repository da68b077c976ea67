"""Our figures in docs/benchmarks.md: `python -m tests.benchmarks ../shared`."""

import subprocess
import sys
from pathlib import Path

shared = Path(sys.argv[1])
sets = sorted(shared.glob("data/*sets/*"))
for name, *arguments in (
    ("accuracy", shared, "--causal", "--seeds", "5", *sets),
    ("given_spans", shared),
    ("places", shared),
    ("gestures", shared),
    ("engine_cost",),
):
    print(f"\n{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"{__package__}.{name}", *arguments], check=True)
