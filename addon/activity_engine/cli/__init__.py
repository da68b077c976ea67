"""The `activity-discovery` command."""

import os
import sys


def main() -> None:
    # The arrays are small: more threads would only take CPU from Home Assistant. Set before numpy loads.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from sensor_bridge.errors import InputError

    from .commands import app

    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {' '.join(str(error).splitlines())}")
