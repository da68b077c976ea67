"""Alerts as Home Assistant shows them, and telling people of them. The rules themselves run in the engine."""
