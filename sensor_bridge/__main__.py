"""Lets the engine start the bridge with its own interpreter."""

from sensor_bridge.cli import main

main()
