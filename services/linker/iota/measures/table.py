"""The measures by name."""

from collections.abc import Callable

from linkmill.services.linker.alignment.arrays import Floats
from linkmill.services.linker.iota.measures import hybrids, phonetic, sequences, sets
from linkmill.services.linker.iota.measures.block import Block
from linkmill.services.linker.iota.settings import Measure

MEASURES: dict[Measure, Callable[[Block], Floats]] = {
    "bag": sequences.bag,
    "levenshtein": sequences.levenshtein,
    "jaro": sequences.jaro,
    "jaro_winkler": sequences.jaro_winkler,
    "ratio": sequences.ratio,
    "partial_ratio": sequences.partial_ratio,
    "partial_token_sort": sequences.partial_token_sort,
    "token_sort": sequences.token_sort,
    "cosine": sets.cosine,
    "dice": sets.dice,
    "jaccard": sets.jaccard,
    "overlap": sets.overlap,
    "tversky": sets.tversky,
    "generalized_jaccard": hybrids.generalized_jaccard,
    "monge_elkan": hybrids.monge_elkan,
    "soft_tfidf": hybrids.soft_tfidf,
    "tfidf": sets.tfidf,
    "soundex": phonetic.soundex,
    "editex": phonetic.editex,
}
