"""Frames from a room's camera while it is being taught, and the blurred clips that are cut from them."""
