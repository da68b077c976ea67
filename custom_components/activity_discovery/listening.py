"""The switch that opens and closes the home's microphones."""

from .switches import Switch

LISTENING = Switch(
    key="listening",
    is_on=lambda snapshot: bool(snapshot.listening),
    turn=lambda client, on: client.change_settings({"listening": on}),
    exists=lambda snapshot: snapshot.listening is not None,
)
