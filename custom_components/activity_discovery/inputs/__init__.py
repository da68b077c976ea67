"""The entities that the engine learns from: choosing them, following them, and sending their states."""
