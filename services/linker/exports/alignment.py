"""The Alignment format of the OAEI, at level 0: https://moex.gitlabpages.inria.fr/alignapi/format.html"""

from typing import IO

from lxml import etree

from linkmill.services.linker.exports.contents import Export
from linkmill.services.linker.results import Relation
from linkmill.shared.rdf.namespaces import PREFIXES

NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
# "<" says that the first entity is the narrower one. The format has no sign for related concepts.
SIGNS: dict[Relation, str] = {"closeMatch": "=", "exactMatch": "=", "broadMatch": "<", "narrowMatch": ">"}

_RDF = "{" + PREFIXES["rdf"] + "}"


def write_alignment(export: Export, file: IO[bytes]) -> None:
    root = etree.fromstring(f'<rdf:RDF xmlns="{NAMESPACE}" xmlns:rdf="{PREFIXES["rdf"]}"/>')
    alignment = _add(root, "Alignment", about=export.mapping_set)
    _add(alignment, "xml", "yes")
    _add(alignment, "level", "0")
    _add(alignment, "type", "**")  # any number of partners on either side
    _add(_add(alignment, "onto1"), "Ontology", about=export.source.scheme)
    _add(_add(alignment, "onto2"), "Ontology", about=export.target.scheme)
    for link in export.links:
        cell = _add(_add(alignment, "map"), "Cell")
        _add(cell, "entity1", resource=link.source_iri)
        _add(cell, "entity2", resource=link.target_iri)
        _add(cell, "relation", SIGNS.get(link.relation, PREFIXES["skos"] + link.relation))
        _add(cell, "measure", str(link.confidence), datatype=PREFIXES["xsd"] + "float")
    file.write(etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True))


def _add(parent: etree._Element, name: str, text: str | None = None, **rdf: str) -> etree._Element:
    element = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}", {_RDF + key: value for key, value in rdf.items()})
    element.text = text
    return element
