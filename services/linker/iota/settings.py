"""What a user may choose about the paper's method. A translator's address and key are not among it."""

from dataclasses import dataclass
from typing import Literal

from linkmill.shared.errors import InputError
from linkmill.shared.rdf.terms import is_language_tag

Measure = Literal[
    "bag",
    "levenshtein",
    "jaro",
    "jaro_winkler",
    "ratio",
    "partial_ratio",
    "partial_token_sort",
    "token_sort",
    "cosine",
    "dice",
    "jaccard",
    "overlap",
    "tversky",
    "generalized_jaccard",
    "monge_elkan",
    "soft_tfidf",
    "tfidf",
    "soundex",
    "editex",
]
TranslatorName = Literal["apertium", "libretranslate", "deepl"]


@dataclass(frozen=True)
class IotaSettings:
    """The measure and the threshold default to the paper's best (its table 11)."""

    measure: Measure = "token_sort"
    threshold: float = 0.9
    """Every pair that scores at least this is linked."""
    translator: TranslatorName | None = None
    pivot: str | None = None
    """The language in which labels are compared. Left out, it is the target's."""

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise InputError(f"--threshold must be above 0 and at most 1, not {self.threshold}")
        if self.pivot and not is_language_tag(self.pivot):
            raise InputError(f"{self.pivot!r} is not a language tag, such as de or pt-BR")
