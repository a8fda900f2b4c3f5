"""Answers `explain`, and questions in a finding's thread."""

from functools import partial

from analyzers.answering.answerer import Inquiry, answer
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError
from analyzers.ports import Ports
from analyzers.preparation import prepare
from analyzers.render.escaping import code, inline, prose, shorten
from analyzers.report import Finding
from retrieval.index.store import store_folder
from storage.answers import record_answer
from storage.findings import LoggedFinding
from workers.conversation.exchange import Exchange
from workers.conversation.occasion import Occasion
from workers.conversation.targets import read_target, which_one
from workers.github.checkout import open_pull
from workers.jobs.budget import budgeted
from workers.jobs.masking import mask_secrets

# Escaping can make a text five times as long, and a comment holds 65,536 characters.
_LONGEST_ANSWER = 8000
_LONGEST_NOTE = 300
_MOST_STEPS = 10
_ABOUT_A_FINDING = "Explain this finding: what goes wrong, when, and how to mend it."
_ABOUT_THE_CHANGE = "Explain what this change does, and where a reviewer should look most closely."
_NO_MODEL = "I cannot answer questions, because the operator has set up no model."


def explain(exchange: Exchange) -> str:
    matches, question = read_target(exchange)
    if matches is None:
        return answer_question(exchange, None, question or _ABOUT_THE_CHANGE)
    if len(matches) != 1:
        return which_one("explain FINDING", matches or exchange.occasion.standing())
    return answer_question(exchange, matches[0], question or _ABOUT_A_FINDING)


def answer_question(exchange: Exchange, about: LoggedFinding | None, question: str) -> str:
    occasion = exchange.occasion
    model, finding = occasion.resources.model, about.finding if about else None
    review_id = about.review_id if about else occasion.stored.review_id
    if model is None:
        return _without_an_answer(_NO_MODEL, finding)
    if review_id is None:
        return "I have not reviewed this pull request yet. Write `/revmend review`, then ask again."
    inquiry = Inquiry(
        question=question,
        finding=finding,
        is_outdated=about is not None and about.head != occasion.pull.head_sha,
        earlier=tuple(exchange.said_before()),
    )
    secrets = occasion.resources.settings.secrets
    try:
        text = _ask(occasion, inquiry, model, review_id)
    except ModelError as error:
        cause = inline(shorten(mask_secrets(str(error), secrets), _LONGEST_ANSWER // 10))
        return _without_an_answer(f"I could not get an answer from the model. {cause}", finding)
    shown = prose(shorten(mask_secrets(text, secrets), _LONGEST_ANSWER))
    origin = f"{code(model.name)}, from the code at {code(occasion.pull.head_sha[:7])}"
    return f"{shown}\n\n<sub>Answered by {origin}.</sub>"


def _ask(occasion: Occasion, inquiry: Inquiry, model: ModelClient, review_id: str) -> str:
    pull, database, repository = occasion.pull, occasion.database, occasion.key.repository
    settings, terms = occasion.resources.settings, occasion.terms
    with (
        open_pull(pull, occasion.resources.mirrors) as (change, base_tip),
        occasion.resources.open_store(store_folder(settings.cache_dir, repository)) as store,
    ):
        request = prepare(change, None, pull.title, pull.body, settings.policy, terms, base_tip)
        logged = Ports(store=store, record=partial(record_answer, database, review_id))
        spender = f"answer {repository} {occasion.errand.id}"
        with budgeted(logged, database, terms, repository, spender) as ports:
            return answer(inquiry, request, model, ports)


def _without_an_answer(cause: str, finding: Finding | None) -> str:
    if finding is None:
        return cause
    steps = [
        f"{number}. {code(shorten(f'{step.path}:{step.start_line}', _LONGEST_NOTE))}"
        f" {inline(shorten(step.note, _LONGEST_NOTE))}"
        for number, step in enumerate(finding.evidence[:_MOST_STEPS], 1)
    ]
    explanation = prose(shorten(finding.explanation, _LONGEST_ANSWER // 2))
    blocks = [f"{cause} This is what the review found:", explanation, "\n".join(steps)]
    return "\n\n".join(filter(None, blocks))
