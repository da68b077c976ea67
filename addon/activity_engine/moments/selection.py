"""One budget for all sensors and rooms: each question is the one that explains most of what is left."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import numpy as np

from ..features import Spans
from .candidates import Candidates
from .changes import surprise
from .clusters import representatives

MOST_QUESTIONS = 1000

_CHANGES_PER_SENSOR = 150
_MOST_PROPOSALS = 1200
_REACH = 0.24  # The squared distance over which a first answer explains other moments.
_FINER_AFTER = 25  # With more answers, each has less to explain.
_TRUST = 0.9  # An answer may be wrong, so it never settles a matter.
_LEAST_DOUBT = 0.6
_EXPLORED_AFTER, _MOST_KEENNESS = 10, 15
_SETTLED = 0.12  # With less need than this, a moment is neither new nor uncertain.
_LONG_AGO, _DAILY_FADE = 0.95, 0.6  # People forget, so of two about equal moments the later is asked about.
_CROWD_SAMPLE = 300
_PRIOR_ANSWERS = 6


class Question(msgspec.Struct, frozen=True):
    start: float
    end: float
    room: str
    settled: bool = False
    """Whether answers already agree about moments like it, so that it is asked only when more are wanted."""


@dataclass(frozen=True)
class Prospect:
    """A room's candidates, what has been asked, and how far the answers disagree about each candidate."""

    room: str
    candidates: Candidates
    asked: Spans
    doubt: np.ndarray
    busy: np.ndarray
    """How far the answers say that something was going on."""
    within: Spans | None = None
    """The time that can be asked about, if not all of it."""


def choose_questions(prospects: Iterable[Prospect], count: int) -> list[Question]:
    rooms = [_Coverage(prospect) for prospect in prospects if len(prospect.candidates)]
    questions: list[Question] = []
    while len(questions) < count and (rooms := [room for room in rooms if room.open.any()]):
        questions.append(max(rooms, key=lambda room: room.best_offer).take_best())
    return questions


def propose(candidates: Candidates, eligible: np.ndarray) -> np.ndarray:
    """Among the eligible, each sensor's typical moments, its sharpest changes, and the moments that those led to."""
    proposals = [np.empty(0, int)]
    for view in candidates.views.values():
        if len(rows := np.flatnonzero(eligible & ~np.isnan(view[:, 0]))):
            changes = rows[np.argsort(-surprise(view[rows]))[:_CHANGES_PER_SENSOR]]
            after = np.searchsorted(candidates.start, candidates.end[changes]).clip(max=len(view) - 1)
            proposals += [rows[representatives(view[rows])], changes, after]
    return np.intersect1d(np.concatenate(proposals), np.flatnonzero(eligible))


def _promise(prospect: Prospect, answered: np.ndarray) -> np.ndarray:
    """The more often the answer has been `nothing`, for a room's lulls or for the rest, the less is expected."""
    lull, promise = prospect.candidates.lull, np.sqrt(prospect.candidates.presence)
    for kind in (lull, ~lull):
        busy = prospect.busy[answered & kind]
        promise[kind] *= ((_PRIOR_ANSWERS + 2 * busy.sum()) / (_PRIOR_ANSWERS + len(busy))) ** 0.7
    return np.asarray(promise)


def _curiosity(prospect: Prospect) -> np.ndarray:
    """A room's first answers find its activities. Later ones do most good where those are mixed up."""
    keenness = min((len(prospect.asked) / _EXPLORED_AFTER) ** 2, _MOST_KEENNESS)
    return np.asarray(1 + keenness * prospect.doubt / (_LEAST_DOUBT + prospect.doubt))


class _Coverage:
    """How much each of a room's candidates still needs explaining, and which proposal would do most."""

    def __init__(self, prospect: Prospect) -> None:
        self._room, self._candidates = prospect.room, prospect.candidates
        candidates = prospect.candidates
        asked = candidates.share_within(prospect.asked)
        answered = asked > 0.75
        # A room's first questions are about times when someone was surely there.
        eligible = (asked < 0.01) & (~candidates.lull | answered.any())
        if prospect.within is not None:
            eligible &= candidates.share_within(prospect.within) > 0.75
        self._rows = np.random.default_rng(0).permutation(propose(candidates, eligible))[:_MOST_PROPOSALS]
        self._reach = _REACH / (1 + len(prospect.asked) / _FINER_AFTER) ** 0.5
        self._explains = self._likeness(self._rows)
        days = (candidates.end.max() - candidates.end[self._rows]) // 86_400
        self._freshness = _LONG_AGO + (1 - _LONG_AGO) * _DAILY_FADE**days
        self._promise = _promise(prospect, answered)
        self._worth = (self._weigh() * self._promise * _curiosity(prospect)).astype(np.float32)
        unexplained = (1 - self._likeness(np.flatnonzero(answered))).prod(axis=0)
        self._need = (unexplained * (_LEAST_DOUBT + prospect.doubt)).astype(np.float32)
        self.open = np.ones(len(self._rows), bool)
        self._appraise()

    def take_best(self) -> Question:
        best, settled = self._best, not self.best_offer[0]
        starts, ends = self._candidates.start[self._rows], self._candidates.end[self._rows]
        self.open &= (ends <= starts[best]) | (starts >= ends[best])
        self._need *= 1 - self._explains[best]
        self._appraise()
        return Question(round(float(starts[best]), 3), round(float(ends[best]), 3), self._room, settled)

    def _weigh(self) -> np.ndarray:
        """Square roots keep long activities, common ones and busy rooms from taking every question."""
        candidates = self._candidates
        worth = np.sqrt(candidates.length * candidates.presence) * candidates.variety
        some = np.arange(0, len(worth), len(worth) // _CROWD_SAMPLE + 1)
        worth /= np.sqrt(0.01 + worth[some] @ self._likeness(some) / worth[some].sum())
        return np.asarray(worth / np.sqrt(worth.sum()))

    def _appraise(self) -> None:
        """What is not settled comes first, and then what explains most."""
        unsettled = self.open & ((self._need * self._promise)[self._rows] > _SETTLED)
        gains = self._freshness * (self._explains @ (self._worth * self._need))
        gains = np.where(unsettled if unsettled.any() else self.open, gains, -1)
        self._best = int(np.append(gains, -1).argmax())
        self.best_offer = bool(unsettled.any()), float(gains.max(initial=-1))

    def _likeness(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(_TRUST * np.exp(-self._candidates.distances(rows) / self._reach))
