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


class OtherHomeError(EngineError):
    key = "other_home"


class RefusedError(EngineError, ServiceValidationError):
    key = "refused"


class VersionError(EngineError):
    """The two sides share no protocol."""


class EngineTooOldError(VersionError):
    key = "update_engine"


class EngineTooNewError(VersionError):
    key = "update_integration"
