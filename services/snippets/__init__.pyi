from .harvesting import harvest
from .ranking.job import rank
from .values import (
    Entity,
    HarvestSettings,
    HarvestSummary,
    Quote,
    RankSettings,
    RankSummary,
    ScoredSentence,
    Scores,
    Snippet,
)

__all__ = [
    "Entity",
    "HarvestSettings",
    "HarvestSummary",
    "Quote",
    "RankSettings",
    "RankSummary",
    "ScoredSentence",
    "Scores",
    "Snippet",
    "harvest",
    "rank",
]
