"""The paper's measures of an identity graph."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise
from operator import add

from linkmill.services.revisions.evaluation.identities import Labelled

Node = tuple[int, int]  # a revision's index, and a position


@dataclass(frozen=True)
class Measures:
    """Counts that add up over pages. An error is an instance whose predecessor is not the known one."""

    instances: int = 0
    objects: int = 0
    right_objects: int = 0
    """Those with all their instances and no others."""
    known_edges: int = 0
    """Like the next two, without the trivial edges."""
    found_edges: int = 0
    right_edges: int = 0
    missed: int = 0
    """False negatives: the method sees a new object."""
    spurious: int = 0
    """False positives: the method continues an object where a new one starts."""
    crossed: int = 0
    """Both at once: the method continues another object."""
    renames: int = 0
    """Edges from the end of one key to the start of another. Where keys can be renamed, these are not judged."""

    def __add__(self, other: "Measures") -> "Measures":
        return Measures(*map(add, astuple(self), astuple(other)))

    @property
    def wrong(self) -> int:
        return self.missed + self.spurious + self.crossed

    @property
    def object_accuracy(self) -> float:
        return _share(self.right_objects, self.objects)

    @property
    def precision(self) -> float:
        return _share(self.right_edges, self.found_edges)

    @property
    def recall(self) -> float:
        return _share(self.right_edges, self.known_edges)

    @property
    def f1(self) -> float:
        return _share(2 * self.right_edges, self.found_edges + self.known_edges)


def measure(timeline: Sequence[Labelled], numbers: Sequence[Sequence[int]], *, may_rename: bool) -> Measures:
    """Compare the object number that a method gave each instance with the keys. Instances without one are left out."""
    keys = {
        (index, position): key
        for index, revision in enumerate(timeline)
        for position, key in enumerate(revision.keys)
        if key is not None
    }
    known = _predecessors(keys)
    found = _predecessors({node: numbers[node[0]][node[1]] for node in keys})
    continued = set(known.values())
    renames = [node for node in found if may_rename and node not in known and found[node] not in continued]
    for node in renames:
        del found[node]
    wrong = [node for node in keys if known.get(node) != found.get(node)]
    spoilt = {keys[node] for node in wrong} | {keys[found[node]] for node in wrong if node in found}
    known_edges, found_edges = _without_trivial(timeline, known, found)
    objects = len(set(keys.values()))
    return Measures(
        instances=len(keys),
        objects=objects,
        right_objects=objects - len(spoilt),
        known_edges=len(known_edges),
        found_edges=len(found_edges),
        right_edges=len(known_edges & found_edges),
        missed=sum(node not in found for node in wrong),
        spurious=sum(node not in known for node in wrong),
        crossed=sum(node in known and node in found for node in wrong),
        renames=len(renames),
    )


def _predecessors(identities: "dict[Node, str] | dict[Node, int]") -> dict[Node, Node]:
    latest: dict[Hashable, Node] = {}
    predecessors = {}
    for node, identity in identities.items():
        if identity in latest:
            predecessors[node] = latest[identity]
        latest[identity] = node
    return predecessors


def _without_trivial(timeline: Sequence[Labelled], *graphs: dict[Node, Node]) -> list[set[tuple[Node, Node]]]:
    """An edge is trivial if its object is unchanged in the next revision, and at most one other object is not."""
    looks = [[(one.content, one.headings) for one in revision.instances] for revision in timeline]
    is_calm = [
        before == after
        or max((Counter(before) - Counter(after)).total(), (Counter(after) - Counter(before)).total()) <= 1
        for before, after in pairwise(looks)
    ]

    def is_trivial(later: Node, earlier: Node) -> bool:
        is_next = later[0] == earlier[0] + 1
        return is_next and is_calm[earlier[0]] and looks[earlier[0]][earlier[1]] == looks[later[0]][later[1]]

    return [{edge for edge in graph.items() if not is_trivial(*edge)} for graph in graphs]


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
