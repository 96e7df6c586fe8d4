"""What a translator offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from langcodes import Language


@dataclass(frozen=True)
class Direction:
    source: str
    """A language tag. Likewise `target`."""
    target: str


class Translator(Protocol):
    """Translates in one direction."""

    name: str
    """Published with the run, so it holds no address."""
    identity: str
    """Equal for translators that give the same answers, which then share a cache."""
    batch_size: int

    def translate(self, texts: Sequence[str]) -> list[str]:
        """A translation for each text, in order. A failure raises."""
        ...


def language_of(tag: str) -> str:
    """A tag's language alone, by its shortest code: `es` for `spa` and for `es-MX`."""
    code = tag.partition("-")[0].lower()
    return (Language.get(code).language or code) if len(code) in (2, 3) else code
