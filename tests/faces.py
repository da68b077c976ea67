"""Where scripts/setup puts the face detector."""

from pathlib import Path

FACE_MODELS = Path(__file__).parents[1] / ".envs/faces/deface"
