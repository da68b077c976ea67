"""What people said was happening, and what follows for moments that nobody was asked about."""

from .answer import NOTHING, Answer, Label, check_answer, read_answers, spans_of
from .spreading import Verdicts, spread

__all__ = ["NOTHING", "Answer", "Label", "Verdicts", "check_answer", "read_answers", "spans_of", "spread"]
