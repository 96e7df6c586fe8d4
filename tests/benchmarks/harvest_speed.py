"""Time a harvest of saved pages, with empty caches, against trafilatura followed by spaCy's en_core_web_sm.

python -m tests.benchmarks.harvest_speed ENTITIES.csv PAGES PEER_PYTHON [SAMPLE]

PEER_PYTHON has trafilatura, spacy and en_core_web_sm. It is timed on a seeded sample of the pages (150), less its
start-up, and scaled to all of them by their number. Times are CPU seconds of all processes.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from linkmill.shared.cache import cache_folder
from linkmill.shared.encoder import open_encoder
from tests.support.processes import run_linkmill

PEER = """
import sys, time, spacy, trafilatura
nlp = spacy.load("en_core_web_sm")
started = time.process_time()
texts = ((trafilatura.extract(open(path, "rb").read()) or "")[: nlp.max_length] for path in sys.argv[1:])
sentences = sum(len(list(document.sents)) for document in nlp.pipe(texts, batch_size=8))
print(time.process_time() - started)
"""


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ours(entities, pages):
    """The model is converted already, as after any first use. No vector or page is cached."""
    open_encoder("minilm")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "models").symlink_to(cache_folder("models"))
        before = children_seconds()
        done = run_linkmill("harvest", entities, "--pages", pages, cwd=scratch, env={"LINKMILL_CACHE": scratch})
        print(*done.stdout.splitlines()[:2], sep="\n")
        return children_seconds() - before


def peer(python, files, size):
    sample = random.Random(0).sample(files, min(size, len(files)))
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([python, "-c", PEER, *sample], env=one_thread, capture_output=True, check=True)
    return float(done.stdout) * len(files) / len(sample)


if __name__ == "__main__":
    entities, pages = (Path(argument).resolve() for argument in sys.argv[1:3])
    files = sorted(path for path in pages.rglob("*") if path.is_file())
    mine, theirs = ours(entities, pages), peer(sys.argv[3], files, int(sys.argv[4]) if sys.argv[4:] else 150)
    print(f"{len(files)} pages: linkmill {mine:.1f} s, peer {theirs:.1f} s, ratio {theirs / mine:.1f}")
