"""What the client needs to know about an API. Implementations do no I/O."""

from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from analyzers.llm.exchange import Json, Limits, Prompt, Request, Transcript

TEMPERATURE = 0.2
"""Low, for steady reviews; at zero, small models repeat themselves without end."""
GUESSED_PATH = "guessed path"
"""Among the refused options: the `/v1` that was added to the operator's URL."""


class WindowProbe(NamedTuple):
    request: Request
    read: Callable[[Json], int]
    """The window in the server's answer, or 0."""


class Api(Protocol):
    @property
    def default_window(self) -> int: ...

    @property
    def options(self) -> Mapping[str, Sequence[str]]:
        """The optional fields of a request, each with the words by which a server refuses it."""

    def headers(self) -> dict[str, str]: ...

    def window_probes(self) -> Sequence[WindowProbe]: ...

    def request(self, prompt: Prompt, limits: Limits, refused: Set[str]) -> Request:
        """A streamed call without the `refused` options."""

    def read(self, event: Json, transcript: Transcript) -> None:
        """Takes in one event of a stream, or a whole reply that was not streamed."""
