"""What goes to a model and what comes back, in terms that no one API owns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Stop = Literal["finished", "cut", "refused", "broken"]
"""`cut` is by the token limit; `broken` is by a fault of the server."""


@dataclass(frozen=True)
class Prompt:
    system: str
    """The same in many calls, so that providers can cache it."""
    user: str
    schema: Mapping[str, Any] | None = None
    """Enforced only by some servers, so `system` must describe the format too."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str
    reasoning: str
    stop: Stop
    input_tokens: int
    """The cached ones included."""
    cached_tokens: int
    output_tokens: int
    is_counted: bool
    """The server gave `input_tokens`. Otherwise that is an estimate."""

    @property
    def answer(self) -> str:
        """Some servers file a model's whole output under its reasoning."""
        return self.text if self.text.strip() else self.reasoning


@dataclass(frozen=True, kw_only=True)
class Limits:
    window: int
    output: int


@dataclass
class Transcript:
    """A reply while it arrives. A count of zero is one that the server did not give."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    length: int = 0
    stop: Stop | None = None
    closed: bool = False
    """The server has said that nothing follows."""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0

    def add(self, *, text: object = None, reasoning: object = None) -> None:
        for parts, part in ((self.text, text), (self.reasoning, reasoning)):
            if isinstance(part, str):
                parts.append(part)
                self.length += len(part)


@dataclass(frozen=True)
class Request:
    url: str
    body: Json | None = None
    """None makes it a GET."""


def object_in(parent: object, key: str) -> Json:
    """Servers leave out, null or misshape any field, so each is read with a fallback."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def objects_in(parent: Json, key: str) -> list[Json]:
    value = parent.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count_in(parent: Json, key: str) -> int:
    value = parent.get(key)
    return value if isinstance(value, int) and 0 < value < 2**31 else 0
