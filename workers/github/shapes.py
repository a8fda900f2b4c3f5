"""The parts that many of GitHub's replies and deliveries share."""

from typing import Annotated

import msgspec

from workers.github.address import COMMIT_PATTERN

Identifier = Annotated[int, msgspec.Meta(ge=1, le=2**63 - 1)]
"""GitHub's number for a thing, as far as the database can hold it."""
CommitId = Annotated[str, msgspec.Meta(pattern=COMMIT_PATTERN)]


class User(msgspec.Struct):
    login: str
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Repository(msgspec.Struct):
    full_name: str
    id: Identifier | None = None


class KnownRepository(msgspec.Struct):
    """Where its id is needed, which outlasts a rename."""

    full_name: str
    id: Identifier


class Numbered(msgspec.Struct):
    """Something of which only the number is read, such as an installation."""

    id: Identifier


class Post(msgspec.Struct, kw_only=True):
    """A comment or a review."""

    id: Identifier
    user: User | None = None
    """None once the account is deleted."""
    body: str | None = None
    in_reply_to_id: Identifier | None = None

    @property
    def login(self) -> str:
        """In lower case."""
        return self.user.login.lower() if self.user else ""


class Event(msgspec.Struct, kw_only=True):
    """A delivery about one repository."""

    repository: Repository
    installation: Numbered | None = None

    @property
    def installation_id(self) -> int | None:
        return self.installation.id if self.installation else None
