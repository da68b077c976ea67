"""Finds, names and recognises the activities that a home's sensors can tell apart."""

from importlib.metadata import version

__version__ = version("activity-discovery")
