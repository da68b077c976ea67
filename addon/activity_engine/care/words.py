"""Everything that care says: a key and values for those who translate, and the English."""

from msgspec import Struct

SENTENCES = {
    # Why an alert is on.
    "stove_unattended": "The stove has been on since {since}, and nobody has been near it for {minutes} minutes.",
    "stove_on_too_long": "The stove has been on since {since}, for more than {minutes} minutes.",
    "fridge_unattended": "The fridge has been open since {since}, and nobody has been near it for {minutes} minutes.",
    "fridge_warm": "The fridge has been too warm since {since}. Its door may be open.",
    "tap_unattended": "Water has been running since {since}, and nobody has been near it for {minutes} minutes.",
    "appliance_unattended": "{name} has been on since {since}, and nobody has been near it for {minutes} minutes.",
    "lost_while_on": "{name} showed that it was on from {since}, and then stopped reporting. It may still be on.",
    "still": "There has been no sign of life since {since}. The last was in: {room}.",
    "never_stirred": "There has been no sign of life since watching began, at {since}.",
    "long_stay": "Someone has been in one room since {since}, with no sign of life elsewhere: {room}.",
    "up_at_night": "Someone has been up and about since {since}.",
    "out_at_night": "Someone went out at {since}, and there has been no sign of life at home since.",
    "not_back": "Someone went out at {since} and has not come back.",
    "missed": "Not seen yet, and usual by {time}: {name}.",
    "unavailable": "Unavailable since {since}: {name}.",
    "silent": "Silent since {since}, far longer than usual: {name}.",
    "stuck": "Stuck on one reading since {since}: {name}.",
    "battery_low": "The battery is low in: {name}.",
    "paused": "Monitoring is paused in: {room}.",
    # What an alert rests on, or lacks.
    "covered": "Watched by: {name}.",
    "covered_by_timer": "Watched by: {name}. Nothing there senses people, so its time runs even while someone is near.",
    "covered_in_part": "Watched by: {name}. Only one room shows life, so the limit is doubled.",
    "needs_stove_sensor": "Needs the stove's power or heat. Gas needs heat sensing; unlit gas cannot be seen.",
    "needs_fridge_sensor": "Needs a contact on the fridge's door, a thermometer in it, or a thermal array facing it.",
    "needs_tap_sensor": "Needs a flow sensor, or a microphone near the tap.",
    "needs_appliance_sensor": "Needs a power, heat or on/off sensor on the appliance.",
    "needs_life_sensor": "Needs a motion, presence or door sensor.",
    "needs_two_rooms": "Needs a presence or motion sensor, and signs of life from a second room.",
    "needs_exit_sensor": "Needs a contact on the outside door, and a sensor that shows life indoors.",
    "needs_battery_sensor": "None of the sensors reports its battery.",
    "needs_sensor": "Needs a sensor.",
    "needs_habits": "Needs about ten ordinary days, to learn what is usual.",
    "turned_off": "Turned off in the limits.",
    # Habits.
    "usual_activity": "Usually seen by {time}: {name}.",
    "usual_room": "Someone has usually been in this room by {time}: {name}.",
    "usual_activity_again": "Usually seen between {start} and {time}: {name}.",
    "usual_room_again": "Someone has usually been in this room between {start} and {time}: {name}.",
    "usual_stillness": "By day, the home is seldom still for more than {hours} hours.",
    "usual_stay": "A stay seldom lasts more than {minutes} minutes in: {room}.",
    "usual_outing": "An outing seldom lasts more than {hours} hours.",
    # The daily summary.
    "first_sign": "The first sign of life today was at {time}.",
    "last_sign": "The latest sign of life was at {time}, in: {room}.",
    "no_sign": "There has been no sign of life today.",
    "did": "{name}: {minutes} minutes, last at {time}.",
    "alerted": "At {time}: {alert}",
    "no_alerts": "There were no alerts in the last 24 hours.",
    "away": "Away mode is on.",
}


class Words(Struct, frozen=True):
    key: str
    values: dict[str, str]
    text: str


def say(key: str, **values: str | float) -> Words:
    texts = {name: value if isinstance(value, str) else f"{round(value, 1):g}" for name, value in values.items()}
    return Words(key, texts, SENTENCES[key].format_map(texts))
