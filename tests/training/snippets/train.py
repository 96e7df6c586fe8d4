"""Fit the shipped ranking weights to labels.csv, and print how they do on entities that they have not seen.

    python -m tests.training.snippets.train CORPUS

The labels are model-labelled, by the guideline of the WebSnippets thesis (5.2.3). Each names a document of
documents.py and the offsets of a sentence in it.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.model_selection import GroupKFold

from linkmill.services.snippets import ranking
from linkmill.services.snippets.ranking.features import Passage
from linkmill.services.snippets.ranking.models import QUESTIONS, fit, score
from linkmill.services.snippets.values import ENCODERS, Entity
from linkmill.shared.encoder import open_encoder
from tests.training.snippets.documents import read_documents

ANSWERS = {"no": 0.0, "somewhat": 0.5, "yes": 1.0}
FOLDS = 10


def read_labels(corpus):
    documents = read_documents(corpus)
    with Path(__file__).with_name("labels.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    passages = [
        Passage(
            documents[row["document"]][int(row["start"]) : int(row["end"])],
            Entity(row["entity"], concept=row["concept"]),
        )
        for row in rows
    ]
    return passages, {question: np.array([ANSWERS[row[question]] for row in rows]) for question in QUESTIONS}


def cross_validate(inputs, answers, entities, **options):
    """Spearman's correlation with the labels, per question."""
    predicted = np.empty((len(inputs), len(QUESTIONS)))
    for train, test in GroupKFold(FOLDS).split(inputs, groups=entities):
        weights = fit(inputs[train], {question: given[train] for question, given in answers.items()}, **options)
        predicted[test] = weights.predict(inputs[test])
    return [spearmanr(predicted[:, column], answers[question]).statistic for column, question in enumerate(QUESTIONS)]


def show(name, correlations):
    print(f"{name:<16}", *(f"{question} {value:.2f}" for question, value in zip(QUESTIONS, correlations, strict=True)))


def main(corpus):
    passages, answers = read_labels(corpus)
    entities = [entity.name for _, entity in passages]
    print(f"{len(passages)} sentences about {len(set(entities))} entities")
    show("longest first", [spearmanr([len(text) for text, _ in passages], answers[q]).statistic for q in QUESTIONS])
    for name in ENCODERS:
        inputs = model_inputs(passages, open_encoder(name))
        show(name, cross_validate(inputs, answers, entities))
        weights = json.dumps(dataclasses.asdict(fit(inputs, answers)))
        Path(ranking.__file__).with_name(f"weights-{name}.json").write_text(weights + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
