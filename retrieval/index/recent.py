"""A cache in memory, bounded by the size of what it holds."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Forgets what was used longest ago, but never the newest entry."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Value | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Key, value: Value, size: int) -> Value:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = (value, size)
                self._room -= size
            while self._room < 0 and len(self._entries) > 1:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
        return value
