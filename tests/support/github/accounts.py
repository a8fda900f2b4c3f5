"""The loopback GitHub's App and tokens, and what each may do."""

import secrets
import time
from dataclasses import dataclass
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.github.exchange import Refusal

APP_ID = "4242"
APP_SLUG = "revmend-test"
BOT_LOGIN = f"{APP_SLUG}[bot]"
WORKFLOW_LOGIN = "github-actions[bot]"
INSTALLATION_ID = 77
WEBHOOK_SECRET = "a secret for tests"
LEAST_PERMISSIONS = {"contents": "read", "metadata": "read", "pull_requests": "write"}


def new_private_key():
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    ).decode()


@cache
def app_private_key():
    return new_private_key()


@cache
def _app_public_key():
    return serialization.load_pem_private_key(app_private_key().encode(), None).public_key()


@dataclass
class Token:
    text: str
    login: str
    permissions: dict
    repositories: list | None
    """None for all."""
    expires_at: float


class Accounts:
    def __init__(self):
        self.permissions = {**LEAST_PERMISSIONS, "checks": "write"}
        """What the installation grants to tokens made from now on."""
        self.token_seconds = 3600
        self.tokens = {}

    def installation_token(self, repositories=None):
        text = (
            f"ghs_{APP_ID}_{secrets.token_hex(60)}.{secrets.token_hex(180)}.{secrets.token_hex()}"
        )
        expires_at = time.time() + self.token_seconds
        self.tokens[text] = Token(text, BOT_LOGIN, dict(self.permissions), repositories, expires_at)
        return self.tokens[text]

    def user_token(self, login="maintainer"):
        """The text of a token with which `login` reads and comments everywhere."""
        text = f"ghp_{secrets.token_hex(18)}"
        self.tokens[text] = Token(text, login, dict(LEAST_PERMISSIONS), None, float("inf"))
        return text

    def workflow_token(self, login=WORKFLOW_LOGIN, **permissions):
        """The text of a token as a workflow gets it."""
        text = f"ghs_{secrets.token_hex(18)}"
        self.tokens[text] = Token(text, login, LEAST_PERMISSIONS | permissions, None, float("inf"))
        return text

    def expire_tokens(self):
        for token in self.tokens.values():
            token.expires_at = 0

    def check_app(self, text):
        try:
            claims = jwt.decode(
                text or "",
                _app_public_key(),
                algorithms=["RS256"],
                issuer=APP_ID,
                options={"require": ["iat", "exp", "iss"]},
            )
        except jwt.InvalidTokenError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        if claims["exp"] > time.time() + 600:
            raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")

    def holder(self, text):
        token = self.tokens.get(text)
        if token is None or token.expires_at <= time.time():
            raise Refusal(401, "Bad credentials")
        return token

    def admit(self, text, repository, permission, level):
        """The login of whoever may do this with the token `text`; None for an anonymous reader."""
        token = self.holder(text) if text else None
        covered = token and (token.repositories is None or repository in token.repositories)
        if not repository.private and level == "read":
            return token.login if token else None
        if repository.private and not covered:
            raise Refusal(404, "Not Found")
        if token is None:
            raise Refusal(401, "Requires authentication")
        if not covered or token.permissions.get(permission) not in (level, "write"):
            raise Refusal(403, "Resource not accessible by integration")
        return token.login
