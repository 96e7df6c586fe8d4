"""Feeds in the Atom format, https://www.rfc-editor.org/rfc/rfc4287."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from linkmill.shared.rdf.terms import storable

_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Entry:
    id: str
    """An IRI."""
    title: str
    updated: datetime
    text: str
    """Plain text: a reader shows markup in it as it is."""
    author: str | None = None
    links: Sequence[str] = ()
    """Only those with http or https are written."""


@dataclass(frozen=True)
class Feed:
    id: str
    title: str
    entries: Sequence[Entry]
    """Newest first."""


def to_xml(feed: Feed, own_address: str) -> bytes:
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(root, feed.id, feed.title, max((entry.updated for entry in feed.entries), default=_NEVER), "linkmill")
    SubElement(root, "link", rel="self", href=storable(own_address))
    for entry in feed.entries:
        element = SubElement(root, "entry")
        _describe(element, entry.id, entry.title, entry.updated, entry.author)
        SubElement(element, "content", type="text").text = storable(entry.text)
        web_links = [link for link in entry.links if link.startswith(("http://", "https://"))]
        for number, link in enumerate(web_links):  # an entry may have only one alternate
            SubElement(element, "link", rel="related" if number else "alternate", href=storable(link))
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _describe(element: Element, identifier: str, title: str, updated: datetime, author: str | None) -> None:
    SubElement(element, "id").text = storable(identifier)
    SubElement(element, "title").text = storable(title)
    SubElement(element, "updated").text = updated.isoformat()
    if author:
        SubElement(SubElement(element, "author"), "name").text = storable(author)
