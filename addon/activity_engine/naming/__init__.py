"""Consolidates a vision model's descriptions into zones, activities and groups."""

from .asking import Ask, Consultation
from .draft import Draft

__all__ = ["Ask", "Consultation", "Draft"]
