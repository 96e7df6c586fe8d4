"""The methods of `RevisionMatcher` that read histories."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from linkmill.services.revisions.histories import answers, reading
from linkmill.services.revisions.histories.following import Following, next_edits
from linkmill.shared.histories.edits import Edit
from linkmill.shared.rpc.calls import Call, Feed
from linkmill.shared.rpc.method import Method
from linkmill.shared.store import Store
from linkmill.v1 import revisions_pb2 as pb

_METHODS = pb.DESCRIPTOR.services_by_name["RevisionMatcher"].methods_by_name


@dataclass(frozen=True)
class _Pages:
    containing: str = ""


@dataclass(frozen=True)
class _Page:
    page: str


@dataclass(frozen=True)
class _Object(_Page):
    object: str


@dataclass(frozen=True)
class _History(_Object):
    with_changes: bool = True


@dataclass(frozen=True)
class _Versions(_Object):
    old: str
    new: str
    most: int = reading.MOST_DIFFERENCES


@dataclass(frozen=True)
class _Version(_Object):
    when: str


@dataclass(frozen=True)
class _Cell(_Version):
    row: str
    column: str


@dataclass(frozen=True)
class _Followed:
    edit: Edit
    cursor: str


CALLS: dict[Callable[..., Any], Call[Any, Any]] = {
    reading.list_pages: Call(_METHODS["ListPages"], _Pages, answers.PageList),
    reading.list_objects: Call(_METHODS["ListObjects"], _Page, answers.PageObjects),
    reading.object_history: Call(_METHODS["GetObjectHistory"], _History, answers.ObjectHistory),
    reading.diff_versions: Call(_METHODS["DiffVersions"], _Versions, answers.VersionDiff),
    reading.object_at: Call(_METHODS["GetObjectAt"], _Version, answers.ObjectVersion),
    reading.natural_keys: Call(_METHODS["GetNaturalKeys"], _Version, answers.ObjectKeys),
    reading.cell_volatility: Call(_METHODS["GetCellVolatility"], _Version, answers.ObjectVolatility),
    reading.cell_history: Call(_METHODS["GetCellHistory"], _Cell, answers.CellHistory),
}
"""By the function that answers. A question's fields are that function's parameters."""
FOLLOW_CHANGES = Feed(_METHODS["FollowChanges"], Following, _Followed)


def functions(store: Store) -> dict[Method, Callable[..., Any]]:
    served: dict[Method, Callable[..., Any]] = {
        call: partial(_answer, function, store) for function, call in CALLS.items()
    }
    return served | {FOLLOW_CHANGES: partial(_next_edits, store)}


def _next_edits(store: Store, question: Following) -> list[_Followed]:
    return [_Followed(edit, edit.cursor) for edit in next_edits(store, question)]


def _answer(function: Callable[..., Any], store: Store, question: object) -> Any:
    return function(store, **vars(question))
