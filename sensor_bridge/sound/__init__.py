"""From audio to AudioSet class scores. No other code handles audio, and none of it is kept or passed on."""
