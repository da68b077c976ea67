"""Audio, from files and from a microphone, as far as the scores."""

import numpy as np
import pytest
from msgspec.structs import replace

from sensor_bridge.sound.ear import Ear
from sensor_bridge.sound.yamnet import MODEL, RATE, WINDOW_SAMPLES, Yamnet
from tests.acoustics import pink_noise
from tests.bridge.engine import until


@pytest.fixture
def model(yamnet):
    return Yamnet()


@pytest.fixture
def noise():
    return pink_noise(8 * RATE, np.random.default_rng(0))


def test_the_scores_are_the_published_models_but_finer(model, noise):
    from ai_edge_litert.interpreter import Interpreter

    window = (0.05 * noise[:WINDOW_SAMPLES]).astype(np.float32)
    published = Interpreter(str(MODEL.find()))
    published.allocate_tensors()
    published.set_tensor(0, window)
    published.invoke()
    rounded = published.get_tensor(published.get_output_details()[0]["index"])[0]
    np.testing.assert_allclose(model(window), rounded, atol=1 / 256)
    assert (rounded == 0).sum() > 300 > (model(window) == 0).sum()


def test_how_audio_is_cut_up_changes_nothing(model, noise):
    ear = Ear(model, 22_050)
    pieces = np.split(0.05 * noise, np.sort(np.random.default_rng(0).integers(len(noise), size=30)))
    scores = np.concatenate([*map(ear.hear, pieces), ear.hear(noise[:0], last=True)])
    np.testing.assert_allclose(scores, Ear(model, 22_050).hear(0.05 * noise, last=True), atol=0.01)


def test_a_faint_sound_is_made_loud_but_a_rooms_own_hum_is_not(noise):
    levels = []

    def meter(window):
        levels.append(20 * np.log10(window.std()))
        return np.zeros(521)

    muted, hum, sound = (noise * 10 ** (level / 20) for level in (-150, -70, -45))
    Ear(meter, RATE, in_a_room=True).hear(np.concatenate([muted, hum, sound]))
    assert levels[12] == pytest.approx(-55, abs=4)
    assert levels[20] == pytest.approx(-30, abs=4)


async def test_only_scores_leave_and_the_recorder_ends_with_the_stream(plug_in, start_bridge, engine):
    fake = plug_in("microphone")
    start_bridge(fake.device)
    await until(lambda: engine.count("microphone_sound") >= 2)
    assert list(engine.batches) == ["microphone_sound"]
    assert engine.frames("microphone_sound").x.shape[1:] == (521,)
    engine.bridges.rest({"microphone"})
    await until(lambda: not fake.is_open)


async def test_an_address_cannot_make_alsa_write_a_file(plug_in, start_bridge, engine, tmp_path):
    start_bridge(replace(plug_in("microphone").device, address=f"tee:default,{tmp_path}/audio.raw"))
    await until(lambda: "a microphone's address is" in engine.problem("microphone"))


async def test_a_damaged_model_is_the_devices_problem(plug_in, start_bridge, engine, tmp_path, monkeypatch):
    fake = plug_in("microphone")
    (tmp_path / MODEL.name).write_bytes(MODEL.find().read_bytes()[:-1] + b"?")
    monkeypatch.setenv("ACTIVITY_DISCOVERY_MODELS", str(tmp_path))
    start_bridge(fake.device)
    await until(lambda: f"{tmp_path / MODEL.name}: is damaged" in engine.problem("microphone"))
    assert not fake.is_open
