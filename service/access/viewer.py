"""Who is asking, and what they may see and do."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from storage.access_tables import Role, TokenRow
from storage.scope import EVERYTHING, NOTHING, Scope


@dataclass(frozen=True, kw_only=True)
class Viewer:
    name: str
    actor: str
    """How verdicts and the audit log name them: a login, or `token:NAME`."""
    identity: str
    """Never given to another, as a revoked token's name may be."""
    role: Role
    scope: Scope
    """What they may see."""
    writable: Scope
    """Where they may start reviews and give verdicts."""
    maintained: Scope
    """Where they may delete learnings."""
    csrf_token: str = field(default="", repr=False)
    """Empty without a session."""

    @property
    def is_operator(self) -> bool:
        """They may set the service up, and see what belongs to no repository's team."""
        return self.role == "admin" and not self.scope.is_limited

    def may_see(self, repository: str | None, bench_run: str | None) -> bool:
        """A review. That of a benchmark run belongs to no team, whichever repository it is of."""
        return self.scope.includes(None if bench_run else repository)

    def may_write(self, repository: str | None) -> bool:
        return self.writable.includes(repository)

    def may_delete_learnings(self, repository: str) -> bool:
        return self.maintained.includes(repository)


OPERATOR = Viewer(
    name="admin",
    actor="token:admin",
    identity="operator",
    role="admin",
    scope=EVERYTHING,
    writable=EVERYTHING,
    maintained=EVERYTHING,
)
"""The holder of REVMEND_API_TOKEN."""


def holder_of(token: TokenRow) -> Viewer:
    scope = EVERYTHING if token.repositories is None else Scope(frozenset(token.repositories))
    return Viewer(
        name=token.name,
        actor=f"token:{token.name}",
        identity=f"token-{token.id}",
        role=token.role,
        scope=scope,
        writable=NOTHING if token.role == "read" else scope,
        maintained=scope if token.role == "admin" else NOTHING,
    )


def person(login: str, repositories: Mapping[str, bool]) -> Viewer:
    """`repositories` tells of each that they can read on GitHub whether they can write to it."""
    writable = Scope(frozenset(name for name, writes in repositories.items() if writes))
    return Viewer(
        name=login,
        actor=login,
        identity=f"github-{login}",
        role="submit" if writable.names else "read",
        scope=Scope(frozenset(repositories)),
        writable=writable,
        maintained=writable,
    )
