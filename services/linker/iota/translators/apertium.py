"""The `apertium` command, with whichever language pairs are installed."""

import re
import subprocess
from collections.abc import Sequence

from linkmill.services.linker.codelists.concepts import some
from linkmill.services.linker.iota.translators.interface import Direction, language_of
from linkmill.shared.errors import InputError, UnavailableError

# With a single line break, words move from one label to the next: "services de" and "le chat" share one "del".
BETWEEN_LABELS = "\n\n"
MAX_SECONDS = 300
ATTEMPTS = 2


class Apertium:
    batch_size = 1000  # loading the dictionaries then takes a small share of the time

    def __init__(self, direction: Direction) -> None:
        self._mode = _mode(direction)
        self.name = self.identity = f"{_run('-V').strip()} {self._mode}"

    def translate(self, texts: Sequence[str]) -> list[str]:
        # -u leaves unknown words unmarked.
        output = _run("-u", self._mode, text="".join(text + BETWEEN_LABELS for text in texts))
        return output.split(BETWEEN_LABELS)[:-1]


def _mode(direction: Direction) -> str:
    """Older pairs are named as `fr-es`, newer ones as `spa-eng`. Longer names are variants."""
    modes = [mode for mode in _run("-l").split() if re.fullmatch("[a-z]{2,3}-[a-z]{2,3}", mode)]
    wanted = [language_of(direction.source), language_of(direction.target)]
    for mode in modes:
        if [language_of(code) for code in mode.split("-")] == wanted:
            return mode
    raise InputError(
        f"Apertium cannot translate from {direction.source} to {direction.target} (it has {some(modes) or 'no pair'}); "
        "install that pair, or choose another --pivot or --translator"
    )


def _run(*arguments: str, text: str = "") -> str:
    for _ in range(ATTEMPTS):
        try:
            done = subprocess.run(
                ["apertium", *arguments], input=text.encode(), capture_output=True, timeout=MAX_SECONDS
            )
        except OSError:
            raise UnavailableError(
                "the apertium command is missing where the job runs; install it, or choose another --translator"
            ) from None
        except subprocess.TimeoutExpired:
            raise UnavailableError(f"Apertium gave no answer within {MAX_SECONDS} s") from None
        if done.returncode == 0:
            return done.stdout.decode(errors="replace")
    cause = done.stderr.decode(errors="replace").strip().partition("\n")[0] or f"exit status {done.returncode}"
    raise UnavailableError(f"Apertium failed ({cause}); check its installation")
