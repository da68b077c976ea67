"""Questions as a person sees them: what the sensors showed, and names to choose from."""

from .card import Card, add_names, write_cards

__all__ = ["Card", "add_names", "write_cards"]
