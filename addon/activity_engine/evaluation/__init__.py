"""How well a home's activities are recognised on visits that were held out, and what each sensor adds."""

from .figures import Figure, figures
from .results import Evaluation, basis_of

__all__ = ["Evaluation", "Figure", "basis_of", "figures"]
