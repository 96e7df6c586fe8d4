"""A code list from SKOS, in any RDF syntax. The publisher's IRIs are the concepts' identity."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from linkmill.services.linker.codelists.concepts import Concept, Contents, Label, Reading, some
from linkmill.shared.errors import InputError
from linkmill.shared.rdf.namespaces import PREFIXES
from linkmill.shared.rdf.terms import mint

RDF_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".n3": RdfFormat.N3,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
    **dict.fromkeys([".rdf", ".rdfs", ".owl", ".skos", ".xml"], RdfFormat.RDF_XML),
}
_SKOS = PREFIXES["skos"]
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_SHORT_NAMES = {
    **{_SKOS + name: name for name in ("prefLabel", "altLabel", "notation", "broader", "narrower")},
    **{_SKOS + name: name for name in ("inScheme", "topConceptOf", "hasTopConcept")},
    _SKOS_XL + "prefLabel": "xlPrefLabel",
    _SKOS_XL + "literalForm": "literalForm",
    PREFIXES["rdf"] + "type": "type",
    PREFIXES["rdfs"] + "label": "label",
}
_BLANK = "_:"


class _Statements:
    """The statements that matter to a code list, from all graphs of the file."""

    def __init__(self, reading: Reading) -> None:
        self.nodes: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.texts: dict[str, dict[str, set[Label]]] = defaultdict(lambda: defaultdict(set))
        name = PurePosixPath(reading.file.name)
        syntax = RDF_FORMATS[name.suffix.lower()]
        # Relative IRIs must not turn into this machine's paths.
        base = mint(reading.base_iri, "scheme", reading.settings.name or name.stem) + "/"
        try:
            data = reading.file.path.read_bytes().removeprefix(b"\xef\xbb\xbf")
            for quad in parse(data, syntax, base_iri=base):
                predicate, subject = _SHORT_NAMES.get(quad.predicate.value), _key(quad.subject)
                if predicate and isinstance(quad.object, Literal):
                    if text := " ".join(quad.object.value.split()):
                        self.texts[predicate][subject].add(Label(text, quad.object.language or ""))
                elif predicate:
                    self.nodes[predicate][subject].add(_key(quad.object))
        except SyntaxError as error:
            raise InputError(
                f"{reading.file.shown}: not valid {syntax.name}: {error.msg[:200]}; "
                "correct it, or give the file the ending of its format"
            ) from None

    def of_type(self, *names: str) -> set[str]:
        wanted = {_SKOS + name for name in names}
        return {subject for subject, types in self.nodes["type"].items() if types & wanted}

    def values(self, predicate: str) -> set[str]:
        return set().union(*self.nodes[predicate].values())

    def preferred_labels(self, subject: str) -> set[Label]:
        extended = (self.texts["literalForm"][node] for node in self.nodes["xlPrefLabel"].get(subject, ()))
        return self.texts["prefLabel"][subject].union(*extended) or self.texts["label"][subject]


def read_skos(reading: Reading) -> Contents:
    settings, shown = reading.settings, reading.file.shown
    if settings.code or settings.label or settings.parent not in (None, "none"):
        raise InputError(f"{shown}: SKOS has no columns; leave out --{reading.role}-code, -label and -parent")
    statements = _Statements(reading)
    nodes = statements.nodes
    schemes = statements.of_type("ConceptScheme") | statements.values("inScheme") | statements.values("topConceptOf")
    # The hierarchy's properties imply concepts, whether or not the file says so.
    keys = statements.of_type("Concept").union(
        *(nodes[predicate] for predicate in ("broader", "narrower", "inScheme", "topConceptOf")),
        *(statements.values(predicate) for predicate in ("broader", "narrower", "hasTopConcept")),
    )
    keys -= schemes | statements.of_type("Collection", "OrderedCollection")
    if not keys:
        raise InputError(f"{shown}: this is RDF, but not a code list: it describes no skos:Concept")
    if unfit := sorted(key for key in keys if not _is_publishable(key)):
        raise InputError(
            f"{shown}: {len(unfit)} concepts are blank nodes, local files or addresses with a password, "
            "which cannot be published; give each a public IRI"
        )

    parents = {key: nodes["broader"][key] & keys for key in keys}
    for parent, children in nodes["narrower"].items():
        for child in children & keys:
            parents[child] |= {parent} & keys
    labels = {key: sorted(statements.preferred_labels(key)) for key in keys}
    language = _language(labels, reading)
    concepts = [_concept(key, labels[key], parents[key], language, statements) for key in sorted(keys)]
    if len(schemes) > 1:
        reading.note(f"several schemes, read as one list: {some(sorted(schemes))}")
    only_scheme = next(filter(_is_publishable, schemes), None) if len(schemes) == 1 else None
    return Contents(concepts, only_scheme, language or None)


def _language(labels: dict[str, list[Label]], reading: Reading) -> str:
    """The tag of the labels to compare: the one asked for, else the commonest. English wins a tie."""
    counts = Counter(label.language for each in labels.values() for label in each)
    tags = sorted(counts, key=lambda tag: (-counts[tag], tag != "en", tag))
    if wanted := (reading.settings.language or "").lower():
        fitting = [tag for tag in tags if wanted in (tag, tag.partition("-")[0])] or [tag for tag in tags if not tag]
        if tags and not fitting:
            raise InputError(
                f"{reading.file.shown}: no label is in {wanted}; --{reading.role}-language may be {some(tags)}"
            )
        return fitting[0] if fitting else ""
    if len(tags) > 1:
        others = some([tag or "untagged" for tag in tags[1:]])
        reading.note(f"labels in {tags[0] or 'no stated language'}, not {others}; see --{reading.role}-language")
    return tags[0] if tags else ""


def _concept(key: str, labels: list[Label], parents: set[str], language: str, statements: _Statements) -> Concept:
    preferred: dict[str, Label] = {}  # SKOS allows one per language
    for label in labels:
        preferred.setdefault(label.language, label)
    alternative = sorted(statements.texts["altLabel"][key].union(labels) - set(preferred.values()))
    compared = preferred.get(language) or next(iter([*labels, *alternative]), Label(""))
    return Concept(
        key=key,
        place=f"<{key}>",
        label=compared.text,
        code=min((notation.text for notation in statements.texts["notation"][key]), default=None),
        parents=tuple(sorted(parents - {key})),
        iri=key,
        preferred_labels=tuple(preferred.values()),
        alternative_labels=tuple(alternative),
    )


def _key(node: object) -> str:
    return node.value if isinstance(node, NamedNode) else str(node) if isinstance(node, BlankNode) else _BLANK


def _is_publishable(key: str) -> bool:
    return not key.lower().startswith((_BLANK, "file:")) and urlsplit(key).password is None
