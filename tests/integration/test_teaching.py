"""From a camera entity to named entities, with a stand-in for the remote model alone."""

import io
import logging

import pytest
from homeassistant.core import Context
from homeassistant.exceptions import Unauthorized
from homeassistant.setup import async_setup_component
from PIL import Image

from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.coordinator import client_for
from custom_components.activity_discovery.diagnostics import async_get_config_entry_diagnostics
from custom_components.activity_discovery.texts import as_code
from tests.engine.model_server import SEEN, colour_name, completion, images_in, model_server, prompt_in, refusal
from tests.integration.cameras import (  # noqa: F401
    PlayingCamera,
    add_cameras,
    face_detector,
    get_clips,
    plain_picture,
    try_model,
)
from tests.integration.helpers import act, add_entry, eventually, repairs, set_states, wait_for_state
from tests.integration.kitchen import WASHING_UP
from tests.integration.test_flows import config_flow, options_flow

pytestmark = pytest.mark.usefixtures("face_detector", "kitchen")

KEY = "sk-0123456789-secret"
SWITCH, CLIPS = "switch.activity_discovery_camera_teaching", "sensor.activity_discovery_clips_waiting"


def sighted(body):
    if "disc" not in prompt_in(body):
        return completion(SEEN)
    return completion({"colour": colour_name(*Image.open(io.BytesIO(images_in(body)[0])).getpixel((320, 240)))})


@pytest.fixture
async def server(stack):
    server = await stack.enter_async_context(model_server())
    server.reply = sighted
    return server


async def test_a_camera_and_a_model_name_what_happens(hass, new_engine, server, caplog):
    caplog.set_level(logging.DEBUG, "custom_components")
    camera = PlayingCamera("Kitchen", [plain_picture((1280, 960)), OSError("rtsp://me:hunter2@camera.invalid")])
    await add_cameras(hass, camera)
    flow = await config_flow(hass)
    await flow.submit(**new_engine.connection)
    while flow.result["step_id"] != "camera":
        await flow.submit(**{"entities": list(WASHING_UP)} if flow.result["step_id"] == "entities" else {})
    await flow.submit(**{"Kitchen ": "camera.kitchen"})
    await try_model(flow, url=server.url, model="eye", api_key=KEY)
    await flow.submit()
    while flow.result["type"] == "form":
        await flow.submit()
    entry = flow.result["result"]

    await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    assert (await wait_for_state(hass, SWITCH, "on")).attributes["until"]
    assert camera.taken == 0

    set_states(hass, WASHING_UP)
    await eventually(lambda: camera.taken > 3, "stills")
    await act(hass, "find_clips")
    await wait_for_state(hass, CLIPS, "1")
    (clip,) = await get_clips(hass)
    assert len(server.bodies) == 1  # The check.
    assert [one["title"] for one in hass.data["persistent_notification"].values()] == ["Clips are waiting"]

    await hass.services.async_call("switch", "turn_off", {"entity_id": SWITCH}, blocking=True)
    await wait_for_state(hass, SWITCH, "off", recording=[])
    taken = camera.taken
    await act(hass, "approve_clips")
    await wait_for_state(hass, CLIPS, "0", kept=0)
    assert [Image.open(io.BytesIO(one)).size for one in images_in(server.bodies[1])] == [(640, 480)] * clip["frames"]
    await wait_for_state(hass, "binary_sensor.kitchen_washing_dishes", "on")
    await wait_for_state(hass, "binary_sensor.kitchen_sink_occupancy")

    def counts():
        return [int(hass.states.get(f"sensor.activity_discovery_model_{what}").state) for what in ("calls", "tokens")]

    await eventually(lambda: counts() == [len(server.bodies), 120 * len(server.bodies)], "every call to be counted")

    assert camera.taken == taken
    assert list(new_engine.folder.rglob("*.jpg")) == []
    assert not hass.data["persistent_notification"]
    assert not repairs(hass)
    logs = caplog.text + new_engine.folder.with_suffix(".log").read_text()
    written = f"{logs} {await async_get_config_entry_diagnostics(hass, entry)} {entry.as_dict()}"
    assert KEY not in written
    assert "hunter2" not in written


async def test_a_model_is_checked_and_consent_does_not_pass_to_the_next(hass, new_engine, server):
    entry, client = await add_entry(hass, new_engine.connection), client_for(hass, new_engine.connection)
    assert not hass.states.get(SWITCH)
    flow = await options_flow(hass, entry, "model")
    assert (await flow.submit(url=server.url))["errors"] == {"base": "model_needed"}

    server.reply = lambda body: refusal(404, "no such model")
    failed = await try_model(flow, url=server.url, model="eye")
    assert "404: no such model" in failed["description_placeholders"]["detail"]
    assert flow.prefilled("url") == server.url

    server.reply = sighted
    await try_model(flow, url=server.url, model="eye")
    await flow.submit(send_clips_unasked=True)
    for model, is_kept in (("eye", True), ("another", False)):
        flow = await options_flow(hass, entry, "model")
        await try_model(flow, url=server.url, model=model)
        assert flow.prefilled("send_clips_unasked") is is_kept
        assert (await client.settings())["endpoint"]["send_clips_unasked"] is is_kept

    await (await options_flow(hass, entry, "model")).submit()
    assert (await client.settings())["endpoint"] is None


async def test_only_administrators_approve(hass, hass_read_only_user):
    await async_setup_component(hass, DOMAIN, {})

    with pytest.raises(Unauthorized):
        await hass.services.async_call(DOMAIN, "approve_clips", {}, True, Context(user_id=hass_read_only_user.id))


def test_a_models_words_cannot_become_markdown():
    assert as_code("`\n\n![](http://model.invalid)") == "`![](http://model.invalid)`"
