import time


def zone_at_noon():
    """A time zone in which "today" holds the last hours, and does not end during a test."""
    return f"Etc/GMT{time.gmtime().tm_hour - 12:+d}"
