"""Checks the model's real window against the one that reviews would count on."""

from functools import partial

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.settings import ModelSettings
from service.diagnosis.model import spent
from service.diagnosis.probing import Prober, Trial
from service.diagnosis.result import Diagnosis
from service.diagnosis.running import Check

_SUBJECT = "Model window"
_USEFUL_WINDOW = 4096
_SMALLEST_TRIED = 2048
_MOST_FURTHER_TRIALS = 4
_WINDOW_STEP = 256
_ENLARGE = (
    "give the server a larger one: --ctx-size for llama.cpp, --max-model-len for vLLM, and"
    " REVMEND_MODEL_API=ollama for Ollama."
)


def window_check(settings: ModelSettings) -> Check:
    breaker = Breaker()
    return Check(
        _SUBJECT,
        partial(_prove, settings, breaker),
        seconds=2 * settings.timeout,
        late_state="warning",
        late_remedy="Raise REVMEND_MODEL_TIMEOUT, or lower REVMEND_MODEL_WINDOW.",
        stop=breaker.cancel,
    )


def _prove(settings: ModelSettings, breaker: Breaker) -> Diagnosis:
    window, claim = _claimed_window(settings)
    prober = Prober(settings, window, breaker)
    trial = prober.attempt(window)
    opening = f"{claim} A prompt of about {trial.tokens:,}"
    if trial.fault:
        real = _working_window(prober, window, trial)
        found = f"A window of {real:,} works." if real else "No smaller window worked either."
        is_enough = real and real >= _USEFUL_WINDOW
        remedy = f"Set REVMEND_MODEL_WINDOW={real}, or {_ENLARGE}" if is_enough else _too_small()
        detail = f"{opening} {trial.fault}. {found} {spent(prober.usage)}"
        return Diagnosis(_SUBJECT, "failed", detail, remedy)
    if trial.evidence is None:
        detail = f"{opening} was accepted, but nothing shows that it was read whole."
        remedy = "Look up the server's window, and set REVMEND_MODEL_WINDOW to it."
        return Diagnosis(_SUBJECT, "warning", f"{detail} {spent(prober.usage)}", remedy)
    detail = (
        f"{opening}, as long as any review's, was read whole, by {trial.evidence}."
        f" {spent(prober.usage)}"
    )
    if window < _USEFUL_WINDOW:
        return Diagnosis(_SUBJECT, "warning", detail, _too_small())
    return Diagnosis(_SUBJECT, "ok", detail)


def _claimed_window(settings: ModelSettings) -> tuple[int, str]:
    with ModelClient(settings) as client:
        window = client.limits().window
        if settings.window:
            return window, f"REVMEND_MODEL_WINDOW is {window:,} tokens."
        if client.stated_window:
            return window, f"The server states {window:,} tokens."
        return window, f"The server states none, so {window:,} tokens are assumed."


def _working_window(prober: Prober, window: int, failed: Trial) -> int | None:
    for _ in range(_MOST_FURTHER_TRIALS):
        likely = (failed.likely_window or 0) // _WINDOW_STEP * _WINDOW_STEP
        # Most windows are a power of two.
        window = likely if 0 < likely < window else 2 ** (failed.tokens.bit_length() - 1)
        if window < _SMALLEST_TRIED:
            return None
        failed = prober.attempt(window)
        if not failed.fault:
            return window
    return None


def _too_small() -> str:
    return f"Reviews need a window of {_USEFUL_WINDOW:,} or more, so {_ENLARGE}"
