"""The two ways in which getting a review's input can fail."""


class BadInput(Exception):
    """The user must change something. The message gives the cause, then the remedy."""


class Unavailable(Exception):
    """Something outside did not answer or is overloaded. The same request may work later."""
