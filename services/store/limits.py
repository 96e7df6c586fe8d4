"""What a query on a server may cost."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class QueryLimits:
    seconds: float = 30
    memory_bytes: int = 2 << 30
    """For each worker."""
    result_bytes: int = 512 << 20
    workers: int = max(4, min(2 * (os.cpu_count() or 1), 16))
    """Queries that run at once."""
    waiting: int = 256
    """Queries that wait for a worker. More are turned away."""
