"""Remembers answers, and ends questions that lead back to themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Item = TypeVar("Item")

_DEEPEST = 48
_MOST_ANSWERS = 50_000


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Any, ...]] = {}
        self._open: set[Hashable] = set()
        # An answer found while a cycle was cut may be incomplete. It serves until the outermost
        # question is answered, which keeps a tangle of cycles from taking exponential time.
        self._provisional: dict[Hashable, tuple[Any, ...]] = {}
        self._cuts = 0

    def answer(self, question: Hashable, find: Callable[[], tuple[Item, ...]]) -> tuple[Item, ...]:
        """What `find` gives; nothing, if this question is already being answered."""
        if (known := self._answers.get(question)) is not None:
            return known
        if question in self._open or question in self._provisional or len(self._open) >= _DEEPEST:
            self._cuts += 1
            return self._provisional.get(question, ())
        cuts = self._cuts
        self._open.add(question)
        try:
            found = find()
        finally:
            self._open.remove(question)
            if not self._open:
                self._provisional.clear()
        if len(self._answers) >= _MOST_ANSWERS:
            self._answers.clear()
        is_final = cuts == self._cuts or not self._open
        (self._answers if is_final else self._provisional)[question] = found
        return found
