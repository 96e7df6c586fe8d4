"""Measure the peak memory of linking two very long lists and publishing them, all in this process.

python -m tests.benchmarks.link_memory DATA [COPIES]

Each list is ten copies of CPV, in German and in Spanish. To spare an hour of encoding, the vectors of a copy are
LaBSE's of the first with their components shuffled. To spare ten minutes more, partners stand at the same
place in their lists, and only the blocks on the diagonal are compared; all blocks take the same memory, and give it
back. Everything else is the job itself.
"""

import csv
import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from linkmill.services.linker import link
from linkmill.services.linker.alignment import blocks
from linkmill.services.store import open_store
from linkmill.shared.encoder import Encoder
from linkmill.shared.monitor import Monitor
from tests.training.linker.corpus import rows

ENCODE, COMPARE = Encoder.encode, blocks.compare


def peak():
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB, {time.process_time():.0f} CPU s"


class Stages(Monitor):
    stage = ""

    def on_progress(self, stage, done, total):
        if stage != self.stage:
            self.stage = stage
            print(f"{peak()} before: {stage}", flush=True)


def copied(original, path, copies, code_of):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["code", "label", "parent"])
        for row in rows(original):
            for copy in range(copies):
                parent = row["parent"] and f"{copy}{code_of(row['parent'])}"
                writer.writerow([f"{copy}{code_of(row['code'])}", f"{row['label']} #{copy}", parent])
    return path


def encode_copies(encoder, texts, **options):
    labels, _, copies = zip(*(text.rpartition(" #") for text in texts), strict=True)
    vectors, copies = ENCODE(encoder, labels, **options), np.array(copies, int)
    for copy in set(copies.tolist()):
        vectors[copies == copy] = np.random.default_rng(copy).permutation(vectors[copies == copy], axis=1)
    return vectors


def compare_the_diagonal(comparison):
    if comparison.rows.start == comparison.columns.start:
        return COMPARE(comparison)
    return tuple(blocks.Nearest.none(side.characters.shape[0]) for side in (comparison.rows, comparison.columns))


def main(data, copies=10):
    case = Path(data) / "cases" / "link-cpv-de-es"
    with TemporaryDirectory() as scratch, open_store(Path(scratch, "store")) as store:
        partners = {row["target"]: row["source"].replace("S", "T") for row in rows(case / "gold.csv")}
        codes = {"source.csv": str, "target.csv": partners.get}
        lists = [copied(case / name, Path(scratch, name), int(copies), code_of) for name, code_of in codes.items()]
        with patch.object(Encoder, "encode", encode_copies), patch.object(blocks, "compare", compare_the_diagonal):
            summary = link(*lists, store, monitor=Stages()).summary
    print(f"{peak()} in all: {summary.source.concepts:,} by {summary.target.concepts:,}, {summary.links:,} links")


if __name__ == "__main__":
    main(*sys.argv[1:])
