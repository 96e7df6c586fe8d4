"""Measure the main content against Zyte's labels, and against those of trafilatura's authors.

python -m tests.benchmarks.harvest_content CORPUS
"""

import gzip
import json
import sys
import tarfile
from collections import Counter
from pathlib import Path
from statistics import harmonic_mean, mean

from linkmill.services.snippets.pages import parse
from linkmill.services.snippets.text.words import words

SHINGLE_WORDS = 4


def labelled(folder):
    """Each page's labels with the main content that is found, in the order of the labels."""
    with gzip.open(folder / "gold.jsonl.gz", "rt", encoding="utf-8") as lines:
        labels = [json.loads(line) for line in lines]
    with tarfile.open(folder / "pages.tar.xz") as archive:
        pages = {Path(member.name).name: archive.extractfile(member).read() for member in archive if member.isfile()}
    for label in labels:
        blocks = parse(pages[Path(label["file"]).name], "", is_html=True).blocks
        yield label, " ".join(block.text for block in blocks if block.is_main)


def shingles(text):
    tokens = words(text)
    return Counter(tuple(tokens[at : at + SHINGLE_WORDS]) for at in range(len(tokens) - SHINGLE_WORDS + 1))


def f1_of_shingles(pages):
    pairs = [(shingles(label["text"]), shingles(text)) for label, text in pages]
    precision = mean((got & wanted).total() / max(got.total(), 1) for wanted, got in pairs)
    return harmonic_mean([precision, mean((got & wanted).total() / wanted.total() for wanted, got in pairs)])


def f1_of_phrases(pages):
    """Each page has a few phrases that belong to its main content, and a few that do not."""
    wanted, unwanted = (
        [" ".join(phrase.split()) in text for label, text in pages for phrase in label[kind]]
        for kind in ("with", "without")
    )
    return 2 * sum(wanted) / (sum(wanted) + len(wanted) + sum(unwanted))


if __name__ == "__main__":
    print(f"Zyte's articles: F1 {f1_of_shingles(labelled(Path(sys.argv[1], 'pages/zyte-articles'))):.3f}")
    mixed = list(labelled(Path(sys.argv[1], "pages/trafilatura-eval")))
    print(
        f"trafilatura's pages: F1 {f1_of_phrases(mixed[::2]):.3f} tuned on, {f1_of_phrases(mixed[1::2]):.3f} held out"
    )
