"""Time `linkmill track` on a folder of dumps, into a fresh store, beside two wikitext parsers.

    python tests/benchmarks/track_speed.py DUMPS [--peers PYTHON] [--copies N]

PYTHON is an interpreter that has mwparserfromhell and wikitextparser. They get a seeded sample of the revisions,
already out of their XML, and their time is scaled up by the text's length. With --copies, each dump (.xml.zst)
is tracked as N wikis.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SAMPLE = 300


def parse_only(text):
    import mwparserfromhell

    mwparserfromhell.parse(text)


def extract_only(text):
    import contextlib

    import wikitextparser

    page = wikitextparser.parse(text)
    for table in page.tables:
        with contextlib.suppress(IndexError, ValueError):  # it fails on a few real tables
            table.data()
    for found in page.get_lists():
        _ = found.items
    for template in page.templates:
        if "infobox" in template.name.lower():
            _ = [(argument.name, argument.value) for argument in template.arguments]


PEERS = {"mwparserfromhell": parse_only, "wikitextparser": extract_only}


def time_peers(sample):
    """Runs in the peers' interpreter."""
    texts = json.loads(sample.read_text())
    seconds = {}
    for name, read in PEERS.items():
        read("")
        started = time.process_time()
        for text in texts:
            read(text)
        seconds[name] = time.process_time() - started
    print(json.dumps(seconds))


def sample_of(dumps):
    """Some revisions, each as likely as any other, and the length of all."""
    from linkmill.services.revisions.sources.files import read_files
    from linkmill.services.revisions.sources.spool import Spool
    from linkmill.shared.inputs import read_input
    from linkmill.shared.monitor import Monitor

    with Spool() as spool:
        read_files([read_input(dumps)], None, spool, Monitor())
        bundles = [bundle for context in spool.contexts() for bundle in spool.page(context).bundles]
    sizes = [size for bundle in bundles for size in bundle.sizes]
    chosen = set(random.Random(0).sample(range(len(sizes)), min(SAMPLE, len(sizes))))
    texts = (text for bundle in bundles for text in bundle.texts())
    return [text for index, text in enumerate(texts) if index in chosen], sum(sizes)


def copy_dumps(dumps, count, folder):
    """The copies differ in the wiki's name, so only a dump's head is compressed again."""
    import zstandard

    folder.mkdir()
    for dump in sorted(dumps.glob("*.xml.zst")):
        with zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(dump.open("rb")) as stream:
            head = stream.read(4096)
            rest = b"".join(zstandard.ZstdCompressor(level=3).read_to_iter(stream))
        for number in range(count):
            renamed = re.sub(rb"<(dbname|sitename)>", rb"<\1>copy%d" % number, head)
            (folder / f"{number}-{dump.name}").write_bytes(zstandard.compress(renamed) + rest)
    return folder


def time_track(dumps, store):
    """The usage of the command includes that of its workers, since it waits for them."""
    started = time.monotonic()
    subprocess.run([Path(sys.executable).with_name("linkmill"), "track", dumps, "--store", store], check=True)
    wall, usage = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"track: {cpu:.1f} CPU s in {wall:.1f} s, so {cpu / wall:.2f} cores busy")
    print(f"its largest process: {usage.ru_maxrss >> 10} MB", flush=True)
    return cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        time_peers(arguments.dumps)
        return
    with tempfile.TemporaryDirectory() as name:
        scratch, dumps = Path(name), arguments.dumps
        if arguments.copies > 1:
            dumps = copy_dumps(dumps, arguments.copies, scratch / "copies")
        ours = time_track(dumps, scratch / "store")
        if arguments.peers:
            texts, total = sample_of(dumps)
            (sample := scratch / "sample.json").write_text(json.dumps([text.decode() for text in texts]))
            answer = subprocess.check_output([arguments.peers, __file__, sample, "--as-peer"])
            for peer, seconds in json.loads(answer).items():
                theirs = seconds * total / sum(map(len, texts))
                print(f"{peer}: {theirs:.0f} CPU s, {theirs / ours:.1f} times ours")


if __name__ == "__main__":
    main()
