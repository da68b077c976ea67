"""Brief activities are caught in time, and long ones do not flicker."""

import numpy as np

from activity_engine.answers import Label
from tests.engine.made_up import START, episodes, frame_history, share_recognised, teach, thermal

SECONDS = 900
COLUMNS = {"cooking": 1, "eating": 4, "washing up": 7}


def moving_every(seconds):
    """Someone who arrives after a minute and goes from place to place: the history, and the truth."""
    starts = np.arange(60, SECONDS, seconds)
    places = np.random.default_rng(0).integers(1, 3, len(starts)).cumsum() % 3
    names = [list(COLUMNS)[place] for place in places]

    def paint(elapsed, grids):
        for start, name in zip(starts, names, strict=True):
            grids[(elapsed >= start) & (elapsed < start + seconds), 4:7, COLUMNS[name] : COLUMNS[name] + 2] += 8

    truth = [Label(START + t, START + t + seconds, None, name) for t, name in zip(starts.tolist(), names, strict=True)]
    return frame_history({"thermal": thermal(SECONDS, paint)}), truth


def test_a_calm_room_asks_for_more_proof_than_a_restless_one():
    calm, restless = (teach(history, truth[:9]) for history, truth in map(moving_every, (60, 5)))
    assert calm.recogniser.proof > 5 * restless.recogniser.proof


def test_a_few_answers_teach_brief_activities_with_little_delay():
    history, truth = moving_every(10)
    clips = [Label(one.start + 2.5, one.start + 7.5, None, one.activity) for one in truth[:12]]
    assert share_recognised(episodes(teach(history, clips), history), truth[12:]) > 0.965
