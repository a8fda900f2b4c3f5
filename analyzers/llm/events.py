"""Bytes of a response to JSON events: server-sent events, JSON lines, or one plain document."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from analyzers.llm.errors import ModelError, ModelMisconfigured, ModelUnavailable
from analyzers.llm.exchange import Json

END_OF_STREAM: Json = {"end of stream": True}
# A streamed token takes about 250 bytes, so this is room for over 200,000 of them.
_MOST_BYTES = 64 * 2**20
_SSE_FIELD = re.compile(rb"(data|event|id|retry|error)?:")


def read_events(chunks: Iterable[bytes]) -> Iterator[Json]:
    """Tells the format from the first line, since servers and proxies mislabel it."""
    lines = _lines(chunks)
    first = next((line for line in lines if line.strip()), b"").removeprefix(codecs.BOM_UTF8)
    if not first:
        return
    if _SSE_FIELD.match(first):
        yield from _server_sent(first, lines)
    elif not first.lstrip().startswith(b"{"):
        raise ModelMisconfigured(
            "The model server answered with a page that is not JSON. Check REVMEND_MODEL_URL."
        )
    elif (event := _parse(first)) is not None:
        yield event
        yield from (_require(line) for line in lines if line.strip())
    else:
        yield _require(b"\n".join([first, *lines]))


def _server_sent(first: bytes, rest: Iterator[bytes]) -> Iterator[Json]:
    pending = b""
    line: bytes | None = first
    while line is not None:
        name, _, value = line.partition(b":")
        if name == b"data" and value.strip() == b"[DONE]":
            if pending.strip():
                raise _broken()
            yield END_OF_STREAM
        elif name == b"error":  # Older llama.cpp.
            yield {"error": _parse(value) or value.decode(errors="replace")}
        elif name == b"data":
            # Some servers omit the blank line, so an event ends as soon as it is whole.
            pending += value
            if pending.rstrip().endswith(b"}") and (event := _parse(pending)) is not None:
                pending = b""
                yield event
        elif not line and pending.strip():
            raise _broken()
        line = next(rest, None)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Splits bytes, not text: `str.splitlines` would also split at a U+2028 inside a string."""
    received = 0
    unfinished = bytearray()
    for chunk in chunks:
        received += len(chunk)
        if received > _MOST_BYTES:
            raise ModelError(
                f"The model server sent over {_MOST_BYTES >> 20} MB for one reply. "
                "Check REVMEND_MODEL_URL and the server's log."
            )
        *ended, last = chunk.split(b"\n")
        for part in ended:
            yield bytes(unfinished + part).removesuffix(b"\r")
            unfinished.clear()
        unfinished += last
    if unfinished:
        yield bytes(unfinished)


def _parse(data: bytes) -> Json | None:
    try:
        event = json.loads(data.decode(errors="replace"), strict=False)
    except (ValueError, RecursionError):
        return None
    return event if isinstance(event, dict) else None


def _require(data: bytes) -> Json:
    event = _parse(data)
    if event is None:
        raise _broken()
    return event


def _broken() -> ModelUnavailable:
    return ModelUnavailable(
        "The model server sent broken JSON. Check its log, and any proxy in front of it."
    )
