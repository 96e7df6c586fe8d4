"""The nouns of temporal object matching (Bleifuß et al., ICDE 2021, section III)."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, get_args

Kind = Literal["table", "list", "infobox"]
KINDS: tuple[Kind, ...] = get_args(Kind)
HEADING_SEPARATOR = " › "
"""Joins nested headings into one text. No heading holds it."""


class Content(NamedTuple):
    """What an object says. While it stays the same, the object stays at one version.

    This and `Instance` are tuples because a large page hashes and compares millions of them.
    """

    kind: Kind
    csv: str  # one line per row: no cell holds a line break
    caption: str = ""  # of an infobox, the name of its template
    header_rows: int = 0


class Instance(NamedTuple):
    """An object as it stands in one revision."""

    content: Content
    headings: tuple[str, ...] = ()  # outermost first

    @property
    def name(self) -> str:
        return self.content.caption or (self.headings[-1] if self.headings else "")


@dataclass(frozen=True, slots=True)
class Revision:
    """One saved state of a page."""

    id: str
    time: datetime
    sha256: str | None = None  # of the text; None where the source hides the text
    author: str | None = None  # None where the editor is anonymous, hidden or unknown
    anonymous: bool = False
    comment: str | None = None

    @property
    def order(self) -> tuple[datetime, int, str]:
        """MediaWiki's order: by time, then by number."""
        return self.time, len(self.id), self.id


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A revision with its objects, in the page's order within each kind."""

    revision: Revision
    instances: tuple[Instance, ...] = ()

    @property
    def is_hidden(self) -> bool:
        """A hidden text says nothing about the objects: they are neither changed nor deleted."""
        return self.revision.sha256 is None


@dataclass(frozen=True, slots=True)
class Context:
    """The page whose history is tracked. Its site and title are its identity."""

    site: str | None  # the wiki; None for a folder of snapshots
    title: str

    def __str__(self) -> str:
        return f"{self.site}/{self.title}" if self.site else self.title
