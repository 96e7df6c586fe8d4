from .loading import load
from .local import open_store
from .results import delete_result, list_results, run_state
from .values import (
    Deleted,
    LoadSettings,
    LoadSummary,
    ResultName,
    ResultsPage,
    ResultsQuery,
    RunName,
    RunState,
    StoredResult,
)

__all__ = [
    "Deleted",
    "LoadSettings",
    "LoadSummary",
    "ResultName",
    "ResultsPage",
    "ResultsQuery",
    "RunName",
    "RunState",
    "StoredResult",
    "delete_result",
    "list_results",
    "load",
    "open_store",
    "run_state",
]
