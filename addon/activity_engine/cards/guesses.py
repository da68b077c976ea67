"""Names for a moment in a room that has none yet, from what was used, the kind of room and the time of day."""

from datetime import datetime
from typing import NamedTuple

from ..answers import NOTHING
from ..recording.room_words import BATHROOM, BEDROOM, DINING, GARAGE, HALL, KITCHEN, LIVING, OFFICE, TOILET
from .clues import Clue

_MEAL = "fridge freezer pantry groceries plates toaster microwave cupboard drawer"
_HOT = "hob stove cooktop cooker oven range burner hood pans fryer herd backofen kochfeld"
_SEAT = "sofa couch armchair seat"


class _Guess(NamedTuple):
    name: str
    things: str = ""
    rooms: str = ""
    hours: tuple[int, int] = (0, 24)
    minutes: tuple[float, float] = (0, 1440)


_GUESSES = [
    _Guess("Cooking", _HOT, KITCHEN, minutes=(2, 240)),
    _Guess("Making breakfast", _MEAL, KITCHEN, (5, 11), (1, 60)),
    _Guess("Making lunch", _MEAL, KITCHEN, (11, 15), (2, 90)),
    _Guess("Making dinner", _MEAL, KITCHEN, (17, 21), (2, 180)),
    _Guess("Making coffee", "coffee espresso kaffeemaschine"),
    _Guess("Making tea", "kettle wasserkocher"),
    _Guess("Getting a snack or a drink", "fridge cups glasses pantry kühlschrank", KITCHEN, minutes=(0, 6)),
    _Guess("Washing up", "dishwasher sink tap faucet geschirrspüler", KITCHEN),
    _Guess("Eating", "table chair", DINING, minutes=(3, 180)),
    _Guess("Watching TV", "tv television fernseher roku chromecast projector", LIVING, minutes=(3, 720)),
    _Guess("Gaming", "xbox playstation ps5 console"),
    _Guess("Listening to music", "speaker sonos radio stereo spotify"),
    _Guess("Sleeping", "bed bett", BEDROOM, (20, 10), (30, 1440)),
    _Guess("Napping", "bed bett", BEDROOM, (10, 20), (15, 300)),
    _Guess("Getting dressed", "wardrobe closet dresser", BEDROOM, minutes=(0, 30)),
    _Guess("Relaxing", _SEAT, f"{LIVING} {BEDROOM}"),
    _Guess("Showering", "shower dusche bathtub humidity", BATHROOM, minutes=(3, 90)),
    _Guess("Using the toilet", "toilet flush", f"{TOILET} {BATHROOM}", minutes=(0, 30)),
    _Guess("Brushing teeth", "toothbrush basin sink tap", BATHROOM, minutes=(0, 10)),
    _Guess("Washing and grooming", "basin sink tap cabinet mirror", BATHROOM, minutes=(0, 45)),
    _Guess("Doing laundry", "washing washer dryer iron waschmaschine", "laundry utility"),
    _Guess("Working", "desk computer pc laptop monitor printer", OFFICE, minutes=(3, 720)),
    _Guess("Exercising", "treadmill rower", "gym"),
    _Guess("Leaving or coming home", "front exit maindoor haustür", f"{HALL} {GARAGE}", minutes=(0, 10)),
    _Guess("Being out", "", HALL, minutes=(30, 1440)),
    _Guess("Working in the garage", "workbench saw drill", f"{GARAGE} workshop", minutes=(4, 720)),
    _Guess("Gardening", "", "garden yard greenhouse", (6, 21), (4, 720)),
    _Guess("Fetching something", "", f"{GARAGE} pantry basement cellar attic shed", minutes=(0, 4)),
    _Guess("Passing through", "", f"{HALL} {GARAGE} {LIVING} {DINING} {KITCHEN}", minutes=(0, 2)),
]
ROOM_WORDS = {word for guess in _GUESSES for word in guess.rooms.split()}
_FOR_THE_ROOM = 0.2
_UNSEEN = {"Sleeping", "Napping", "Relaxing", "Showering", "Using the toilet", "Being out"}


def guess_names(place: str, start: datetime, end: datetime, clues: list[Clue], *, quiet: bool) -> list[str]:
    """The likeliest first. A thing that was used counts for more than the room that it is in."""
    minutes = (end.timestamp() - start.timestamp()) / 60
    hour = (start + (end - start) / 2).hour
    around = set(place.lower().replace("_", " ").split()).union(*(clue.words for clue in clues)) & ROOM_WORDS
    scores = {}
    for name, things, rooms, (first, last), (shortest, longest) in _GUESSES:
        at_home = bool(around.intersection(rooms.split()))
        used = max((clue.weight for clue in clues if clue.words.intersection(things.split())), default=0)
        if shortest <= minutes <= longest and (hour - first) % 24 < (last - first - 1) % 24 + 1:
            # A tap is for washing up in a kitchen, and not in a bathroom.
            scores[name] = used * (1 if at_home or not (around and rooms) else 0.3) + _FOR_THE_ROOM * at_home
    guesses = sorted((name for name in scores if scores[name] >= _FOR_THE_ROOM), key=lambda name: -scores[name])
    if quiet:
        return [*(name for name in guesses if name in _UNSEEN), NOTHING]
    return guesses or ["Passing through" if minutes < 2 else "Tidying up"]
