"""Consolidates a vision model's descriptions into zones, activities and groups."""

from .asking import Ask

__all__ = ["Ask"]
