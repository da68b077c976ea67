"""A real engine and a real Home Assistant on loopback, for the demo and the tests."""
