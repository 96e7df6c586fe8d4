"""Near spellings of a name: another transliteration, or a slip of the pen.

The thesis allows any two edits, which takes Australia for Austria and Homburg for Hamburg.
"""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

# One edit to a shorter word mostly gives another name: Marin and Martin.
_SHORTEST_RESPELT, _SHORTEST_SLIPPED = 6, 7
_ALIKE = {"ae": "a", "oe": "o", "ue": "u", "sch": "ch", "ph": "f", "th": "t", "w": "v", "y": "i", "k": "c", "z": "s"}
_SPELLING = re.compile("|".join(_ALIKE))
_DOUBLED = re.compile(r"(.)\1")


@lru_cache(maxsize=200_000)
def outline(word: str) -> str:
    """What the near spellings of a folded word share, for an index. Empty if it can have none.

    >>> outline("tchaikovsky"), outline("tschaikowski")
    ('ti', 'ti')
    """
    if len(word) < _SHORTEST_RESPELT or not word.isalpha():
        return ""
    sound = _sound(word)
    return word[0] + sound[-1]


def is_near_spelling(word: str, name_word: str) -> bool:
    """Both are folded. A slip drops, adds or swaps a letter, but not at either end: Georgian is not Georgia."""
    if not outline(name_word) or outline(word) != outline(name_word):
        return False
    ours, theirs = _sound(word), _sound(name_word)
    if ours == theirs:
        return True
    is_slip = len(word) != len(name_word) or sorted(word) == sorted(name_word)
    return is_slip and len(name_word) >= _SHORTEST_SLIPPED and OSA.distance(word, name_word) == 1


def _sound(word: str) -> str:
    return _DOUBLED.sub(r"\1", _SPELLING.sub(lambda found: _ALIKE[found[0]], word))
