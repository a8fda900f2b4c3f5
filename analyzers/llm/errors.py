"""The ways in which a call to a model fails. Each message gives the cause and the remedy."""


class ModelError(Exception):
    """This prompt got no answer. Another prompt may."""


class ModelMisconfigured(ModelError):
    """No call will work until someone changes a setting or pays a bill."""


class ModelUnavailable(ModelError):
    """The server is overloaded, broken or silent. The same call may work later."""

    def __init__(self, message: str, *, attempts: int = 4, wait: float | None = None) -> None:
        super().__init__(message)
        self.attempts = attempts
        """How many tries a failure of this kind is worth."""
        self.wait = wait
        """The seconds that the server asked for."""


class ModelUnreachable(ModelUnavailable):
    """Nothing answers at the address."""


class RequestRejected(ModelError):
    """The server objects to the request, perhaps only to an optional part of it."""

    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self.complaint = complaint
        """The server's own words."""


class NotFound(ModelMisconfigured):
    """The server knows no such model or route."""


class Overflow(ModelError):
    """The prompt does not fit the model's window."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window
        """The real window, where the failure shows it."""
