"""Requests to the loopback GitHub, and its replies."""

from dataclasses import dataclass, field


@dataclass
class Request:
    method: str
    path: str
    """From the API's root."""
    query: dict
    headers: dict
    """With names in lower case."""
    body: object


@dataclass
class Reply:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status, message, *errors):
        body = {"message": message, "documentation_url": "https://docs.github.com/rest"}
        self.reply = Reply(status, {**body, "errors": list(errors)} if errors else body)
