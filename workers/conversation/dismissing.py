"""Dismisses a finding, by the command or by plain words in its thread, and restores one."""

from storage.dismissals import Plea, hear_plea, take_back
from storage.feedback_tables import VerdictSource
from storage.findings import LoggedFinding
from storage.verdicts import dismissals_of
from workers.conversation.exchange import Exchange
from workers.conversation.targets import named, read_target, which_one

_DISMISSED = "Dismissed:"
_RESTORED = "Restored:"
_MOVED_ON = "This comment was answered before, and about something else."
_NO_REASON = "Please give a reason, as in `/revmend dismiss the caller has checked this`."
_OWN_GATE = (
    "This finding blocks the merge, and an author cannot waive their own. Fix it, or ask another"
    " maintainer to `/revmend dismiss` it with a reason."
)
_NOT_YOURS = "A maintainer dismissed this finding, so only a maintainer can restore it."


def dismiss(exchange: Exchange) -> str:
    matches, reason = read_target(exchange)
    standing = exchange.occasion.standing()
    if matches is None and len(standing) == 1:
        matches = standing
    if not matches or len(matches) > 1:
        return which_one("dismiss FINDING REASON", matches or standing)
    return _hear(exchange, matches[0], reason, "command") if reason else _NO_REASON


def dismiss_in_words(exchange: Exchange, about: LoggedFinding) -> str:
    return _hear(exchange, about, exchange.comment.words, "reply")


def restore(exchange: Exchange) -> str:
    occasion = exchange.occasion
    matches, reason = read_target(exchange)
    dismissals = dismissals_of(occasion.database, *occasion.key)
    candidates = occasion.reported if matches is None else matches
    dismissed = [each for each in candidates if each.finding.fingerprint in dismissals]
    if matches and not dismissed:
        return "That finding is not dismissed."
    if len(dismissed) != 1:
        return which_one("restore FINDING", dismissed)
    if not _is_meant(exchange, dismissed[0], _RESTORED):
        return _MOVED_ON
    plea = _plea(exchange, dismissed[0], reason, "command")
    if not take_back(occasion.database, plea):
        return _NOT_YOURS
    occasion.queue("redraw")
    return f"{_RESTORED} {named(plea.about.finding)}. The dismissal no longer counts."


def _is_meant(exchange: Exchange, about: LoggedFinding, outcome: str) -> bool:
    """Replayed after a restore, a command must not succeed where it failed, or hit another."""
    earlier = exchange.earlier_reply
    if earlier is None:
        return True
    return earlier.startswith(outcome) and (
        exchange.finding is not None or named(about.finding) in earlier
    )


def _plea(exchange: Exchange, about: LoggedFinding, reason: str, source: VerdictSource) -> Plea:
    occasion, login = exchange.occasion, exchange.comment.login
    gate = occasion.stored.gate
    return Plea(
        pull=occasion.key,
        about=about,
        gates=gate is not None and gate.blocks(about.finding),
        actor=login,
        is_maintainer=occasion.is_maintainer(login),
        is_author=occasion.is_author(login),
        reason=reason,
        source=source,
    )


def _hear(exchange: Exchange, about: LoggedFinding, reason: str, source: VerdictSource) -> str:
    if not _is_meant(exchange, about, _DISMISSED):
        return _MOVED_ON
    occasion, plea = exchange.occasion, _plea(exchange, about, reason, source)
    if not hear_plea(occasion.database, plea):
        return _OWN_GATE
    occasion.queue("redraw")
    sentences = [f"{_DISMISSED} {named(about.finding)}. I will not raise it here again."]
    if plea.gates:
        sentences.append("It no longer blocks the merge, and the waiver is in the audit log.")
    return " ".join(sentences)
