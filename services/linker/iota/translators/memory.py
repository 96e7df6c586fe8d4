"""The translations that a translator has already given, on disk. Deleting the file only costs time, or quota."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress

from linkmill.services.linker.iota.translators.interface import Direction, Translator
from linkmill.shared.cache import cache_folder


class TranslationMemory:
    """A line of JSON per batch, only ever appended, so that several processes can share it without a lock."""

    def __init__(self, translator: Translator, direction: Direction) -> None:
        whose = json.dumps([translator.name, translator.identity, direction.source, direction.target])
        self._path = cache_folder("translations") / f"{hashlib.sha256(whose.encode()).hexdigest()[:32]}.jsonl"

    def recall(self, texts: set[str]) -> dict[str, str]:
        known: dict[str, str] = {}
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in file:
                with suppress(ValueError):  # a line that a killed process left unfinished
                    known |= {text: translation for text, translation in json.loads(line).items() if text in texts}
        return known

    def add(self, translations: Mapping[str, str]) -> None:
        with self._path.open("ab", buffering=0) as file:
            file.write(b"\n" + json.dumps(translations).encode())
