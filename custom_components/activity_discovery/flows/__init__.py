"""What the config flow and the options flow share. Each feature keeps its own steps."""
