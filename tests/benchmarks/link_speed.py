"""Time `linkmill link` with an empty vector cache beside LinkTransformer's `merge`, on the same lists and LaBSE.

python -m tests.benchmarks.link_speed PEER_PYTHON SOURCE.csv TARGET.csv

PEER_PYTHON is the interpreter of an environment with `linktransformer`. The lists have a column `label`. Each tool
runs as a process of its own, from its start to its CSV file, with its model already on disk.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from linkmill.shared.encoder import open_encoder
from linkmill.shared.encoder.choices import REPOSITORIES
from tests.support.processes import LINKMILL

PEER = """
import sys, pandas, linktransformer
source, target, model, out = sys.argv[1:]
lists = (pandas.read_csv(path, dtype=str) for path in (source, target))
linktransformer.merge(*lists, on="label", model=model).to_csv(out)
"""


def timed(command, environment):
    """Seconds on the clock, and of the processors."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.monotonic(), usage.ru_utime + usage.ru_stime

    before = used()
    done = subprocess.run(list(map(str, command)), env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return [end - start for start, end in zip(before, used(), strict=True)]


def main(peer, source, target):
    models = open_encoder("labse").converted.parent
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "models").symlink_to(models)
        arguments = "link", source, target, "--out", folder / "ours.csv", "--store", folder / "store"
        ours = timed([*LINKMILL, *arguments], {"LINKMILL_CACHE": scratch})
        again = timed([*LINKMILL, *arguments], {"LINKMILL_CACHE": scratch})
        merge = peer, "-c", PEER, source, target, REPOSITORIES["labse"], folder / "theirs.csv"
        theirs = timed(merge, {"HF_HUB_OFFLINE": "1"})
    print(f"{'':<18}{'clock':>8}{'CPU':>8}")
    ratios = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
    for name, (clock, cpu) in {
        "linkmill": ours,
        "  its rerun": again,
        "LinkTransformer": theirs,
        "ratio": ratios,
    }.items():
        print(f"{name:<18}{clock:8.1f}{cpu:8.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
