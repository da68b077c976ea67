"""The weights of OrganicHAR, sections 5.3.3 and 5.4."""

MATCH = {"action": 60, "objects": 25, "location": 15}
"""Whether a description is of an activity."""

SIMILARITY = {"action": 0.20, "objects": 0.25, "location": 0.15, "purpose": 0.15, "access": 0.15, "related": 0.10}
"""How alike two activities are."""
