"""Keeps credentials out of errors and logs."""

import re
from collections.abc import Iterable

from analyzers.security.secrets.masking import mask_text

MASK = "***"
_SHORTEST_SECRET = 8
"""Masking a shorter one, such as the password `revmend`, would garble ordinary words."""
_URL_CREDENTIALS = re.compile(r"(?<=://)(?!(?:USER)?:PASSWORD@HOST\b)[^\s/]+(?=@)")
"""But for the pattern by which a remedy shows where they go."""
_GITHUB_TOKEN_OR_JWT = re.compile(r"\b(?:gh[opsur]_|github_pat_|rvmd_|eyJ)[\w.-]{20,}")


def mask_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, MASK)
    return mask_text(_GITHUB_TOKEN_OR_JWT.sub(MASK, _URL_CREDENTIALS.sub(MASK, text)))
