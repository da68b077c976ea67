"""Camera entities that play given pictures, and a way through the steps that choose them."""

import io
from itertools import cycle

import pytest
from homeassistant.components.camera import Camera
from homeassistant.setup import async_setup_component
from PIL import Image
from pytest_homeassistant_custom_component.common import setup_test_component_platform

from custom_components.activity_discovery.const import DOMAIN
from tests.faces import FACE_MODELS


@pytest.fixture
def face_detector(monkeypatch):
    """Must come before the engine starts."""
    monkeypatch.setenv("ACTIVITY_DISCOVERY_MODELS", str(FACE_MODELS))


class PlayingCamera(Camera):
    def __init__(self, name, pictures):
        super().__init__()
        self._attr_name, self._pictures, self.taken = name, cycle(pictures), 0

    async def async_camera_image(self, width=None, height=None):
        self.taken += 1
        if isinstance(picture := next(self._pictures), Exception):
            raise picture
        return picture


async def add_cameras(hass, *cameras):
    setup_test_component_platform(hass, "camera", cameras)
    await async_setup_component(hass, "camera", {"camera": {"platform": "test"}})
    await hass.async_block_till_done()


def plain_picture(size):
    Image.new("RGB", size, "tan").save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()


async def try_model(flow, **entered):
    """Submit the model's form, and wait for the check."""
    assert (await flow.submit(**entered))["type"] == "progress"
    await flow._manager.hass.async_block_till_done()
    flow.result = await flow._manager.async_configure(flow.result["flow_id"])
    return flow.result


async def get_clips(hass):
    return (await hass.services.async_call(DOMAIN, "get_clips", blocking=True, return_response=True))["clips"]
