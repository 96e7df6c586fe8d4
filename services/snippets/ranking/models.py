"""The three models: how they are fitted, kept as JSON, and applied."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from linkmill.services.snippets.ranking.features import features
from linkmill.services.snippets.values import Entity, RankSettings, Scores
from linkmill.shared.encoder import NO_ENCODER, Encoder, open_encoder
from linkmill.shared.encoder.choices import WAYS_OUT
from linkmill.shared.errors import UnavailableError

QUESTIONS = tuple(field.name for field in fields(Scores))
Matrix = NDArray[np.float64]
Passage = tuple[str, Entity]

_ENCLOSING_QUOTES = re.compile(r'^"(.*)"$', re.DOTALL)
# A feature far outside the training range, as in another script, may not decide alone.
_MOST_DEVIATIONS = 3
# Both chosen by cross-validation by entity on the labels: see tests/training/snippets/train.py.
REGULARISATION = 0.01
MEANING_SCALE = 10.0


@dataclass(frozen=True)
class Weights:
    """Three logistic regressions over the standardised features, and what the encoder adds to them."""

    features: list[str]
    means: list[float]
    deviations: list[float]
    coefficients: dict[str, list[float]]
    intercepts: dict[str, float]

    def predict(self, inputs: Matrix) -> Matrix:
        """A row of scores per passage, in the order of `QUESTIONS`."""
        coefficients = np.array([self.coefficients[question] for question in QUESTIONS])
        odds = self.standardise(inputs) @ coefficients.T + [self.intercepts[question] for question in QUESTIONS]
        return np.asarray(1 / (1 + np.exp(-odds)))

    def standardise(self, inputs: Matrix) -> Matrix:
        count = len(self.features)
        plain = np.clip((inputs[:, :count] - self.means) / self.deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        return np.hstack([plain, inputs[:, count:]])


def feature_names() -> list[str]:
    return list(features("", Entity("")))


def model_inputs(
    passages: Sequence[Passage], encoder: Encoder | None, progress: Callable[[int, int], None] | None = None
) -> Matrix:
    texts = [_ENCLOSING_QUOTES.sub(r"\1", text.strip()) for text, _ in passages]
    entities = [entity for _, entity in passages]
    plain = np.array([list(features(text, entity).values()) for text, entity in zip(texts, entities, strict=True)])
    if encoder is None:
        return plain
    meanings = encoder.encode(texts, progress=progress)
    # The thesis's semantic features again, by meaning: how near the text is to the entity, and to its concept.
    topics = ([entity.name for entity in entities], [entity.concept or entity.name for entity in entities])
    nearness = np.column_stack([(meanings * encoder.encode(topic)).sum(axis=1) for topic in topics])
    return np.hstack([plain, MEANING_SCALE * nearness, MEANING_SCALE * meanings])


def fit(inputs: Matrix, answers: Mapping[str, Sequence[float]], regularisation: float = REGULARISATION) -> Weights:
    """`answers` has a value per question and passage: 0 for no, 0.5 for somewhat, 1 for yes."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and a harvest does not need it

    names = feature_names()
    plain = inputs[:, : len(names)]
    deviations = np.where(plain.std(axis=0) > 0, plain.std(axis=0), 1)
    weights = Weights(names, plain.mean(axis=0).round(5).tolist(), deviations.round(5).tolist(), {}, {})
    # Each passage counts as a yes and as a no, weighted by its answer, so that "somewhat" is half of each.
    doubled = np.tile(weights.standardise(inputs), (2, 1))
    classes = np.repeat([1, 0], len(inputs))
    for question in QUESTIONS:
        yes = np.array(answers[question])
        model = LogisticRegression(C=regularisation, max_iter=1000)
        model.fit(doubled, classes, sample_weight=np.concatenate([yes, 1 - yes]))
        weights.coefficients[question] = model.coef_[0].round(5).tolist()
        weights.intercepts[question] = round(float(model.intercept_[0]), 5)
    return weights


def ranking_encoder(settings: RankSettings) -> Encoder | None:
    try:
        return open_encoder(settings.encoder)
    except UnavailableError as error:
        # The shared message offers encoders that there are no weights for.
        cause = str(error).removesuffix(WAYS_OUT)
        raise UnavailableError(f"{cause}--encoder none ranks without a model") from error


def weights_version(encoder: Encoder | None) -> str:
    return hashlib.sha256(_shipped_json(encoder)).hexdigest()[:16]


def _shipped_json(encoder: Encoder | None) -> bytes:
    return (files(__package__) / f"weights-{encoder.name if encoder else NO_ENCODER}.json").read_bytes()


@cache
def _shipped_weights(encoder: Encoder | None) -> Weights:
    return Weights(**json.loads(_shipped_json(encoder)))


def score(
    passages: Sequence[Passage], encoder: Encoder | None, progress: Callable[[int, int], None] | None = None
) -> list[Scores]:
    if not passages:
        return []
    weights = _shipped_weights(encoder)
    return [Scores(*row) for row in weights.predict(model_inputs(passages, encoder, progress)).round(4).tolist()]
