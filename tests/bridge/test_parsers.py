"""Properties of the byte-stream parsers, on streams built from the specifications."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensor_bridge.drivers.ld2450 import Ld2450Parser
from sensor_bridge.drivers.rplidar import RplidarParser
from sensor_bridge.drivers.ti_mmwave import Config, TiMmwaveParser
from sensor_bridge.errors import InputError
from sensor_bridge.parsing import by_modality
from tests.bridge import wires

seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)

# For each parser: a frame that says "this many metres ahead", and how to read that back.
STREAMS = {
    "ld2450": (Ld2450Parser, lambda m: wires.ld2450_frame([(5, 1000 * m, 0)]), lambda x: x[:, 1]),
    "ti-mmwave": (
        partial(TiMmwaveParser, None),
        lambda m: wires.ti_packet(m, [0, m, 0, 0, 9]),
        lambda x: x[:, 1],
    ),
    "rplidar": (RplidarParser, lambda m: wires.rplidar_turn(1000 * m), lambda x: x[:, 351]),
}


def parse(parser, data, cuts=()):
    pieces = [data[start:end] for start, end in pairwise([0, *sorted(cuts), len(data)])]
    return by_modality([frames for piece in pieces for frames in parser.feed(piece)] + parser.finish())


@pytest.mark.parametrize("name", STREAMS)
@seeded
@given(st.data(), st.binary(max_size=200), st.integers(0, 200))
def test_damage_costs_two_frames_at_most_however_reads_are_cut(name, data, noise, lost):
    parser, frame, read_back = STREAMS[name]
    damaged = frame(4)
    at = data.draw(st.integers(0, len(damaged)))
    damaged = damaged[:at] + noise + damaged[at + lost :]
    stream = b"".join([*map(frame, (1, 2, 3)), damaged, *map(frame, (5, 6, 7, 8))])
    cuts = data.draw(st.lists(st.integers(0, len(stream)), max_size=30))

    (whole,), (pieced,) = parse(parser(), stream), parse(parser(), stream, cuts)
    np.testing.assert_array_equal(whole.x, pieced.x)
    np.testing.assert_array_equal(whole.t, pieced.t)
    found = set(read_back(whole.x).tolist())
    assert found >= {1, 2, 6, 7}
    assert found & {3, 5}
    assert len(whole) <= 8
    assert (np.diff(whole.t) > 0).all()


@pytest.mark.parametrize("name", STREAMS)
def test_noise_makes_no_frames_and_is_not_hoarded(name):
    parser, noise = STREAMS[name][0](), np.random.default_rng(1).bytes(300_000)
    assert parse(parser, noise, range(0, len(noise), 4096)) == []
    assert len(parser.buffer) < 10_000


@seeded
@given(st.lists(st.tuples(st.integers(-6000, 6000), st.integers(1, 8000), st.integers(-300, 300)), max_size=3))
def test_ld2450_targets_survive_the_wire(targets):
    (frames,) = parse(Ld2450Parser(), wires.ld2450_frame(targets))
    np.testing.assert_allclose(frames.x[:, [0, 1, 3]] * [1000, 1000, 100], np.reshape(targets, (-1, 3)), atol=0.01)
    assert np.isnan(frames.x[:, [2, 4]]).all()


@seeded
@given(st.lists(st.tuples(*[st.integers(-90, 90)] * 5), max_size=20), st.sampled_from([b"\x0f", b"\x02"]))
def test_ti_points_survive_the_wire(points, padding):
    (frames,) = parse(TiMmwaveParser(None), wires.ti_packet(1, points, padding=padding))
    np.testing.assert_array_equal(frames.x, np.reshape(points, (-1, 5)))


@pytest.fixture
def config(tmp_path):
    (path := tmp_path / "radar.cfg").write_text(wires.TI_CONFIG)
    return Config.read(path)


def test_the_doppler_map_is_unsigned_with_stillness_in_the_middle(config):
    heat = np.zeros((256, 32))
    heat[7, 0], heat[9, 31] = 40_960, 512
    _, doppler = parse(TiMmwaveParser(config), wires.ti_packet(1, [], heat))
    assert (doppler.x[0, 7, 16], doppler.x[0, 9, 15]) == (160, 2)
    assert config.speed_step == pytest.approx(0.2, abs=0.001)


def test_a_map_from_another_configuration_is_skipped_but_not_the_points(config):
    parser = TiMmwaveParser(config)
    (radar,) = parse(parser, wires.ti_packet(1, [0, 1, 0, 0, 9], np.zeros((64, 16))))
    assert len(radar.x) == 1
    assert "range-Doppler map" in parser.problems.pop()


def test_ti_times_show_gaps_and_survive_a_reboot(config):
    (radar,) = parse(TiMmwaveParser(config), b"".join(wires.ti_packet(number, []) for number in (7, 8, 11, 1)))
    assert radar.t == pytest.approx([0, 0.2, 0.8, 1.0])


@pytest.mark.parametrize(("good", "bad"), [("frameCfg", "%"), (" 77 ", " 0 "), (" 200 1", " nan 1"), (" 32 ", " inf ")])
def test_a_broken_configuration_is_refused(good, bad, tmp_path):
    (path := tmp_path / "radar.cfg").write_text(wires.TI_CONFIG.replace(good, bad))
    with pytest.raises(InputError, match=r"radar\.cfg: .*frameCfg"):
        Config.read(path)
