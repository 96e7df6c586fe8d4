"""A pair's signals, in words for whoever reviews it."""

from linkmill.services.linker.alignment.signals import Signals

# A signal, the value from which it is worth telling, and the words. They explain; they decide nothing.
REASONS = (
    ("spelling", 0.5, "similar spelling"),
    ("same numbers", 0.5, "same numbers"),
    ("parents linked", 0.5, "parents match"),
    ("children linked", 0.3, "children match"),
    ("siblings linked", 0.3, "siblings match"),
    ("neighbours linked", 0.2, "similar labels match"),
)


def in_words(signals: Signals, position: int, *, knows_meaning: bool) -> str:
    reasons = [words for name, least, words in REASONS if signals[name][position] >= least]
    if signals["same wording"][position]:
        first = "same wording"
    else:
        first = f"{'meaning' if knows_meaning else 'characters'} {max(signals['meaning'][position], 0):.0%} alike"
    return "; ".join([first, *reasons])
