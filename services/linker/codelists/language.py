"""The language of a list that does not state it. It only tags the published labels; linking does not need it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from py3langid.langid import MODEL_FILE, LanguageIdentifier

SAMPLE_LABELS = 300
SURE_FROM = 0.9  # a wrong tag is worse than none


def detect_language(labels: Sequence[str]) -> str | None:
    sample = labels[:: max(1, len(labels) // SAMPLE_LABELS)]
    language, probability = _identifier().classify(". ".join(sample).lower())
    return str(language) if probability >= SURE_FROM else None


def language_in_heading(words: Sequence[str]) -> str | None:
    """The tag that ends a heading such as `Description_EN`."""
    # "id" and "no" are also tags, but in a heading they mean an identifier and a number.
    is_tag = len(words) > 1 and len(words[-1]) == 2 and words[-1] not in ("id", "no")
    return words[-1] if is_tag and words[-1] in _identifier().labels else None


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
