"""Key moments: the few spans of a home's history that are worth a question."""

from .candidates import Candidates, find_candidates
from .embedding import squared_distances
from .selection import MOST_QUESTIONS, Prospect, Question, choose_questions
from .stretches import PAUSE

__all__ = [
    "MOST_QUESTIONS",
    "PAUSE",
    "Candidates",
    "Prospect",
    "Question",
    "choose_questions",
    "find_candidates",
    "squared_distances",
]
