"""A static finding's identity, which stays the same when lines move or code is reformatted."""

import hashlib
import re


def fingerprint(rule: str, path: str, symbol: str, code: str, occurrence: int) -> str:
    """`occurrence` counts the earlier copies of the code in the same symbol."""
    identity = "\0".join([rule, path, symbol, normalised(code), str(occurrence)])
    return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:32]


def normalised(code: str) -> str:
    """Without what a formatter changes: spaces, the kind of quotes, and final commas."""
    return re.sub(r",(?=[)\]}])", "", "".join(code.split()).replace("'", '"'))
