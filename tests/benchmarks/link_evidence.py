"""Measure what further languages, notes, codes and the mending of abbreviations add to the labels, with LaBSE.

python -m tests.benchmarks.link_evidence DATA
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from linkmill.services.linker.alignment.coding import find_twins
from linkmill.services.linker.alignment.model import load_rounds
from linkmill.services.linker.alignment.rounds import Hints
from linkmill.services.linker.alignment.texts import Texts
from linkmill.services.linker.descriptions import NOTE_CHARACTERS
from linkmill.shared.encoder import open_encoder
from tests.training.linker.corpus import read_classification, read_problems, rows
from tests.training.linker.fit import measure, solve


def with_languages(data, problem, language, further):
    """The cases hide their codes, so the labels lead to the translations."""
    codes = {label: code for code, label in read_classification(data, language).labels.items()}
    lists = [read_classification(data, name).labels for name in further]
    labels = list(problem.source.labels.values())
    return Texts.of(labels, [[each[codes[label]] for each in lists] for label in labels])


def with_notes(problem, notes_by_label):
    labels = list(problem.source.labels.values())
    return Texts.of(labels, notes=[notes_by_label.get(label, "")[:NOTE_CHARACTERS] for label in labels])


def shortened(label, random):
    """As a ledger of fixed width has it: in capitals, with a third of the long words cut."""
    return re.sub(r"\w{8,}", lambda word: word[0][:5] + "." if random.random() < 1 / 3 else word[0], label).upper()


def recoded(codes, share, random):
    """A share of the codes has gone to other concepts."""
    codes = np.array(list(codes))
    moved = np.flatnonzero(random.random(len(codes)) < share)
    codes[moved] = codes[np.roll(moved, 1)]
    return codes.tolist()


def main(data):
    encoder, rounds, random = open_encoder("labse"), load_rounds("labse"), np.random.default_rng(0)
    problems = {problem.name: problem for problem in read_problems(data)}

    def show(name, problem, texts=None, codes=None):
        sides = problem.sides(encoder, texts)
        hints = Hints.none(sides.nearest.shape)
        if codes:
            hints = replace(hints, twins=find_twins(codes, list(problem.target.labels)))
        print(f"{name:<50}{measure(problem, solve(sides, rounds, hints))}", flush=True)

    published = rows(data / "as-published/other/NACE_REV2_de.csv")
    notes = {row["Description"]: row["This item includes"] for row in published}
    isic = problems["link-nace-isic"]
    show("NACE (German) to ISIC", isic)
    show("  with French and Greek", isic, with_languages(data, isic, "nace_de", ["nace_fr", "nace_el"]))
    show("  with notes", isic, with_notes(isic, notes))

    flat = problems["cpv_cs to cpv_sv"].flattened()
    show("CPV, Czech to Swedish, labels only", flat)
    show("  with French and Spanish", flat, with_languages(data, flat, "cpv_cs", ["cpv_fr", "cpv_es"]))
    for share in (0, 0.3, 1):
        show(f"  with codes, {share:.0%} of them moved", flat, codes=recoded(flat.source.labels, share, random))

    flat = problems["nace_fr to nace_en"].flattened()
    show("NACE, French to English, labels only", flat)
    labels = [shortened(label, random) for label in flat.source.labels.values()]
    show("  shortened, as it stands", flat, replace(Texts.of(labels), labels=labels))
    show("  shortened, and mended", flat, Texts.of(labels))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
