"""Reads sensors and streams their frames to an engine."""
