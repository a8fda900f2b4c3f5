"""Reads dismissals from the replies in findings' threads, where no webhook has brought them."""

from collections.abc import Mapping
from functools import cache

from storage.verdicts import Dismissal
from workers.conversation.reading import Command, dismisses, kept, own_words, read_command
from workers.github.client import PullRequest
from workers.github.shapes import Post
from workers.publishing.adoption import Shown


def dismissals_in_threads(pull: PullRequest, shown: Shown) -> Mapping[str, Dismissal]:
    """Those that are shown, and then each reply in turn. The rights are those of a command."""
    fingerprints = {comment_id: fingerprint for fingerprint, comment_id in shown.comments.items()}
    dismissals, may_write = dict(shown.dismissals), cache(pull.may_write)
    path = f"{pull.api_path}/comments"
    for reply in pull.session.read_all(path, list[Post]) if fingerprints else ():
        fingerprint = fingerprints.get(reply.in_reply_to_id or 0)
        plea = _plea_in(reply.body or "") if fingerprint else None
        if fingerprint is None or plea is None or reply.user is None or reply.user.is_bot:
            continue
        login, earlier = reply.user.login, dismissals.get(fingerprint)
        is_author = login.lower() == pull.author.lower()
        if not (is_author or may_write(login)):
            continue
        if plea.name == "dismiss" and not (earlier and earlier.waives):
            reason = kept(plea.argument) or "no reason was given"
            dismissals[fingerprint] = Dismissal(actor=login, reason=reason, waives=not is_author)
        elif plea.name == "restore" and earlier and (earlier.actor == login or may_write(login)):
            del dismissals[fingerprint]
    return dismissals


def _plea_in(body: str) -> Command | None:
    if command := read_command(body):
        return command if command.name in ("dismiss", "restore") else None
    words = own_words(body)
    return Command("dismiss", words) if dismisses(words) else None
