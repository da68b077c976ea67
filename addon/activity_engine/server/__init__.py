"""The engine's network face: its API, and its links to bridges and to Supervisor."""
