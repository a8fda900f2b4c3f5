"""The errand for a comment: decides what it asks and who may ask that, does it, and replies."""

import difflib
import hashlib
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from analyzers.render.escaping import code, inline, shorten
from retrieval.errors import BadInput, Unavailable
from storage.errands import Errand
from workers.conversation import dismissing, explaining, fixing, steering
from workers.conversation.exchange import Exchange
from workers.conversation.occasion import Occasion
from workers.conversation.payloads import Comment
from workers.conversation.reading import addressees, dismisses
from workers.jobs.masking import mask_secrets
from workers.jobs.resources import Resources

_LONGEST_CAUSE = 1000
_FAILED = "I could not do that."
_NOT_PERMITTED = (
    "That needs write permission on this repository, so I did nothing. Please ask a maintainer."
)
_HELP_FOOTER = (
    "`FINDING` is `PATH:LINE`. In a finding's thread, leave it out; there you can also just ask a"
    ' question, or reply "intended" or "false positive". All this needs write permission, except'
    " that the author may dismiss a finding that does not block the merge, and take that back."
)


class _Command(NamedTuple):
    run: Callable[[Exchange], str]
    """Gives the reply, escaped."""
    usage: str
    meaning: str
    open_to_author: bool = False


_COMMANDS = {
    "review": _Command(steering.review, "review", "Reviews the newest commit."),
    "full": _Command(steering.full, "full", "Reviews it afresh, reusing nothing."),
    "fix": _Command(
        fixing.fix,
        "fix [FINDING]",
        "Opens a pull request with the checked fixes, or gives a patch.",
    ),
    "explain": _Command(
        explaining.explain,
        "explain [FINDING] [QUESTION]",
        "Explains a finding or the change, from the code.",
    ),
    "dismiss": _Command(
        dismissing.dismiss,
        "dismiss [FINDING] REASON",
        "Dismisses a finding in this pull request.",
        open_to_author=True,
    ),
    "restore": _Command(
        dismissing.restore, "restore [FINDING]", "Takes a dismissal back.", open_to_author=True
    ),
    "pause": _Command(steering.pause, "pause", "Stops the reviews of new pushes."),
    "resume": _Command(steering.resume, "resume", "Starts them again."),
}


def answer_comment(errand: Errand, resources: Resources) -> None:
    occasion = Occasion(errand, resources)
    if not occasion.is_attended:
        return
    comment = msgspec.convert(errand.payload, Comment)
    exchange = Exchange(occasion, comment)
    if comment.reply is None and exchange.earlier_reply is not None:
        _replay(exchange)
        return
    text = comment.reply or _carry_out(exchange)
    if text is None:
        return
    errand.remember(msgspec.to_builtins(msgspec.structs.replace(comment, reply=text)))
    exchange.reply(text, _topic(exchange, text))


def _replay(exchange: Exchange) -> None:
    """For a comment that was answered before a restore. Only what the database lost is redone.

    The pushes before it are being replayed too, and their reviews have to come first again.
    """
    occasion, comment = exchange.occasion, exchange.comment
    if comment.command in ("review", "full"):
        occasion.queue("consider")
        occasion.queue("redraw")
    elif comment.command in ("dismiss", "restore", "pause", "resume"):
        occasion.await_reviews()
        _on_command(exchange)
    elif not comment.command and dismisses(comment.words):
        occasion.await_reviews()
        _on_reply(exchange)


def _carry_out(exchange: Exchange) -> str | None:
    """The reply, if there is to be one. A command that fails for good says so."""
    occasion = exchange.occasion
    settings = occasion.resources.settings
    try:
        return _on_command(exchange) if exchange.comment.command else _on_reply(exchange)
    except (BadInput, Unavailable) as error:
        if isinstance(error, Unavailable) and occasion.errand.attempt < settings.timing.attempts:
            raise
        cause = shorten(mask_secrets(str(error), settings.secrets), _LONGEST_CAUSE)
        return f"{_FAILED} {inline(cause)}"


def _on_command(exchange: Exchange) -> str:
    occasion, login = exchange.occasion, exchange.comment.login
    name = exchange.comment.command or ""
    command = _COMMANDS.get(name)
    if command is None:
        return _help(name)
    if command.open_to_author and occasion.is_author(login):
        return command.run(exchange)
    return command.run(exchange) if occasion.is_maintainer(login) else _NOT_PERMITTED


def _on_reply(exchange: Exchange) -> str | None:
    """Plain words, which the webhook found to be a dismissal or a question."""
    occasion, comment = exchange.occasion, exchange.comment
    if exchange.finding is None or occasion.is_outsider(comment.login):
        return None
    if dismisses(comment.words):
        return dismissing.dismiss_in_words(exchange, exchange.finding)
    others = addressees(comment.words)
    if others and {exchange.own_login.removesuffix("[bot]"), "revmend"}.isdisjoint(others):
        return None
    if not occasion.is_maintainer(comment.login):
        return _NOT_PERMITTED
    return explaining.answer_question(exchange, exchange.finding, comment.words)


def _topic(exchange: Exchange, text: str) -> str:
    """Those without write permission hear each thing once, as replies use up the rate limit."""
    comment = exchange.comment
    if text.startswith(_FAILED) or exchange.occasion.is_maintainer(comment.login):
        return ""
    gist = "help" if text.endswith(_HELP_FOOTER) else text
    about = exchange.finding.finding.fingerprint if exchange.finding else ""
    return hashlib.sha256(f"{comment.login.lower()} {about} {gist}".encode()).hexdigest()[:16]


def _help(asked: str) -> str:
    rows = [f"| `/revmend {each.usage}` | {each.meaning} |" for each in _COMMANDS.values()]
    table = "\n".join(["| Command | What it does |", "|---|---|", *rows])
    text = f"{table}\n\n{_HELP_FOOTER}"
    if asked == "help":
        return text
    likely = difflib.get_close_matches(asked, [*_COMMANDS, "help"], n=1)
    hint = f" Did you mean `/revmend {likely[0]}`?" if likely else ""
    return f"There is no command {code(asked)}.{hint}\n\n{text}"
