"""Real audio through the installed commands."""

import csv
import io

import numpy as np
import pytest
import soundfile
import soxr

from activity_engine.sound import judge
from sensor_bridge.sound.files import score_file
from sensor_bridge.sound.yamnet import RATE, Yamnet
from tests.acoustics import clips, frying
from tests.engine.test_commands import run

pytestmark = pytest.mark.usefixtures("yamnet")


def test_any_format_rate_and_channels_and_bad_files_among_them(shared, tmp_path):
    sound = frying(shared)
    good = {
        "a.wav": (8_000, [1], "PCM_U8"),
        "b.WAV": (96_000, [0, 0, 1, 0, 0, 0], "FLOAT"),
        "c, ü.flac": (44_100, [1, -1], "PCM_24"),
        "d.ogg": (22_050, [1, 1], "VORBIS"),
        "e.mp3": (48_000, [0.01, 0.01], "MPEG_LAYER_III"),
    }
    for name, (rate, gains, coding) in good.items():
        soundfile.write(tmp_path / name, np.outer(soxr.resample(sound, RATE, rate), gains), rate, coding)
    # Its header tells only of the silent first part.
    soundfile.write(joined := tmp_path / "joined.mp3", np.zeros((48_000, 2)), 48_000)
    joined.write_bytes(joined.read_bytes() + 2 * (tmp_path / "e.mp3").read_bytes())
    good = [*good, joined.name]
    soundfile.write(tmp_path / "silent.wav", np.zeros(100), RATE)
    soundfile.write(tmp_path / "header.wav", np.zeros(0), RATE)
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.mp3").write_text("not audio")
    (tmp_path / "folder").mkdir()
    bad = {"header.wav": "no audio", "empty.wav": "empty", "text.mp3": "not readable", "folder": "directory"}
    bad["gone.wav"] = "No such file"

    result = run("listen", *(tmp_path / name for name in [*bad, *good, "silent.wav"]))
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["file"] for row in rows] == [str(tmp_path / name) for name in [*good, "silent.wav"]]
    assert [row["heard"] for row in rows[1:]] == ["frying_food"] * 5 + [""]
    assert "frying_food" in rows[0].values()  # A sizzle is mostly above 4 kHz.
    assert result.returncode == 1
    for line, (name, cause) in zip(result.stderr.splitlines(), bad.items(), strict=True):
        assert line.startswith(f"Error: {tmp_path / name}: ")
        assert cause in line


def test_held_out_clips_are_ranked_and_reported_well(shared):
    model = Yamnet()
    verdicts = [(clip.activity, judge(score_file(clip.path, model))) for clip in clips(shared)[::3] if clip.held_out]
    done = [(activity, one) for activity, one in verdicts if activity != "none"]
    assert np.mean([one.ranking[0] == activity for activity, one in done]) > 0.8
    assert np.mean([one.reported[:1] == [activity] for activity, one in done]) > 0.5
    assert np.mean([bool(one.reported) for activity, one in verdicts if activity == "none"]) < 0.06
