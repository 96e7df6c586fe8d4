"""Describe what each revision did to each object."""

from linkmill.services.revisions.history import History
from linkmill.shared.rdf.graph import Graph


def describe_changes(graph: Graph, history: History, since: int = 0) -> None:
    """Add to a history's graph what its revisions tell, from the index `since` on.

    Later revisions only add triples, so appending gives the graph that one run over all of them gives.
    """
