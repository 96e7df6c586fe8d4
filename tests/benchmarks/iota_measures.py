"""Time the 19 measures beside py_stringmatching, on one block of pairs from a code list.

    python -m tests.benchmarks.iota_measures cpv_en.csv PEER/bin/python

The list has a column `label`. PEER is an environment with `py_stringmatching==0.4.7` and `numpy<2`. linkmill scores
the whole block, its tokenising included; the peer scores a seeded sample of the block's pairs, already tokenised.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from pathlib import Path

from linkmill.services.linker.iota.labels import preprocess
from linkmill.services.linker.iota.measures.block import Block, rarity_in
from linkmill.services.linker.iota.measures.table import MEASURES
from linkmill.services.linker.iota.tiles import LABELS_PER_SIDE

SAMPLE_PAIRS = 3000
REPEATS = 3  # the fastest counts, on both sides
TARGET_EACH, TARGET_TOGETHER = 10, 200


def our_seconds_per_pair(measure, block):
    def once():
        started = time.process_time()
        measure(block)
        return time.process_time() - started

    return min(once() for _ in range(REPEATS)) / (len(block.sources) * len(block.targets))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("peer_python")
    arguments = parser.parse_args()
    with arguments.labels.open(encoding="utf-8", newline="") as file:
        labels = [preprocess(row["label"]) for row in csv.DictReader(file)]
    seeded = random.Random(0)
    block = Block(seeded.sample(labels, LABELS_PER_SIDE), seeded.sample(labels, LABELS_PER_SIDE), rarity_in(labels))
    sample = [(seeded.choice(block.sources), seeded.choice(block.targets)) for _ in range(SAMPLE_PAIRS)]

    peer = [arguments.peer_python, Path(__file__).with_name("iota_measures_peer.py")]
    task = json.dumps({"corpus": labels, "pairs": sample, "repeats": REPEATS})
    theirs = json.loads(subprocess.run(peer, input=task, stdout=subprocess.PIPE, text=True, check=True).stdout)
    ours = {name: our_seconds_per_pair(measure, block) for name, measure in MEASURES.items()}

    rows = [(name, theirs[name], ours[name], TARGET_EACH) for name in ours]
    rows.append(("all together", sum(theirs.values()), sum(ours.values()), TARGET_TOGETHER))
    print(f"{'CPU µs per pair':<20} {'peer':>9} {'linkmill':>9} {'times':>7}")
    for name, peer_time, our_time, _ in rows:
        print(f"{name:<20} {peer_time * 1e6:9.1f} {our_time * 1e6:9.3f} {peer_time / our_time:7,.0f}")
    if missed := [name for name, peer_time, our_time, target in rows if peer_time < target * our_time]:
        sys.exit(f"Below the target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
