"""Puts questions to a language or vision model, at any endpoint that speaks the OpenAI protocol."""

from .asking import Ledger, Model
from .dialect import Dialect
from .endpoint import Endpoint
from .errors import CapError, ModelError, WithdrawnError
from .replies import Tokens

__all__ = ["CapError", "Dialect", "Endpoint", "Ledger", "Model", "ModelError", "Tokens", "WithdrawnError"]
