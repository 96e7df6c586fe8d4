"""What goes into a harvest and what comes out. Nothing heavy is imported here."""

from dataclasses import dataclass
from datetime import datetime

from linkmill.shared.errors import InputError

DEFAULT_ENCODER = "minilm"
ENCODERS = (DEFAULT_ENCODER, "none")
"""The encoders that weights were trained for."""
METHODS = ("passages", "wrs", "ds1", "ds2")
"""The default, then the techniques of the WebSnippets thesis."""
NO_PAGES = "there is nowhere to look for snippets; name a folder of saved pages with --pages"


@dataclass(frozen=True)
class Entity:
    name: str
    id: str = ""
    concept: str = ""
    """What kind of thing it is: "person", "city"."""
    description: str = ""
    aliases: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    """Words that pages about this entity use, and pages about its namesakes do not."""
    language: str = ""

    @property
    def key(self) -> str:
        return self.id or self.name

    @property
    def clues(self) -> str:
        """All that tells the entity from its namesakes."""
        return " ".join(filter(None, (self.concept, self.description, *self.modifiers)))


@dataclass(frozen=True)
class Quote:
    """A snippet as one page words it."""

    source: str
    title: str
    text: str
    language: str
    fetched_at: datetime
    providers: tuple[str, ...] = ()
    """Those that offered the page. None did if an editor added the quote."""
    rank: float = 1.0
    """The page's place in their merged results, from 1."""
    main_share: float = 1.0
    """The share of the page's characters that are main content."""
    gone_at: datetime | None = None
    """When the page was found no longer to say it."""
    cleaned: str = ""
    """From `wrs`, whose `text` is a search engine's summary of the page: that text without markup, tags and case."""

    @property
    def shown(self) -> str:
        return self.cleaned or self.text


@dataclass(frozen=True)
class Scores:
    """The expected answers to the three questions of the guideline: 0 is no, 0.5 somewhat, 1 yes."""

    relevance: float
    interestingness: float
    curiosity: float


@dataclass(frozen=True)
class Snippet:
    iri: str
    entity: str
    """The entity's id, else its name."""
    text: str
    language: str
    quotes: tuple[Quote, ...]
    scores: Scores
    fit: float
    """How well its best source fits the entity, from 0 to 1 for the best page of the run."""
    first_seen_at: datetime
    run: str
    """The run that first found it."""

    @property
    def sources(self) -> list[str]:
        return [quote.source for quote in self.quotes]


@dataclass(frozen=True)
class RankSettings:
    encoder: str = DEFAULT_ENCODER

    def __post_init__(self) -> None:
        if self.encoder not in ENCODERS:
            raise InputError(f"there are no ranking weights for {self.encoder!r}; --encoder takes minilm or none")


@dataclass(frozen=True)
class HarvestSettings(RankSettings):
    limit: int = 30
    """The most snippets that a run adds to one entity. Only these are encoded."""
    keep_namesakes: bool = False
    """Take every page with the name to be about the entity."""
    replace: bool = False
    """Forget what is stored about these entities."""
    method: str = METHODS[0]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.method not in METHODS:
            raise InputError(f"there is no method {self.method!r}; --method takes {', '.join(METHODS)}")
        if self.limit < 1:
            raise InputError(f"--limit is {self.limit}; it must be 1 or more")


@dataclass(frozen=True)
class HarvestSummary:
    entities: int
    entities_with_snippets: int
    pages: int
    """The pages that the providers looked at, the unreadable ones included."""
    unreadable_pages: int
    pages_used: int
    """The pages that were found to be about an entity."""
    namesake_pages: int
    """The pages that name an entity, but are about none."""
    snippets: int
    new_snippets: int
    duplicates: int
    """The passages that were merged into a snippet with the same content."""


@dataclass(frozen=True)
class ScoredSentence:
    record: str
    """The input's JSON object, as it was written."""
    scores: Scores


@dataclass(frozen=True)
class RankSummary:
    sentences: int
    entities: int
