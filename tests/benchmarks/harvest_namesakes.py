"""Measure the check against namesakes on made-up ones, for a range of its thresholds.

    python -m tests.benchmarks.harvest_namesakes CORPUS

Eight biographies or travel guides of GUM get one name, and each is cut into pages. An entity's description is
the opening of its text, which is left out of the pages. The thresholds in senses.py were chosen here.
"""

import csv
import random
import re
import sys
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from statistics import mean

from linkmill.services.snippets import senses
from linkmill.services.snippets.pages import parse
from linkmill.services.snippets.passages import read_for
from linkmill.services.snippets.values import Entity
from tests.training.snippets.documents import read_documents

NAME = "Zorblat"
BEARERS = 8
DESCRIPTION_WORDS = 30
PAGE_WORDS = 200
TRIALS = 30


def texts_by_concept(corpus):
    documents = read_documents(corpus)
    with (Path(__file__).parents[1] / "training/snippets/labels.csv").open(encoding="utf-8") as file:
        subjects = {row["document"]: (row["entity"], row["concept"]) for row in csv.DictReader(file)}
    texts = {"person": [], "place": []}
    for document, (name, concept) in subjects.items():
        if document.startswith(("GUM_bio", "GUM_voyage")):
            texts[concept].append(re.sub("|".join(map(re.escape, name.split())), NAME, documents[document]).split())
    return texts


def trial(texts):
    """The first text's entity, and the readings of all the pages. A page's URL starts with its text's number."""
    entity = Entity(NAME, description=" ".join(texts[0][:DESCRIPTION_WORDS]))
    pages = [
        parse(f"{NAME}\n\n{' '.join(text[start : start + PAGE_WORDS])}".encode(), "", is_html=False).extract(
            f"{number}/{start}", datetime.now(UTC)
        )
        for number, text in enumerate(texts)
        for start in range(DESCRIPTION_WORDS, len(text) - PAGE_WORDS // 2, PAGE_WORDS)
    ]
    return entity, read_for(entity, pages)


def precision_and_recall(entity, readings):
    kept = [reading.page.url.startswith("0/") for reading, _ in senses.choose_sense(entity, readings).fits]
    return mean(kept or [0]), sum(kept) / sum(reading.page.url.startswith("0/") for reading in readings)


def main(corpus):
    chance = random.Random(0)
    for concept, texts in texts_by_concept(corpus).items():
        trials = [trial(chance.sample(texts, BEARERS)) for _ in range(TRIALS)]
        for thresholds in product((0.7, 0.8, 0.9), (0.06, 0.08, 0.1), (0, 0.7, 0.9)):
            senses.ANCHOR_SHARE, senses.LEAST_LIKENESS, senses.NEIGHBOUR_SHARE = thresholds
            precision, recall = map(mean, zip(*(precision_and_recall(*one) for one in trials), strict=True))
            f_half = 1.25 * precision * recall / (0.25 * precision + recall)
            print(f"{concept} {thresholds}: precision {precision:.2f} recall {recall:.2f} F0.5 {f_half:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
