"""SSSOM TSV: the links in force, and rejected pairs as negated ones. https://mapping-commons.github.io/sssom/"""

import io
import json
import re
import string
from collections.abc import Iterable
from typing import IO
from urllib.parse import quote

from linkmill.services.linker.exports.contents import Export
from linkmill.services.linker.results import Mapping
from linkmill.shared.rdf.namespaces import PREFIXES
from linkmill.shared.tabular import write_csv
from linkmill.shared.version import version

HEADER = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "confidence", "comment"),
)
NO_LICENCE = "https://w3id.org/sssom/license/unspecified"  # the field is required, and the choice is the user's


class _Curies:
    """A prefix for each namespace. sssom-py drops a row whose CURIE is not ASCII, so IRIs are written as URIs."""

    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}

    def of(self, iris: Iterable[str], stem: str) -> dict[str, str]:
        curies, known = {}, len(self.prefixes)
        for each in sorted(set(iris)):
            uri = _as_uri(each)
            namespace = re.sub(r"[^/#:]*[/#:]*$", "", uri) or uri
            number = len(self.prefixes) - known + 1
            prefix = self.prefixes.setdefault(namespace, stem if number == 1 else f"{stem}{number}")
            curies[each] = f"{prefix}:{uri.removeprefix(namespace)}"
        return curies


def write_sssom(export: Export, file: IO[bytes]) -> None:
    mappings = [each for each in export.mappings if each.status != "candidate"]
    curies = _Curies()
    names = curies.of((each.source_iri for each in mappings), "source")
    names |= curies.of((each.target_iri for each in mappings), "target")

    def row(mapping: Mapping) -> tuple[object, ...]:
        is_rejected = mapping.status == "rejected"
        return (
            *(names[mapping.source_iri], mapping.source_label),
            *(f"skos:{mapping.relation}", "Not" if is_rejected else ""),
            *(names[mapping.target_iri], mapping.target_label),
            f"semapv:{export.justification_of(mapping)}",
            "" if is_rejected else mapping.confidence,
            mapping.evidence,
        )

    curie_map = {prefix: namespace for namespace, prefix in curies.prefixes.items()}
    curie_map |= {prefix: PREFIXES[prefix] for prefix in ("semapv", "skos")}
    metadata = {
        "mapping_set_id": _as_uri(export.mapping_set),
        "mapping_set_title": export.title,
        "license": _as_uri(export.license) or NO_LICENCE,
        "mapping_tool": "linkmill",
        "mapping_tool_version": version(),
    }
    text = io.StringIO(newline="")
    text.write("#curie_map:\n")
    text.writelines(f"#  {prefix}: {_yaml(namespace)}\n" for prefix, namespace in sorted(curie_map.items()))
    text.writelines(f"#{key}: {_yaml(value)}\n" for key, value in metadata.items())
    write_csv(text, HEADER, map(row, mappings), "\t")
    file.write(text.getvalue().replace("\r\n", "\n").encode())


def _as_uri(iri: str) -> str:
    """https://www.rfc-editor.org/rfc/rfc3987#section-3.1"""
    return quote(iri, safe=string.punctuation)


def _yaml(text: str) -> str:
    """A JSON string is a YAML string, if it holds nothing that YAML takes for a line's end or forbids."""
    return json.dumps("".join(each if each.isprintable() else " " for each in text), ensure_ascii=False)
