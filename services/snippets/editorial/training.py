"""Refits the ranker from the stored judgements, and keeps the new weights only if they rank better."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.model_selection import GroupKFold

from linkmill.services.snippets.editorial.judgements import Judged, read_judged
from linkmill.services.snippets.editorial.values import QUESTIONS, Training, TrainSettings
from linkmill.services.snippets.editorial.weights import describe_weights, trained_on, weights_iri
from linkmill.services.snippets.findings import fullest
from linkmill.services.snippets.ranking.features import Passage
from linkmill.services.snippets.ranking.models import Weights, fit, ranking_encoder, score, shipped_weights
from linkmill.services.snippets.updates import passage_of
from linkmill.services.snippets.values import RankSettings
from linkmill.shared.encoder import Encoder
from linkmill.shared.errors import InputError
from linkmill.shared.monitor import Monitor
from linkmill.shared.runs import Run
from linkmill.shared.store import Publication, Store

FEWEST_SNIPPETS, FEWEST_ENTITIES = 30, 3
"""With fewer, a difference between two correlations is chance."""
FOLDS = 5


def train(store: Store, settings: TrainSettings = TrainSettings()) -> Training:  # noqa: B008  (frozen)
    """Later harvests into this store use the new weights. Stored scores change when a harvest meets them again."""
    judged = [one for one in read_judged(store) if any(one.mean(question) is not None for question in QUESTIONS)]
    entities = [one.entity.key for one in judged]
    if len(judged) < FEWEST_SNIPPETS or len(set(entities)) < FEWEST_ENTITIES:
        raise InputError(
            f"training needs {FEWEST_SNIPPETS} judged snippets of {FEWEST_ENTITIES} entities;"
            f" there are {len(judged)} of {len(set(entities))}"
        )
    encoder = ranking_encoder(RankSettings(settings.encoder))
    run = Run(store, Monitor(), job="train", method="logistic regression", settings=settings, inputs=[])

    # Stored weights have seen some of these snippets, so they too are refitted without each fold's entities.
    seen = trained_on(store, encoder)
    old, new = np.zeros((2, len(judged), len(QUESTIONS)))
    for known, held in GroupKFold(min(FOLDS, len(set(entities)))).split(judged, groups=entities):
        training, held_out = [judged[place] for place in known], [judged[place] for place in held]
        old[held] = _scores(held_out, _fit([one for one in training if one.snippet.iri in seen], encoder), encoder)
        new[held] = _scores(held_out, _fit(training, encoder), encoder)
    answers = _answers(judged)
    before, after = _correlation(old, answers), _correlation(new, answers)

    if adopted := after > before:
        snippets = (one.snippet.iri for one in judged)
        graph = describe_weights(weights_iri(store.base_iri, encoder), _fit(judged, encoder), snippets, run.iri)
        run.finish(Publication(replace=[graph]))
    return Training(len(judged), len(set(entities)), before, after, adopted)


def _fit(judged: Sequence[Judged], encoder: Encoder | None) -> Weights:
    """A question that nobody answered learns the shipped weights' own scores, and so ranks as before."""
    if not judged:
        return shipped_weights(encoder)
    answers = _answers(judged)
    if (unanswered := np.isnan(answers).all(axis=0)).any():
        answers[:, unanswered] = _scores(judged, shipped_weights(encoder), encoder)[:, unanswered]
    return fit(_passages(judged), dict(zip(QUESTIONS, answers.T.tolist(), strict=True)), encoder)


def _passages(judged: Sequence[Judged]) -> list[Passage]:
    return [passage_of(fullest(one.snippet.quotes), one.entity) for one in judged]


def _answers(judged: Sequence[Judged]) -> np.ndarray:
    return np.array([[one.mean(question) for question in QUESTIONS] for one in judged], dtype=float)


def _scores(judged: Sequence[Judged], weights: Weights, encoder: Encoder | None) -> np.ndarray:
    return np.array(
        [[getattr(row, name) for name in QUESTIONS] for row in score(_passages(judged), encoder, weights=weights)]
    )


def _correlation(scores: np.ndarray, answers: np.ndarray) -> float:
    """Spearman's, averaged over the questions whose answers differ."""
    correlations = []
    for ours, theirs in zip(scores.T, answers.T, strict=True):
        ours, theirs = ours[~np.isnan(theirs)], theirs[~np.isnan(theirs)]
        if len(set(theirs)) > 1:
            correlations.append(spearmanr(ours, theirs).statistic if len(set(ours)) > 1 else 0.0)
    return round(float(np.mean(correlations)), 4) if correlations else 0.0
