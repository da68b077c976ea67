"""Questions on a phone."""
