from .evaluation.job import evaluate
from .evaluation.values import Evaluation, EvaluationSettings, Trial
from .iota.settings import IotaSettings
from .job import link
from .results import LinkSummary, ListSummary, Mapping
from .reviews.reviewing import review
from .reviews.sheets import review_file
from .reviews.values import Review, ReviewSettings, ReviewSummary
from .settings import LinkSettings, ListSettings

__all__ = [
    "Evaluation",
    "EvaluationSettings",
    "IotaSettings",
    "LinkSettings",
    "LinkSummary",
    "ListSettings",
    "ListSummary",
    "Mapping",
    "Review",
    "ReviewSettings",
    "ReviewSummary",
    "Trial",
    "evaluate",
    "link",
    "review",
    "review_file",
]
