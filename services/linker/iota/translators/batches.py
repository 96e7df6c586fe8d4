"""Translate labels in batches, each distinct label once."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from linkmill.services.linker.alignment.texts import readable
from linkmill.services.linker.codelists.concepts import some
from linkmill.services.linker.iota.settings import TranslatorName
from linkmill.services.linker.iota.translators.apertium import Apertium
from linkmill.services.linker.iota.translators.interface import Direction, Translator
from linkmill.services.linker.iota.translators.memory import TranslationMemory
from linkmill.services.linker.iota.translators.services import DeepL, LibreTranslate, TooMuchError
from linkmill.shared.errors import UnavailableError
from linkmill.shared.fetch import Fetcher
from linkmill.shared.monitor import Monitor

TRANSLATORS: dict[TranslatorName, Callable[[Direction, Fetcher], Translator]] = {
    "apertium": lambda direction, _: Apertium(direction),
    "libretranslate": LibreTranslate,
    "deepl": DeepL,
}


def translate(labels: Sequence[str], translator: Translator, direction: Direction, monitor: Monitor[Any]) -> list[str]:
    """A translation for each label, and never a blank one. A failed batch raises; those before it are kept."""
    texts = [_as_sent(label) for label in labels]
    memory = TranslationMemory(translator, direction)
    known = memory.recall(set(texts))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    done, size = 0, translator.batch_size
    while batch := missing[done : done + size]:
        monitor.progress(f"Translating from {direction.source}", done, len(missing))
        try:
            answers = translator.translate(batch)
        except TooMuchError:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
            continue
        if len(answers) != len(batch):
            raise UnavailableError(
                f"{translator.name} gave {len(answers)} translations for {len(batch)} labels; "
                "run again, or choose another --translator"
            )
        given = {text: answer.strip() for text, answer in zip(batch, answers, strict=True) if answer.strip()}
        memory.add(given)
        known |= given
        done += len(batch)

    if not known:
        raise UnavailableError(f"{translator.name} gave only empty translations; check it, or choose another")
    if blank := [f'"{text}"' for text in missing if text not in known]:
        monitor.problem(f"{translator.name} gave nothing for {some(blank)}, so these are compared untranslated")
    return [known.get(text, text) for text in texts]


def _as_sent(label: str) -> str:
    """One line without control characters, and not in capitals, which translators take for names."""
    return readable(re.sub(r"[\x00-\x1f]", " ", label)) or label
