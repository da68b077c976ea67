"""Key moments: the few spans of a home's history that are worth a question."""

from .candidates import Candidates, find_candidates
from .selection import MOST_QUESTIONS, Prospect, Question, choose_questions

__all__ = ["MOST_QUESTIONS", "Candidates", "Prospect", "Question", "choose_questions", "find_candidates"]
