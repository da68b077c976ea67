"""Away mode and the visitor pause. Neither suspends appliance alerts."""

from ..switches import Switch
from .client import CareClient

VISIT_MINUTES = 240

AWAY = Switch(
    key="away",
    is_on=lambda home: home.care.away,
    turn=lambda client, on: CareClient(client).set_away(on),
)
VISITOR = Switch(
    key="visitor",
    is_on=lambda home: home.care.visitor_until is not None,
    turn=lambda client, on: CareClient(client).pause_for_visitor(VISIT_MINUTES if on else 0),
    attributes=lambda home: {"until": home.care.visitor_until and home.care.visitor_until.isoformat()},
)
