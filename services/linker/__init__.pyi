from .codelists.concepts import Access
from .evaluation.job import evaluate
from .evaluation.values import Evaluation, EvaluationSettings, Trial
from .exports import write_export
from .exports.contents import Export
from .exports.stored import stored_export
from .iota.settings import IotaSettings
from .job import link
from .lookups import LookUp, LookUpSettings, Match, look_up
from .recoding import Recoded, RecodeSettings, recode
from .results import LinkSummary, ListSummary, Mapping
from .reviews.reviewing import review
from .reviews.sheets import review_file
from .reviews.values import Review, ReviewSettings, ReviewSummary
from .settings import LinkSettings, ListSettings
from .stored import StoredMappingSet, StoredScheme, list_mapping_sets, list_schemes

__all__ = [
    "Access",
    "Evaluation",
    "EvaluationSettings",
    "Export",
    "IotaSettings",
    "LinkSettings",
    "LinkSummary",
    "ListSettings",
    "ListSummary",
    "LookUp",
    "LookUpSettings",
    "Mapping",
    "Match",
    "RecodeSettings",
    "Recoded",
    "Review",
    "ReviewSettings",
    "ReviewSummary",
    "StoredMappingSet",
    "StoredScheme",
    "Trial",
    "evaluate",
    "link",
    "list_mapping_sets",
    "list_schemes",
    "look_up",
    "recode",
    "review",
    "review_file",
    "stored_export",
    "write_export",
]
