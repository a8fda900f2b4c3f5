"""A server's error, turned into the exception that says what to do about it."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

from analyzers.llm.errors import (
    ModelError,
    ModelMisconfigured,
    ModelUnavailable,
    NotFound,
    Overflow,
    RequestRejected,
)
from analyzers.llm.exchange import Json, count_in, object_in

_BILLING = re.compile(
    r"insufficient_quota|spend_limit|credit.balance|billing_(error|hard_limit|not_active)"
    r"|insufficient.(credits|balance|funds)|budget_exceeded",
    re.IGNORECASE,
)
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|maximum context length|request_too_large"
    r"|(prompt|input) (is )?too long|exceeds? (the )?(\w+ ){0,2}context (size|length|window|limit)"
    r"|maximum (model|prompt) length|exceeds the maximum number of tokens|reduce the length"
    r"|context (size|length|window) (has been |was )?exceeded",
    re.IGNORECASE,
)
_WINDOW = re.compile(
    r"(?:n_ctx\W+|context (?:length|size|window) (?:is|of) (?:only )?|context size \("
    r"|(?:model|prompt) length (?:of|is) |tokens allowed \(|\d (?:tokens )?> )(\d{3,8})\b"
)
_OUTPUT_LIMIT = re.compile(
    r"max_(?:completion_)?tokens.{0,120}?"
    r"(?:at most |less than or equal to `?|\d > |<= ?|\[1, ?|maximum (?:value )?(?:of|is) )"
    r"(\d{3,7})"
)
_FILTERED = re.compile(r"content_filter|content_policy|content management policy")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(invalid|unknown) model|not a valid model"
    r"|model \S+ (was )?(not found|does not exist)",
    re.IGNORECASE,
)
_STATUS_BY_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
_SHOWN_CHARACTERS = 300


@dataclass(frozen=True, kw_only=True)
class Complaint:
    """An error as the server sent it, with the secrets taken out."""

    status: int
    body: str
    message: str
    wait: float | None = None


def message_in(error: Json) -> str | None:
    """Finds the sentence for people in any of the shapes that servers give an error."""
    found = (
        object_in(error, "error").get("message"),
        *map(error.get, ("error", "message", "detail")),
    )
    return next((text for text in found if isinstance(text, str) and text), None)


def is_error(event: Json) -> bool:
    return bool(event.get("error")) or "error" in (event.get("type"), event.get("object"))


def status_in(event: Json) -> int:
    """The status that an error in mid-stream would have had, had it come sooner."""
    error = object_in(event, "error") or event
    code = count_in(error, "code")
    return code if 400 <= code < 600 else _STATUS_BY_TYPE.get(str(error.get("type")), 500)


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value, re.ASCII):
        return float(value)
    # This import would slow every command's start.
    from email.utils import mktime_tz, parsedate_tz

    date = parsedate_tz(value)
    if date is None or not 1970 <= date[0] <= 9999:
        return None
    return max(0.0, mktime_tz(date) - time.time())


def output_limit_in(complaint: str) -> int | None:
    """The most output that the model allows, if the server complains that more was asked for."""
    found = _OUTPUT_LIMIT.search(complaint)
    return int(found[1]) if found else None


def failure_for(complaint: Complaint, url: str) -> ModelError:
    status, body = complaint.status, complaint.body
    words = " ".join(complaint.message.split())[:_SHOWN_CHARACTERS].rstrip(".")
    cause = f"The model server at {url} answered {status}" + (f": {words}." if words else ".")
    if status == 402 or _BILLING.search(body):
        return ModelMisconfigured(f"{cause} Check the billing of REVMEND_MODEL_KEY's account.")
    if status in (401, 403):
        return ModelMisconfigured(
            f"{cause} Check REVMEND_MODEL_KEY, and that it may use the model."
        )
    if status in (404, 405) or _UNKNOWN_MODEL.search(body):
        return NotFound(f"{cause} Check REVMEND_MODEL, REVMEND_MODEL_URL and REVMEND_MODEL_API.")
    if status < 400:
        return ModelMisconfigured(
            f"{cause} Redirects are not followed: set REVMEND_MODEL_URL to the final address."
        )
    if status in (429, 529):
        remedy = "Try again later, or lower REVMEND_MODEL_CONCURRENCY."
        return ModelUnavailable(f"{cause} {remedy}", attempts=6, wait=complaint.wait)
    if status == 413 or _OVERFLOW.search(body):
        window = _WINDOW.search(body)
        remedy = "Give the model a larger window, and set REVMEND_MODEL_WINDOW to it."
        return Overflow(f"{cause} {remedy}", int(window[1]) if window else None)
    if status >= 500 or status in (408, 409):
        remedy = "Try again later, or check the server's log."
        return ModelUnavailable(f"{cause} {remedy}", wait=complaint.wait)
    if _FILTERED.search(body):
        return ModelError(f"{cause} Relax the provider's content filter, or change REVMEND_MODEL.")
    remedy = "Check REVMEND_MODEL, REVMEND_MODEL_API and REVMEND_MODEL_EXTRA_BODY."
    return RequestRejected(f"{cause} {remedy}", body)
