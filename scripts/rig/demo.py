"""Runs the engine, a simulated kitchen and a real Home Assistant with the integration set up."""

import argparse
import asyncio
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .engine import Engine
from .home_assistant import USERNAME, HomeAssistant
from .processes import RigError, run, until

LESSON_MINUTES = 20
CONFIGURATION = {"homeassistant": {"name": "Simulated home", "country": "GB"}, "history": {}, "logbook": {}}


async def demo(folder: Path, check: bool) -> None:
    engine = Engine(folder / "engine")
    hass = HomeAssistant(folder / "home-assistant", CONFIGURATION)
    say(f"Teaching the engine from {LESSON_MINUTES} minutes in a simulated kitchen…")
    run("sensor-bridge", "simulate", "--out", folder / "lesson", "--minutes", LESSON_MINUTES)
    engine.teach(folder / "lesson")
    say("Starting the engine and Home Assistant…")
    async with engine.serving(), hass.started():
        await hass.set_up_integration({"user": engine.connection, "rooms": {"rooms": ["kitchen"]}})
        async with engine.fed_by("simulate", "--seed", 1):
            say("Waiting for the simulated person to do something…")
            entity_id = await until(lambda: activity_under_way(hass), "an activity to turn on")
            print(f"{entity_id} is on.", flush=True)
            if not check:
                await show_the_way(hass, engine)
                await asyncio.Event().wait()


async def activity_under_way(hass: HomeAssistant) -> str | None:
    states = await hass.request("GET", "states")
    return next((one["entity_id"] for one in states if one["state"] == "on" and "answers" in one["attributes"]), None)


async def show_the_way(hass: HomeAssistant, engine: Engine) -> None:
    # As JSON, since that is how replies are read.
    template = "{{ device_id('sensor.kitchen_activity') | to_json }}"
    device_id = await hass.request("POST", "template", {"template": template})
    print(
        f"\nWatch the kitchen at {hass.url}/config/devices/device/{device_id}",
        f"Log in as {USERNAME}, with the password {hass.password}",
        f"The panel is at {engine.url}, with the token {engine.connection['token']}",
        "The person and the sensors are simulated. Press Ctrl+C to stop; nothing is kept.",
        sep="\n",
        flush=True,
    )


def say(progress: str) -> None:
    print(progress, file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("--check", action="store_true", help="exit as soon as an activity has turned on")
    arguments = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell turns it off for a job in the background.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        with TemporaryDirectory() as folder:
            asyncio.run(demo(Path(folder), arguments.check))
    except RigError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped before an activity had turned on." if arguments.check else 0)


if __name__ == "__main__":
    main()
