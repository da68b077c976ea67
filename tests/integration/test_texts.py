"""The files beside the code agree with it, and the manual's automations run."""

import json
import re
import tomllib
from itertools import product
from pathlib import Path

import yaml
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_get_all_descriptions
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.activity_discovery import errors
from custom_components.activity_discovery.care.alerts import UNREACHABLE
from custom_components.activity_discovery.care.watched import ROLES
from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.models import STATUSES

ROOT = Path(__file__).parents[2]
INTEGRATION = ROOT / "custom_components" / DOMAIN
TEXTS = json.loads((INTEGRATION / "translations/en.json").read_text())
ICONS = json.loads((INTEGRATION / "icons.json").read_text())
TARGETING = {"metadata", *map(str, cv.ENTITY_SERVICE_FIELDS)}
EXAMPLES = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/entities.md").read_text(), re.DOTALL)


def test_all_parts_have_one_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert json.loads((INTEGRATION / "manifest.json").read_text())["version"] == version
    assert yaml.safe_load((ROOT / "addon/config.yaml").read_text())["version"] == version


def keys_in_code(pattern):
    found = {key for path in INTEGRATION.rglob("*.py") for key in re.findall(pattern, path.read_text())}
    assert found
    return found


def test_every_error_and_repair_has_a_text_wherever_it_can_appear():
    kinds = [error for error in vars(errors).values() if hasattr(error, "key")]
    keys = {error.key for error in kinds}

    assert keys | keys_in_code(r'translation_domain=DOMAIN,\s+translation_key="(\w+)"') == TEXTS["exceptions"].keys()
    for flow, part in product(("config", "options"), ("error", "abort")):
        assert keys - {errors.OtherHomeError.key} <= TEXTS[flow][part].keys()
    mismatches = {error.key for error in kinds if issubclass(error, errors.MismatchError)}
    assert mismatches | keys_in_code(r'async_raise_issue\([^"\n]*"[^"]+", "(\w+)"') == TEXTS["issues"].keys()


def test_every_sentence_and_step_has_a_text():
    alerts = set(
        re.findall(r'^    [A-Z_]+ = "(\w+)"$', (ROOT / "addon/activity_engine/care/views.py").read_text(), re.M)
    )
    said = keys_in_code(r'say\([\w.]+, "(\w+)"') | {f"alert_{kind}" for kind in (*alerts, UNREACHABLE)}
    said |= {f"role_{role}" for role in ROLES} | {f"log_{what}" for what in keys_in_code(r'\.note\("(\w+)"')}

    assert alerts
    assert said <= TEXTS["common"].keys()
    assert keys_in_code(r'_form\("(\w+)"') <= {*TEXTS["config"]["step"], *TEXTS["options"]["step"]}


def test_every_entity_has_a_text_and_an_icon():
    keys = keys_in_code(r'(?:_attr_translation_key = |\bkey=)"(\w+)"')
    texts, icons = ({key for domain in table["entity"].values() for key in domain} for table in (TEXTS, ICONS))

    assert keys == texts
    assert icons == keys - {"alert", "zone", "episodes"}  # Their device class or domain gives one.


def test_every_sound_in_the_manual_has_a_name_and_an_icon():
    sounds = set(re.findall(r"^\| `(\w+)` \|.* s \|$", (ROOT / "docs/sound.md").read_text(), re.MULTILINE))

    for table in (TEXTS, ICONS):
        assert table["entity"]["sensor"]["activity"]["state"].keys() == sounds | set(STATUSES)


def test_steps_that_both_flows_have_read_the_same():
    shared = {
        name: step for name, step in TEXTS["options"]["step"].items() if name not in ("init", "limits", "questions")
    }

    assert shared == {name: TEXTS["config"]["step"][name] for name in shared}


async def test_every_action_and_field_is_described(hass):
    await async_setup_component(hass, DOMAIN, {})
    descriptions = (await async_get_all_descriptions(hass))[DOMAIN]

    for name, action in hass.services.async_services_for_domain(DOMAIN).items():
        # An action on entities wraps its schema, and adds the fields that name them.
        schema = action.schema if isinstance(action.schema.schema, dict) else action.schema.schema.validators[0]
        fields = set(map(str, schema.schema)) - (TARGETING if "target" in descriptions[name] else set())
        assert descriptions[name]["fields"].keys() == TEXTS["services"][name].get("fields", {}).keys() == fields
        assert name in ICONS["services"]


async def add_the_manuals_automations(hass):
    await async_setup_component(hass, "automation", {"automation": list(map(yaml.safe_load, EXAMPLES))})


async def test_the_manuals_automations_fire(hass):
    actions = [("fan", "turn_on"), ("persistent_notification", "create"), (DOMAIN, "answer_now")]
    await async_setup_component(hass, "event", {})
    await add_the_manuals_automations(hass)
    calls = [async_mock_service(hass, *action) for action in actions]
    ended = {"event_type": "ended", "reason": "left", "activity": "Cooking"}

    for state, time in (("off", "2027-01-01T12:00:00+00:00"), ("on", "2027-01-01T12:05:00+00:00")):
        hass.states.async_set("binary_sensor.kitchen_cooking", state)
        hass.states.async_set("event.kitchen_episode", time, ended)
        await hass.async_block_till_done()
    hass.states.async_set("input_button.making_tea", time)
    await hass.async_block_till_done()

    assert list(map(len, calls)) == [1] * len(EXAMPLES)
