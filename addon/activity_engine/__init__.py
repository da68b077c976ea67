"""Finds, names and recognises the activities that a home's sensors can tell apart."""
