"""Cut export XML into its parts as the bytes come, in bounded memory."""

from collections.abc import Callable

from lxml import etree

from linkmill.shared.compression import DamageError
from linkmill.shared.errors import InputError

Element = etree._Element

# libxml2's own limits hold too: 10 MB of text, 256 levels. Escaping can make a text six times as long.
MAX_PART_BYTES = 64 * 2**20
MAX_PART_TAGS = 100_000

_TAGS = ("{*}mediawiki", "{*}siteinfo", "{*}page", "{*}title", "{*}revision", "{*}logitem", "{*}upload")
_EXPECTED = "track reads MediaWiki exports, WARC files, and folders of dated HTML or data files"


class NotAnExportError(InputError):
    """The file is something else."""


class ExportParser:
    """Gives `take` each part of each document as it ends."""

    def __init__(self, shown: str, take: Callable[[Element], None]) -> None:
        self._shown, self._take = shown, take
        self._parser: etree.XMLPullParser | None = None
        self._is_export = False
        self._bytes = self._tags = 0  # since the last part

    def begin(self) -> None:
        if self._parser:
            self.close()
        self._parser = etree.XMLPullParser(("start", "end"), tag=_TAGS, resolve_entities=False, remove_comments=True)
        self._is_export = False

    def feed(self, chunk: bytes) -> None:
        assert self._parser
        self._bytes += len(chunk)
        self._tags += chunk.count(b"<")
        failure = None
        try:
            self._parser.feed(chunk if self._is_export else chunk.lstrip())
        except etree.XMLSyntaxError as error:
            failure = error  # the pages before it in this chunk are still good
        for event, element in self._parser.read_events():
            assert isinstance(element, Element)
            self._is_export = self._is_export or self._is_root(element)
            if event == "end" and self._is_export:
                self._end(element)
        self._require_export()
        if failure:
            raise failure
        if self._bytes > MAX_PART_BYTES or self._tags > MAX_PART_TAGS:
            raise DamageError(f"a revision has more than {MAX_PART_BYTES >> 20} MB or {MAX_PART_TAGS:,} tags")

    def close(self) -> None:
        self._require_export()
        assert self._parser
        self._parser.close()

    def _end(self, element: Element) -> None:
        if (parent := element.getparent()) is None:
            return
        self._take(element)
        self._bytes = self._tags = 0
        element.clear()
        # What stands before a revision is still needed, such as the page's namespace.
        if (previous := element.getprevious()) is not None and previous.tag == element.tag:
            parent.remove(previous)

    def _is_root(self, element: Element) -> bool:
        if local_name(element) != "mediawiki":
            return False
        if element.getroottree().docinfo.internalDTD is not None:
            raise InputError(f"{self._shown}: a MediaWiki export declares no entities; remove its DOCTYPE")
        return True

    def _require_export(self) -> None:
        if not self._is_export:
            raise NotAnExportError(f"{self._shown}: this is not a MediaWiki export; {_EXPECTED}")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
