"""Looking back over episodes."""
