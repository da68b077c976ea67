"""Names shared across the integration."""

import logging

DOMAIN = "activity_discovery"
TITLE = "Activity Discovery"
FIRST_HOME = "first_home"
"""In an entry's data, once its engine has been replaced: the id that its entities' ids still begin with."""
LOGGER = logging.getLogger(__package__)
