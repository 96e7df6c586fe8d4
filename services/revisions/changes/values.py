"""Tell a new value from a new spelling of the old one."""

import re
import unicodedata

from linkmill.services.revisions.sources.dates import month_named

_FIGURE = re.compile(r"(?:[\W_]*+[^\W\d_]){0,3}+[\W_]*+\d[\W\d_]*+(?:[^\W\d_][\W\d_]*+){0,3}+")
_NUMBER = re.compile(r"([-+]?(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|[.,]?\d+)(?:[.,]\d+)*)")
# Groups of three, then perhaps decimals. One dot before three digits fits neither: 1.250 is read both ways.
_ENGLISH = re.compile(r"([-+]?)([1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.(\d+))?")
_CONTINENTAL = re.compile(r"([-+]?)([1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,(\d+))?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_DAYS = [
    re.compile(spelling)
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<first>\d\d?)[-/.](?P<then>\d\d?)[-/.](?P<year>\d{4})",
        r"(?P<day>\d\d?)\.? (?P<month>[^\W\d]+),? (?P<year>\d{4})",
        r"(?P<month>[^\W\d]+) (?P<day>\d\d?),? (?P<year>\d{4})",
    )
]
_YEAR_OR_MONTH = re.compile(r"(?:1[89]|20)\d\d(?:[-/]\d\d)?")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_MEANINGFUL = "%‰#&*/?@†‡"  # Unicode counts these as punctuation
_GRADE_MINUS = re.compile(r"(?<=\w)-(?!\w)")  # as in AA-
_SPACED_RANGE = re.compile(r"(?<=\d) - (?=\d)")
_MAY_DIFFER = re.compile(r"[\W_0]+")
_RAISED_OR_LOWERED = re.compile("([²³¹⁰-₟]+)")


def is_figure(text: str) -> bool:
    """A number, date or time, with at most a short unit before or after it.

    >>> [is_figure(text) for text in ("EUR 4.20", "12 km", "2024-01-31", "Route 66")]
    [True, True, True, False]
    """
    return _FIGURE.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    """A figure with decimals or groups of digits, which no year, date or plain code has.

    >>> [is_amount(text) for text in ("EUR 4.20", "1,250,000", "2024", "31.01.2024")]
    [True, True, False, False]
    """
    numbers = _NUMBER.findall(text) if is_figure(text) else []
    return len(numbers) == 1 and not numbers[0].isdigit() and _parts(numbers[0]) is not None


def is_period(text: str) -> bool:
    """A day, a month or a year."""
    return _YEAR_OR_MONTH.fullmatch(text) is not None or _day(_plain(text)) is not None


def same_value(old: str, new: str) -> bool:
    """Whether two texts differ only in letter case, spacing, punctuation or the way a number or a date is written."""
    old, new = _plain(old), _plain(new)
    if (day := _day(old)) and (other := _day(new)):
        return _same_day(day, other)
    if _MAY_DIFFER.sub("", old) != _MAY_DIFFER.sub("", new):  # this settles most, and quickly
        return False
    essence = _essence(old)
    return any(essence) and essence == _essence(new)


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED_OR_LOWERED.sub(r"^\1", text)).translate(_DASHES)
    return text.casefold()


def _day(plain: str) -> dict[str, str] | None:
    if len(plain) >= len("1/1/2000"):
        for spelling in _DAYS:
            if found := spelling.fullmatch(plain):
                return {part: text.lstrip("0") for part, text in found.groupdict().items()}
    return None


def _same_day(old: dict[str, str], new: dict[str, str]) -> bool:
    """3/4/2020 may be either 2020-03-04 or 2020-04-03, but is never 4/3/2020."""
    shorter, longer = sorted((day.get("month", "") for day in (old, new)), key=len)
    if shorter != longer and (not shorter.isalpha() or longer.startswith(shorter)):  # else the slow look-up is idle
        old, new = _with_month_number(old), _with_month_number(new)
    if ("first" in old) == ("first" in new):
        return old == new
    return sorted(old.values()) == sorted(new.values())


def _with_month_number(day: dict[str, str]) -> dict[str, str]:
    month = day.get("month", "")
    return {**day, "month": str(month_named(month) or month)} if month.isalpha() else day


def _essence(plain: str) -> list[str]:
    parts = _NUMBER.split(_GRADE_MINUS.sub("−", _SPACED_RANGE.sub("-", plain)))
    if len(parts) == 3 and parts[0] == "(" and parts[2] == ")":  # in accounts, a negative amount
        return [plain]
    return [_number(part) if index % 2 else "".join(filter(_is_read, part)) for index, part in enumerate(parts)]


def _is_read(character: str) -> bool:
    return character in _MEANINGFUL or unicodedata.category(character)[0] not in "PZ"


def _parts(number: str) -> re.Match[str] | None:
    number = re.sub("[ '’]", "", number)
    return _ENGLISH.fullmatch(number) or _CONTINENTAL.fullmatch(number)


def _number(text: str) -> str:
    found = _parts(text)
    if not found or _AMBIGUOUS.fullmatch(text):
        return text
    sign, whole, decimals = found.groups("")
    return f"{sign}{re.sub('[.,]', '', whole)}_{decimals.rstrip('0')}".removesuffix("_")
