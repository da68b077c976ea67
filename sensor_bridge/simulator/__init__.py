"""A simulated kitchen, for the demo, tests and timings. It says nothing about accuracy in a real home."""

from sensor_bridge.simulator.kitchen import ROOM, Simulation, live_readings, simulate
from sensor_bridge.simulator.script import ACTIVITIES

__all__ = ["ACTIVITIES", "ROOM", "Simulation", "live_readings", "simulate"]
