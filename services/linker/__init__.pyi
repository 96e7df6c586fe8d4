from .job import link
from .results import LinkSummary, ListSummary, Mapping
from .reviews.reviewing import review
from .reviews.sheets import review_file
from .reviews.values import Review, ReviewSettings, ReviewSummary
from .settings import LinkSettings, ListSettings

__all__ = [
    "LinkSettings",
    "LinkSummary",
    "ListSettings",
    "ListSummary",
    "Mapping",
    "Review",
    "ReviewSettings",
    "ReviewSummary",
    "link",
    "review",
    "review_file",
]
