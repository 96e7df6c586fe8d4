from .editorial.editing import add_snippet, delete_entity, hide_snippet
from .editorial.evaluation import evaluate
from .editorial.judgements import judge
from .editorial.reading import list_snippets, new_snippets
from .editorial.sheets import read_sheet
from .editorial.training import train
from .editorial.values import (
    Added,
    Addition,
    Arrival,
    Changed,
    EntityName,
    Evaluation,
    EvaluationSettings,
    Judgement,
    Judgements,
    ListedSnippet,
    Measure,
    SnippetList,
    SnippetName,
    SnippetQuery,
    Subscription,
    Training,
    TrainSettings,
)
from .harvesting import harvest
from .providers.access import Providers
from .ranking.job import rank
from .values import (
    Column,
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
    "Added",
    "Addition",
    "Arrival",
    "Changed",
    "Column",
    "Entity",
    "EntityName",
    "Evaluation",
    "EvaluationSettings",
    "HarvestSettings",
    "HarvestSummary",
    "Judgement",
    "Judgements",
    "ListedSnippet",
    "Measure",
    "Providers",
    "Quote",
    "RankSettings",
    "RankSummary",
    "ScoredSentence",
    "Scores",
    "Snippet",
    "SnippetList",
    "SnippetName",
    "SnippetQuery",
    "Subscription",
    "TrainSettings",
    "Training",
    "add_snippet",
    "delete_entity",
    "evaluate",
    "harvest",
    "hide_snippet",
    "judge",
    "list_snippets",
    "new_snippets",
    "rank",
    "read_sheet",
    "train",
]
