"""Checks that the model and the embedding model answer, with one short request each."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.exchange import Prompt
from analyzers.llm.settings import ModelSettings
from analyzers.render.counts import counted
from analyzers.report import Usage
from service.diagnosis.result import Diagnosis
from service.diagnosis.running import Check
from service.settings import Settings

FIRST_PAUSE_SECONDS = 0.1
"""Somebody is waiting, so retries follow each other sooner than in a review."""
_MOST_OUTPUT = 2048
"""Room for some reasoning, and a bound on a model that repeats itself."""
_QUESTION = Prompt("This is a test of the connection.", "Answer with the one word: ready")


def model_check(settings: ModelSettings | None, seconds: float) -> Check:
    breaker = Breaker()
    return Check(
        "Model",
        partial(_ask, settings, breaker),
        seconds,
        late_remedy="It may be loading or busy: check again. Else check REVMEND_MODEL_URL.",
        stop=breaker.cancel,
    )


def check_embeddings(settings: Settings) -> Diagnosis:
    embedder = settings.embedder()
    if embedder is None:
        return Diagnosis("Embeddings", "not_configured", "None is set, and reviews need none.")
    if not (settings.embedding_url or Path(embedder.name).expanduser().is_dir()):
        detail = f"{embedder.name} is no folder, and trying it might download it."
        return Diagnosis("Embeddings", "skipped", detail)
    [vector] = embedder.embed([_QUESTION.system])
    return Diagnosis("Embeddings", "ok", f"{embedder.name} gives {len(vector):,} dimensions.")


def brief_client(settings: ModelSettings, output: int = _MOST_OUTPUT) -> ModelClient:
    # Anthropic refuses a limit below the operator's budget for thinking.
    if "thinking" not in settings.extra_body:
        limit = min(output, _MOST_OUTPUT, settings.max_output or output)
        settings = replace(settings, max_output=limit)
    return ModelClient(settings, first_pause=FIRST_PAUSE_SECONDS)


def spent(usage: Usage) -> str:
    return (
        f"That took {counted(usage.model_calls, 'call')}, with {usage.input_tokens:,} tokens in"
        f" and {usage.output_tokens:,} out."
    )


def _ask(settings: ModelSettings | None, breaker: Breaker) -> Diagnosis:
    if settings is None:
        return Diagnosis(
            "Model",
            "not_configured",
            "None is set, so only the static checks run.",
            "Set REVMEND_MODEL, with REVMEND_MODEL_URL and REVMEND_MODEL_KEY: see docs/models.md.",
        )
    started = time.monotonic()
    with brief_client(settings) as client:
        reply = client.complete(_QUESTION, breaker)
    if not reply.answer.strip():
        remedy = "Check REVMEND_MODEL and REVMEND_MODEL_MAX_OUTPUT."
        return Diagnosis("Model", "failed", f"{settings.name} gave an empty answer.", remedy)
    seconds = time.monotonic() - started
    return Diagnosis("Model", "ok", f"{settings.name} answered in {seconds:.1f} s.")
