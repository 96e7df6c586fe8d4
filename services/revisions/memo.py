"""Remember work on pieces of text: most of a revision repeats the one before."""

from collections.abc import Callable, Sized
from typing import TypeVar

Key = TypeVar("Key", bound=Sized)
Value = TypeVar("Value")

# Eight times MediaWiki's largest page, so that starting over is rare.
BUDGET = 16 * 2**20
# What an entry costs beside its text, in the same unit, so that tiny keys are bounded too.
ENTRY_COST = 64


class Memo(dict[Key, Value]):
    """`memo[text]` is `compute(text)`. Unlike `lru_cache`, it is bounded by size, not by count."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute
        self._size = 0

    def __missing__(self, key: Key) -> Value:
        value = self._compute(key)
        if self._size > BUDGET:
            self.clear()
            self._size = 0
        self._size += len(key) + ENTRY_COST
        self[key] = value
        return value
