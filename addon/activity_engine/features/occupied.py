"""Only occupied time is worth keeping."""

import msgspec

from .history import History
from .layout import survey
from .observer import VISIT_GAP, Observer

LEAD_IN = 30.0


def occupied_time(history: History) -> History:
    """The history without the signals of empty rooms, or of wearables that lie about."""
    if not history.signals:
        return history
    signals = {id: one[one.present] for id, one in history.signals.items()}
    for layout in [layout for layout in survey(history).values() if layout.is_fast]:
        signs = Observer(layout, history).signs()
        for id in layout.modalities:
            t = history.signals[id].t
            # The first tick stays, so that a sensor which starts in an empty room is watched from then on.
            signals[id] = history.signals[id][(signs.since(t) <= VISIT_GAP) | (signs.until(t) <= LEAD_IN) | (t == t[0])]
    return msgspec.structs.replace(history, signals=signals)
