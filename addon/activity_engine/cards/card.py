"""A question with its summary and its suggested names. Only a person's choice makes one of those an answer."""

from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo

from msgspec.structs import asdict

from ..answers import Label
from ..features import Observer
from ..moments import Question
from ..recording import WHOLE_HOME, name_key
from ..tree import Tree
from .clues import find_clues, seen_by, sounds_heard
from .earlier import rank_earlier
from .guesses import ROOM_WORDS, guess_names
from .summary import summarise

_MOST_SUGGESTIONS = 5
_MOST_EARLIER = 3


class Card(Question, frozen=True, kw_only=True):
    summary: str
    suggestions: list[str]


def write_cards(
    questions: Sequence[Question], observer: Observer, labels: Sequence[Label], tree: Tree, room: str, zone: tzinfo
) -> list[Card]:
    """For questions about one room, which goes by this name."""
    cards, place = [], _place(room, observer)
    for question, earlier in zip(questions, rank_earlier(observer, labels, questions), strict=True):
        start, end = (datetime.fromtimestamp(time, zone) for time in (question.start, question.end))
        clues = find_clues(observer, place, question.start, question.end)
        seen, heard = (find(observer, question.start, question.end) for find in (seen_by, sounds_heard))
        summary = summarise(place, start, end, clues, seen, heard)
        guesses = guess_names(place, start, end, clues, quiet=not (clues or seen))
        names = [*map(tree.name, earlier[:_MOST_EARLIER]), *map(str.capitalize, heard), *guesses]
        cards.append(Card(**asdict(question), summary=summary, suggestions=_distinct(names)))
    return cards


def add_names(card: Card, names: Sequence[str], earlier: Iterable[str]) -> None:
    """Put better guesses after the room's earlier names, and before the other guesses."""
    known = set(map(name_key, earlier))
    first = [name for name in card.suggestions if name_key(name) in known]
    card.suggestions[:] = _distinct([*first, *names, *card.suggestions])


def _distinct(names: Iterable[str]) -> list[str]:
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(name_key(name), name)
    return list(by_key.values())[:_MOST_SUGGESTIONS]


def _place(room: str, observer: Observer) -> str:
    """Where rooms are unknown, the ids of all the entities may still begin with one."""
    firsts = {track.profile.id.rpartition(".")[2].partition("_")[0] for track in observer.tracks}
    if room == WHOLE_HOME and len(firsts) == 1 and firsts <= ROOM_WORDS:
        room = firsts.pop()
    return room.replace("_", " ").capitalize() if room.islower() else room
