"""The `agent` strategy: before it reviews, the model asks for the code that it wants to see.

It asks in plain JSON, not through an API's tool calls, so every model and server can do it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError
from analyzers.llm.exchange import Prompt
from analyzers.ports import Ports
from analyzers.request import ReviewRequest
from analyzers.review import packing
from analyzers.review.asking import Asker, Question
from analyzers.review.extraction import json_entries
from analyzers.review.lookups import Lookup, Tools
from analyzers.review.packing import Batch, call_room
from analyzers.review.prompting import change_values, make_prompt
from analyzers.review.scheduling import run_all
from retrieval.context.build import Context
from retrieval.context.unit import Snippet, Unit
from retrieval.index.index import Index

_MOST_ROUNDS = 3
_LOOKUPS_A_ROUND = 6
_LONGEST_QUERY = 300
_LOOKUP_SHARE = 0.3
"""Of a call's room, the most that what was looked up may take."""


def explore(
    request: ReviewRequest, units: Sequence[Unit], index: Index, ports: Ports, budget: int
) -> Context:
    """The units, with what the model asked for: at most `budget` more tokens for each call."""
    if ports.model is None:
        return Context(tuple(units), ("No model is set, so `agent` chose as `graph` does.",))
    explorer = _Explorer(request, index, ports.model, ports, budget)
    found = explorer.run(units)
    explored = []
    for unit in units:
        asked = [snippet for at, snippet in found if _holds(unit, at)]
        explored.append(replace(unit, snippets=(*asked, *unit.snippets)))
    return Context(tuple(explored), tuple(sorted(explorer.notes)))


def _holds(unit: Unit, piece: Unit) -> bool:
    return unit.path == piece.path and unit.start_line <= piece.start_line <= unit.end_line


class _Explorer:
    def __init__(
        self, request: ReviewRequest, index: Index, model: ModelClient, ports: Ports, budget: int
    ) -> None:
        self._request = request
        self._index = index
        self._model = model
        self._ports = ports
        self._breaker = Breaker()
        self._asker = Asker(model, ports, self._breaker)
        empty = self._prompt((), [], _MOST_ROUNDS)
        self._room = call_room(model.limits(), empty.system + empty.user)
        self._budget = min(budget, int(self._room * _LOOKUP_SHARE))
        self._found: dict[int, list[Snippet]] = {}
        self.notes: set[str] = set()

    def run(self, units: Sequence[Unit]) -> list[tuple[Unit, Snippet]]:
        """Each snippet goes with the first unit of the call that asked for it."""
        batches, _too_large = packing.pack(units, self._room - self._budget)

        def work(number: int) -> list[int]:
            self._explore(batches[number], self._found.setdefault(number, []))
            return []

        try:
            run_all(
                range(len(batches)),
                work,
                self._model.concurrency,
                lambda done, total: self._ports.progress("model", done, total),
            )
        finally:
            self._breaker.cancel()
        return [
            (batch[0], snippet)
            for number, batch in enumerate(batches)
            for snippet in self._found[number]
        ]

    def _explore(self, batch: Batch, found: list[Snippet]) -> None:
        tools = Tools(self._index, near=batch[0].path)
        fruitless: list[str] = []
        asked: set[Lookup] = set()
        for rounds in range(_MOST_ROUNDS, 0, -1):
            shown = (replace(batch[0], snippets=(*found, *batch[0].snippets)), *batch[1:])
            prompt = self._prompt(shown, fruitless, rounds)
            try:
                lookups = self._asker.ask(Question("explore", prompt, _read_lookups))
            except ModelError as error:
                self.notes.add(f"The model could not ask for more context. {error}")
                return
            fresh = [lookup for lookup in lookups if lookup not in asked]
            if not fresh:
                return
            asked.update(fresh)
            for lookup in fresh:
                if not self._take(tools.run(lookup), found, batch):
                    fruitless.append(f"{lookup.tool} {lookup.query}")

    def _take(self, snippets: list[Snippet], found: list[Snippet], batch: Batch) -> bool:
        """Adds those that are new and fit the budget. False if none does."""
        before = len(found)
        for snippet in snippets:
            known = [*found, *(each for unit in batch for each in unit.snippets)]
            spent = sum(map(packing.snippet_size, (*found, snippet)))
            if spent <= self._budget and not any(_covers(each, snippet) for each in known):
                found.append(snippet)
        return len(found) > before

    def _prompt(self, batch: Batch, fruitless: list[str], rounds: int) -> Prompt:
        values = change_values(self._request, batch, self._model.limits().window)
        return make_prompt("explore", fruitless=fruitless, rounds=rounds, **values)


def _covers(outer: Snippet, inner: Snippet) -> bool:
    inside = outer.start_line <= inner.start_line and inner.end_line <= outer.end_line
    return outer.path == inner.path and inside


def _read_lookups(reply: str) -> list[Lookup]:
    """A reply that asks for nothing readable ends the looking: the review can go on without."""
    lookups = []
    for entry in json_entries(reply, "lookups"):
        with suppress(msgspec.ValidationError, UnicodeError):
            lookup = msgspec.convert(entry, Lookup, strict=False)
            lookups.append(replace(lookup, query=lookup.query.strip()[:_LONGEST_QUERY]))
    return list(dict.fromkeys(lookups))[:_LOOKUPS_A_ROUND]
