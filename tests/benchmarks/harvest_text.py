"""Measure the main content against Zyte's labels, and the duplicates against MRPC's.

python -m tests.benchmarks.harvest_text CORPUS
"""

import gzip
import json
import sys
import tarfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import harmonic_mean, mean

from linkmill.services.snippets.duplicates import say_the_same
from linkmill.services.snippets.pages import parse
from linkmill.services.snippets.text.languages import language
from linkmill.services.snippets.text.words import words

SHINGLE_WORDS = 4


def records(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def shingles(text):
    tokens = words(text)
    return Counter(tuple(tokens[at : at + SHINGLE_WORDS]) for at in range(len(tokens) - SHINGLE_WORDS + 1))


def main_content(folder):
    gold = {record["file"]: shingles(record["text"]) for record in records(folder / "gold.jsonl.gz")}
    precisions, recalls = [], []
    with tarfile.open(folder / "pages.tar.xz") as archive:
        for member in archive:
            if wanted := gold.get(Path(member.name).name):
                page = parse(archive.extractfile(member).read(), "", is_html=True).extract("", datetime.now(UTC))
                got = shingles(" ".join(block.text for block in page.blocks if block.is_main))
                precisions.append((got & wanted).total() / max(got.total(), 1))
                recalls.append((got & wanted).total() / wanted.total())
    print(f"main content: F1 {harmonic_mean([mean(precisions), mean(recalls)]):.3f} on {len(recalls)} pages")


def duplicates(folder):
    pairs = records(folder / "pairs.jsonl.gz")
    merged = [pair["label"] for pair in pairs if say_the_same(pair["a"], pair["b"], language("en"))]
    paraphrases = sum(pair["label"] for pair in pairs)
    print(f"duplicates: {sum(merged)} of {len(merged)} merged pairs are paraphrases, out of {paraphrases}")


if __name__ == "__main__":
    main_content(Path(sys.argv[1], "pages/zyte-articles"))
    duplicates(Path(sys.argv[1], "pages/mrpc"))
