"""Names shared across the integration."""

import logging

DOMAIN = "activity_discovery"
TITLE = "Activity Discovery"
LOGGER = logging.getLogger(__package__)
