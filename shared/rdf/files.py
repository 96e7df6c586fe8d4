"""RDF files that users bring."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from linkmill.shared.errors import InputError
from linkmill.shared.inputs import InputFile

FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".n3": RdfFormat.N3,
    **dict.fromkeys((".rdf", ".owl", ".xml"), RdfFormat.RDF_XML),
    **dict.fromkeys((".jsonld", ".json"), RdfFormat.JSON_LD),
}
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


@contextmanager
def parse_rdf(file: InputFile, base_iri: str) -> Iterator[Iterator[Quad]]:
    """The file's quads, in the syntax that its name's ending says. A remote JSON-LD context is never fetched."""
    syntax = FORMATS.get(PurePosixPath(file.name).suffix.lower())
    if syntax is None:
        raise InputError(f"{file.shown}: the name's ending tells the RDF syntax; use {', '.join(FORMATS)}")
    try:
        if syntax == RdfFormat.RDF_XML:
            _check_xml(file)
        with file.path.open("rb") as stream:
            if stream.read(len(_BYTE_ORDER_MARK)) != _BYTE_ORDER_MARK:
                stream.seek(0)
            yield parse(stream, syntax, base_iri=base_iri)
    except SyntaxError as error:
        raise InputError(f"{file.shown}: this is not valid {syntax.name}: {error.msg}") from None


def _check_xml(file: InputFile) -> None:
    """Oxigraph expands entities without limit, where libxml2 refuses a file that grows too much."""
    with file.path.open("rb") as stream:
        for _, element in etree.iterparse(stream, resolve_entities="internal", no_network=True):
            element.clear()
