from types import SimpleNamespace

import pytest

from activity_engine.answers import NOTHING, Label
from sensor_bridge.simulator import simulate
from tests.engine.made_up import START, frame_history, teach


def _simulated(minutes, seed):
    simulation = simulate(minutes, seed=seed, start=START)
    frames = {reading.sensor: reading.frames for reading in simulation.readings}
    truth = [Label(start, end, zone or None, activity) for start, end, _, zone, activity in simulation.answers]
    return SimpleNamespace(
        frames=frames,
        history=frame_history(frames),
        doings=[label for label in truth if label.activity != NOTHING],
        absences=[label for label in truth if label.activity == NOTHING],
    )


@pytest.fixture(scope="session")
def rig():
    """The simulated kitchen, with every kind of sensor."""
    return _simulated(9, seed=0)


@pytest.fixture(scope="session")
def later_rig():
    return _simulated(5, seed=1)


@pytest.fixture(scope="session")
def rig_model(rig):
    """Never told what `nothing` looks like."""
    return teach(rig.history, rig.doings)
