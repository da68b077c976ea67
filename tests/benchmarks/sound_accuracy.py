"""How well sounds are heard, untaught and after a few answers, in source recordings that had no say in any setting.

    python -m tests.benchmarks.sound_accuracy SHARED [--tuning]

With --tuning, the other half of the recordings is scored. Exits 1 if the clips as recorded miss a target.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile

from activity_engine.answers import NOTHING, Label
from activity_engine.features import Observer, survey
from activity_engine.features.sounds import COOKING, KEYS
from activity_engine.sound import SoundNames, add_sounds, judge
from activity_engine.sound.adapting import adapt
from activity_engine.sound.hearing import heard
from activity_engine.tree import Tree
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.models import FOLDER_VARIABLE
from sensor_bridge.sound.ear import FRAME_SECONDS, Ear
from sensor_bridge.sound.files import score_file
from sensor_bridge.sound.yamnet import Yamnet
from tests.acoustics import RATE, ROOMS, clips, mix
from tests.engine.made_up import frame_history

TARGETS = {"top_1": 0.82, "top_3": 0.95, "reported": 0.55}
MOST_FALSE = 0.03
ANSWERS_EACH, NOTHING_ANSWERS = 3, 10


def score(model, sound, start=0):
    x = Ear(model, RATE).hear(sound, last=True)
    return Frames(Modality.SOUND, start + FRAME_SECONDS * np.arange(1, len(x) + 1), x)


def untaught(frames):
    verdicts = {clip: judge(one) for clip, one in frames.items()}
    done = {clip: one for clip, one in verdicts.items() if clip.activity != "none"}
    return {
        "top_1": np.mean([one.ranking[0] == clip.activity for clip, one in done.items()]),
        "top_3": np.mean([clip.activity in one.ranking[:3] for clip, one in done.items()]),
        "reported": np.mean([one.reported[:1] == [clip.activity] for clip, one in done.items()]),
        "false": np.mean([bool(one.reported) for clip, one in verdicts.items() if clip not in done]),
    }


def taught(frames):
    """A home has one blender: so a clip of a source is answered, and the other clips of that source are the test."""
    sources, wanted = defaultdict(list), defaultdict(lambda: ANSWERS_EACH, none=NOTHING_ANSWERS)
    for clip in frames:
        sources[clip.source].append(clip)
    answered, tested = [], []
    for index in np.random.default_rng(0).permutation(len(sources)):
        first, *rest = list(sources.values())[index]
        if rest and wanted[first.activity]:
            wanted[first.activity] -= 1
            answered.append(first)
            tested += rest
        elif first.activity == "none" and index % 2:
            tested += [first, *rest]
    past = frame_history({"mic": Frames.join([one for clip, one in frames.items() if clip not in tested])})
    add_sounds(tree := Tree([]), "kitchen")
    names = SoundNames("kitchen").follow(tree)
    labels = [Label(*frames[c].t[[0, -1]] + [0, 1], None, names.ids.get(c.activity, NOTHING)) for c in answered]
    adaptations = adapt(Observer(survey(past)["kitchen"], past), labels, names)
    signals = {clip: frame_history({"mic": frames[clip]}).signals["mic"] for clip in tested}
    row = {}
    for name, weights in (("before", {}), ("after", adaptations)):
        on = {clip: heard(one, weights).any(axis=0) for clip, one in signals.items()}
        row[f"on_{name}"] = np.mean([on[c][KEYS.index(c.activity)] for c in on if c.activity != "none"])
        row[f"false_{name}"] = np.mean([on[c].any() for c in on if c.activity == "none"])
    return row


def programmes(model, sounds):
    """The share of cooking clips that are reported as cooking: alone, and under a presenter with music."""
    random = np.random.default_rng(0)
    talk, music = ([one for c, one in sounds.items() if c.activity == key] for key in ("chatting", "music"))
    cooking = [one for clip, one in sounds.items() if clip.activity in COOKING]
    mixes = {
        "alone": lambda one: one,
        "beside_talk": lambda one: mix((one, 0), (talk[random.integers(len(talk))], -6)),
        "in_a_programme": lambda one: mix(
            (one, -6), (talk[random.integers(len(talk))], 0), (music[random.integers(len(music))], -6)
        ),
    }
    return {
        name: np.mean([bool({*COOKING} & {*judge(score(model, make(one))).reported}) for one in cooking])
        for name, make in mixes.items()
    }


def show(rows):
    print("", *next(iter(rows.values())), sep=",")
    for name, row in rows.items():
        print(name, *(f"{100 * value:.1f}" for value in row.values()), sep=",")


def main(shared, tuning):
    os.environ[FOLDER_VARIABLE] = str(shared / "models")
    model, rows = Yamnet(), {}
    sounds = {clip: soundfile.read(clip.path)[0] for clip in clips(shared) if clip.held_out != tuning}
    print(f"{len(sounds)} clips, {sum(clip.activity == 'none' for clip in sounds)} of no activity", file=sys.stderr)
    for name, room in {"as recorded": None, **ROOMS}.items():
        random = np.random.default_rng(0)
        if room is None:  # Exactly as `listen` reads them.
            read = {clip: score_file(clip.path, model) for clip in sounds}
            frames = {clip: one.retimed(one.t + 200 * n) for n, (clip, one) in enumerate(read.items())}
        else:
            frames = {clip: score(model, room(one, random), 200 * n) for n, (clip, one) in enumerate(sounds.items())}
        rows[name] = untaught(frames) | taught(frames)
    show(rows)
    show({"cooking": programmes(model, sounds)})
    plain = rows["as recorded"]
    return plain["false"] > MOST_FALSE or any(plain[name] < target for name, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(int(main(Path(sys.argv[1]), "--tuning" in sys.argv)))
