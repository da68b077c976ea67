"""What can go wrong in talking to the engine. Each key names a text that says what to do."""

from typing import ClassVar

from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from .const import DOMAIN


class EngineError(HomeAssistantError):
    """The engine did not do as asked."""

    key: ClassVar[str]

    def __init__(self, detail: str = "") -> None:
        self.detail, self.placeholders = detail, {"detail": detail}
        super().__init__(
            translation_domain=DOMAIN, translation_key=self.key, translation_placeholders=self.placeholders
        )


class CannotConnectError(EngineError):
    key = "cannot_connect"


class UnexpectedReplyError(EngineError):
    key = "unexpected_reply"


class WrongTokenError(EngineError):
    key = "invalid_auth"


class RefusedError(EngineError, ServiceValidationError):
    key = "refused"


class MismatchError(EngineError):
    """The two sides do not belong together, and only the user can change that."""


class OtherHomeError(MismatchError):
    key = "other_home"


class EngineTooOldError(MismatchError):
    key = "update_engine"


class EngineTooNewError(MismatchError):
    key = "update_integration"
