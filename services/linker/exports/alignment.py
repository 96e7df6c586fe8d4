"""The Alignment format of the OAEI, at level 0: https://moex.gitlabpages.inria.fr/alignapi/format.html"""

from typing import IO

from lxml import etree
from lxml.builder import ElementMaker

from linkmill.services.linker.exports.contents import Export
from linkmill.services.linker.results import Mapping, Relation
from linkmill.shared.rdf.namespaces import PREFIXES

NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
# "<" says that the first entity is the narrower one. The format has no sign for related concepts.
SIGNS: dict[Relation, str] = {"closeMatch": "=", "exactMatch": "=", "broadMatch": "<", "narrowMatch": ">"}

_RDF = "{" + PREFIXES["rdf"] + "}"
_MAKE = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE, "rdf": PREFIXES["rdf"]})


def write_alignment(export: Export, file: IO[bytes]) -> None:
    alignment = _MAKE.Alignment(
        {_RDF + "about": export.mapping_set},
        _MAKE.xml("yes"),
        _MAKE.level("0"),
        _MAKE.type("**"),  # any number of partners on either side
        _MAKE.onto1(_MAKE.Ontology({_RDF + "about": export.source.scheme})),
        _MAKE.onto2(_MAKE.Ontology({_RDF + "about": export.target.scheme})),
        *(_MAKE.map(_cell(each)) for each in export.links),
    )
    file.write(
        etree.tostring(_MAKE(_RDF + "RDF", alignment), encoding="utf-8", xml_declaration=True, pretty_print=True)
    )


def _cell(link: Mapping) -> object:
    return _MAKE.Cell(
        _MAKE.entity1({_RDF + "resource": link.source_iri}),
        _MAKE.entity2({_RDF + "resource": link.target_iri}),
        _MAKE.relation(SIGNS.get(link.relation, PREFIXES["skos"] + link.relation)),
        _MAKE.measure({_RDF + "datatype": PREFIXES["xsd"] + "float"}, str(link.confidence)),
    )
