"""What a query on a server may cost."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class QueryLimits:
    seconds: float = 30
    memory_bytes: int = 2 << 30
    """For each worker."""
    result_bytes: int = 512 << 20
    quick_seconds: float = 0.5
    """A query that takes longer gives up its place to those that wait, and goes on as a slow one."""
    quick: int = max(2, min(os.cpu_count() or 1, 8))
    """Queries that start at once."""
    slow: int = max(4, min(2 * (os.cpu_count() or 1), 16))
    """Slow queries that run at once, at a lower priority. More are turned away."""
    waiting: int = 256
    """Queries that wait to start. More are turned away."""
    cache_bytes: int = 128 << 20
