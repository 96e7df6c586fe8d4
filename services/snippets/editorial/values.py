"""What an editor asks and is told. Nothing heavy is imported here."""

from dataclasses import dataclass
from typing import Literal

from linkmill.services.snippets.values import DEFAULT_ENCODER, Snippet

Order = Literal["best", "newest", "topic"]
Answer = Literal["yes", "somewhat", "no", "cannot-tell"]
QUESTIONS = ("relevance", "interestingness", "curiosity")
SHEET_ENDINGS = (".csv", ".xlsx")
ANSWER_VALUES: dict[Answer, float] = {"yes": 1.0, "somewhat": 0.5, "no": 0.0}


@dataclass(frozen=True)
class SnippetQuery:
    entity: str
    """Its id, else its name. Any name or alias that only one stored entity has will do."""
    order: Order = "best"
    offset: int = 0
    limit: int = 1000


@dataclass(frozen=True)
class ListedSnippet:
    snippet: Snippet
    topic: str = ""
    """In the order by topic, a few words that the snippets of its group share."""


@dataclass(frozen=True)
class SnippetList:
    snippets: tuple[ListedSnippet, ...]
    total: int


@dataclass(frozen=True)
class Subscription:
    entities: tuple[str, ...] = ()
    """None stands for all, also those that are stored later."""
    cursor: str = ""
    """That of the last arrival that was seen. Without one, all stored snippets come."""
    follow: bool = False


@dataclass(frozen=True)
class Arrival:
    snippet: Snippet
    cursor: str


@dataclass(frozen=True)
class Addition:
    entity: str
    text: str
    """As the source words it."""
    source: str
    """An http or https address. It is not fetched."""
    title: str = ""
    encoder: str = DEFAULT_ENCODER


@dataclass(frozen=True)
class Added:
    snippet: Snippet
    """The new snippet, or the stored one that says the same, with one more source."""


@dataclass(frozen=True)
class SnippetName:
    entity: str
    snippet: str
    """Its IRI, or its id, which is the IRI's last part."""


@dataclass(frozen=True)
class EntityName:
    entity: str


@dataclass(frozen=True)
class Judgement:
    """One judge's answers to the three questions. A question that is left out keeps that judge's earlier answer."""

    entity: str
    snippet: str
    judge: str
    relevance: Answer | None = None
    interestingness: Answer | None = None
    curiosity: Answer | None = None


@dataclass(frozen=True)
class Judgements:
    judgements: tuple[Judgement, ...]


@dataclass(frozen=True)
class Changed:
    count: int
    """The snippets that were hidden, deleted or judged."""


@dataclass(frozen=True)
class TrainSettings:
    encoder: str = DEFAULT_ENCODER


@dataclass(frozen=True)
class Training:
    snippets: int
    entities: int
    old_correlation: float
    """The mean rank correlation of the scores with the answers, on entities that the weights have not seen."""
    new_correlation: float
    adopted: bool


@dataclass(frozen=True)
class EvaluationSettings:
    k: int = 10


@dataclass(frozen=True)
class Measure:
    group: str
    """`all`, `method NAME` or `provider NAME`."""
    question: str
    measure: str
    """An answer, for its share; `P@k`; or `MAP`."""
    value: float
    low: float | None
    """With `high`, the 95% interval. None where there is one entity only."""
    high: float | None
    count: int
    """Answers for a share, and entities for the others."""


@dataclass(frozen=True)
class Evaluation:
    measures: tuple[Measure, ...]


def snippet_id(snippet: Snippet) -> str:
    return snippet.iri.rpartition("/")[2]
