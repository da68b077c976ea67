"""The 15 activities that need no teaching, and the AudioSet classes that speak for and against each."""

from dataclasses import dataclass

from .classes import Tag

Tags = tuple[Tag, ...]


@dataclass(frozen=True)
class Sound:
    faint: float
    """The evidence that it gives from across a room. Activities are compared in these units."""
    threshold: float
    """The evidence from which it counts as heard."""
    seconds: float
    """Over which evidence is averaged."""
    hold: float
    """The longest pause within it."""
    own: Tags
    near: Tags = ()
    """Other names for much the same sound."""
    hints: Tags = ()
    """Its parents and neighbours in the ontology, which are often all that carries across a room."""
    rivals: Tags = ()
    """What it is mistaken for."""


_RAIN, _FIRE = (Tag.RAIN, Tag.RAIN_ON_SURFACE), (Tag.FIRE, Tag.CRACKLE)
_CLOCK, _TAP = (Tag.CLOCK, Tag.TICK_TOCK), (Tag.WATER_TAP, Tag.SINK)
_FURNITURE = (Tag.DOOR, Tag.SLIDING_DOOR, Tag.CUPBOARD, Tag.DRAWER)
_EATING = (Tag.CHEWING, Tag.CRUNCH)
_DRAUGHT = (Tag.AIR_CONDITIONING, Tag.WIND)

# Where several are on, the earlier names what the room is doing.
# fmt: off
ACTIVITIES = {
    "flushing_toilet": Sound(
        faint=0.02, threshold=0.1, seconds=3, hold=6,
        own=(Tag.TOILET_FLUSH,), hints=(Tag.GURGLING, Tag.GUSH, Tag.WATER), rivals=(*_RAIN, *_TAP),
    ),
    "brushing_teeth": Sound(
        faint=0.03, threshold=0.08, seconds=10, hold=15,
        own=(Tag.TOOTHBRUSH, Tag.ELECTRIC_TOOTHBRUSH), near=(Tag.GARGLING,), hints=(Tag.RUB, Tag.FILING),
        rivals=_FURNITURE,
    ),
    "shaving": Sound(
        faint=0.02, threshold=0.05, seconds=10, hold=15,
        own=(Tag.ELECTRIC_SHAVER,), hints=(Tag.BUZZ, Tag.ELECTRIC_TOOTHBRUSH), rivals=(Tag.MICROWAVE_OVEN,),
    ),
    "bathing": Sound(
        faint=0.07, threshold=0.2, seconds=20, hold=45,
        own=(Tag.BATHTUB,), near=(Tag.SPLASH, Tag.SLOSH), hints=(Tag.WATER, Tag.SPRAY, Tag.RAIN, Tag.DRIP, Tag.GUSH),
        rivals=(Tag.RAIN_ON_SURFACE, Tag.RAINDROP, Tag.TOILET_FLUSH, *_TAP),
    ),
    "chopping_food": Sound(
        faint=0.015, threshold=0.07, seconds=6, hold=15,
        own=(Tag.CHOPPING,), near=(Tag.CHOP,),
        hints=(Tag.WOOD, Tag.KNOCK, Tag.TAP, Tag.HAMMER, Tag.WHACK, Tag.DISHES, Tag.CUTLERY),
        rivals=(*_FURNITURE, *_CLOCK, *_EATING, Tag.COMPUTER_KEYBOARD, Tag.COIN, Tag.CHINK, Tag.CRUMPLING),
    ),
    "squeezing_juice": Sound(
        faint=0.02, threshold=0.018, seconds=5, hold=6,
        own=(Tag.BLENDER,), hints=(Tag.POWER_TOOL, Tag.DRILL, Tag.TOOLS, Tag.SEWING_MACHINE, Tag.GEARS),
        rivals=(*_CLOCK, *_FURNITURE, Tag.WOOD),
    ),
    "frying_food": Sound(
        faint=0.05, threshold=0.25, seconds=10, hold=20,
        own=(Tag.FRYING, Tag.SIZZLE), hints=(Tag.STIR, Tag.HISS, Tag.STEAM),
        rivals=(*_RAIN, *_FIRE, Tag.SPRAY, Tag.CRUMPLING),
    ),
    "vacuuming": Sound(
        faint=0.03, threshold=0.12, seconds=10, hold=15,
        own=(Tag.VACUUM_CLEANER,), near=(Tag.HAIR_DRYER,), hints=(Tag.WHIR, Tag.JET_ENGINE), rivals=_DRAUGHT,
    ),
    "washing": Sound(
        faint=0.05, threshold=0.25, seconds=5, hold=10,
        own=_TAP, hints=(Tag.WATER, Tag.FILL, Tag.POUR, Tag.TRICKLE), rivals=(*_RAIN, Tag.TOILET_FLUSH),
    ),
    "boiling_water": Sound(
        faint=0.03, threshold=0.05, seconds=15, hold=20,
        own=(Tag.BOILING,), near=(Tag.STEAM_WHISTLE,), hints=(Tag.STEAM, Tag.GURGLING, Tag.LIQUID),
        rivals=(*_RAIN, *_FIRE, Tag.SPRAY, Tag.STREAM),
    ),
    "microwave": Sound(
        faint=0.05, threshold=0.04, seconds=10, hold=10,
        own=(Tag.MICROWAVE_OVEN,), hints=(Tag.HUM, Tag.MAINS_HUM, Tag.MECHANICAL_FAN, Tag.BEEP), rivals=_DRAUGHT,
    ),
    "strolling": Sound(
        faint=0.03, threshold=0.08, seconds=6, hold=8,
        own=(Tag.FOOTSTEPS,), near=(Tag.SHUFFLE, Tag.RUN), hints=(Tag.WIND_NOISE,),
        rivals=(*_FIRE, *_CLOCK, Tag.CRUMPLING, Tag.CHEWING, Tag.WIND),
    ),
    "watching_tv": Sound(
        faint=0.05, threshold=0.08, seconds=6, hold=90,
        own=(Tag.TELEVISION,), hints=(Tag.RADIO,), rivals=(Tag.BLENDER, Tag.VACUUM_CLEANER),
    ),
    "chatting": Sound(
        faint=0.7, threshold=0.4, seconds=8, hold=20,
        own=(Tag.SPEECH, Tag.CONVERSATION), near=(Tag.CHILD_SPEECH, Tag.NARRATION, Tag.CHATTER, Tag.LAUGHTER),
        rivals=(Tag.BABY_CRY, Tag.DOG),
    ),
    "music": Sound(
        faint=0.7, threshold=0.4, seconds=10, hold=15,
        own=(Tag.MUSIC,), near=(Tag.MUSICAL_INSTRUMENT, Tag.PIANO, Tag.SINGING),
    ),
}

TELEVISION = "watching_tv"
COOKING = ("chopping_food", "squeezing_juice", "frying_food", "boiling_water", "microwave")
ACCOMPANYING = (TELEVISION, "chatting", "music")
"""They go on beside anything, so they are never evidence against another."""

RUNNING_WATER = Sound(
    faint=0.05, threshold=0.15, seconds=8, hold=0,
    own=(*_TAP, Tag.BATHTUB), near=(Tag.FILL,), hints=(Tag.WATER, Tag.POUR, Tag.TRICKLE),
    rivals=(*_RAIN, Tag.TOILET_FLUSH, Tag.FRYING),
)
PERSON = Sound(
    faint=0.2, threshold=0.2, seconds=2, hold=0,
    own=(Tag.FOOTSTEPS, Tag.CHOPPING, Tag.DISHES, Tag.CUTLERY, Tag.COUGH, Tag.KEYS, *_EATING, *_FURNITURE),
)
# fmt: on
