"""What passes between a process and its parser subprocess."""

from typing import IO, Literal

import msgspec
from msgspec import Struct

Product = Literal["facts", "form", "outline"]

_LENGTH_BYTES = 4


class Limits(Struct, frozen=True, array_like=True):
    """What one file may take."""

    file_bytes: int = 2 * 2**20
    memory_bytes: int = 640 * 2**20
    seconds: float = 10.0
    """Of processor time."""


class Request(Struct, frozen=True, array_like=True):
    product: Product
    grammar: str
    source: bytes
    """In UTF-8."""


class Parsed(Struct, frozen=True, array_like=True, tag=True):
    data: bytes
    """The product in MessagePack, so that it can be stored without being decoded."""
    words: str = ""
    """With facts, the file's entries for the inverted index."""


class Failed(Struct, frozen=True, array_like=True, tag=True):
    reason: str
    cause: Literal["file", "load", "set-up"] = "file"
    """Only a failure caused by the file is sure to happen again."""


Reply = Parsed | Failed


def send(stream: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    stream.write(len(data).to_bytes(_LENGTH_BYTES) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """The next message. Raises `EOFError` if the other side has gone."""
    header = stream.read(_LENGTH_BYTES)
    length = int.from_bytes(header)
    data = stream.read(length)
    if len(header) < _LENGTH_BYTES or len(data) < length:
        raise EOFError
    return data
