"""A store of ten million quads: publishing beside bare `bulk_load`, small writes, queries, and mixed load.

python -m tests.benchmarks.store_scale BACKUP.nq [MINUTES OF MIXED LOAD]

The store is filled with copies of the backup's results, each under other names.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx
import psutil
import pyoxigraph

from linkmill.services.store import open_store
from linkmill.services.store.changes import parse_publication
from linkmill.shared.rdf.graph import Graph
from linkmill.shared.rpc.remote_store import RemoteStore
from linkmill.shared.store import BATCH_QUADS, DEFAULT_BASE_IRI, Publication, catalogue_graph
from tests.support.graphs import graph
from tests.support.processes import Processes

ABOUT_ONE = {
    "page": ("lm:History", "SELECT * {{ ?object dcterms:isPartOf <{}> . ?version prov:specializationOf ?object }}"),
    "concept": ("skos:Concept", "SELECT * {{ ?link xkos:sourceConcept <{}> ; sssom:confidence ?confidence }}"),
    "entity": ("lm:Entity", "SELECT * {{ ?snippet oa:hasBody <{}> ; rdf:value ?text ; lm:worth ?worth }}"),
}


def batches(backup):
    """Lists of graphs of about a job's batch, without end. The first copy keeps its names."""
    lines = defaultdict(list)
    for quad in pyoxigraph.parse(path=backup, format=pyoxigraph.RdfFormat.N_QUADS):
        lines[quad.graph_name.value].append(f"{quad.triple} .\n")
    del lines[catalogue_graph(DEFAULT_BASE_IRI)]
    texts, batch = {name: "".join(text) for name, text in lines.items()}, []
    for copy in count():
        base = f"{DEFAULT_BASE_IRI}{copy}/" if copy else DEFAULT_BASE_IRI
        for name, text in texts.items():
            batch.append(Graph(name.replace(DEFAULT_BASE_IRI, base), text.replace(DEFAULT_BASE_IRI, base)))
            if sum(one.size for one in batch) >= BATCH_QUADS:
                yield batch
                batch = []


def timed(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def query_times(store, things):
    def median(query):
        return statistics.median(timed(list, store.select(query)) for _ in range(200))

    return {kind: median(ABOUT_ONE[kind][1].format(thing)) for kind, thing in things.items()}


def fill(store, source):
    writer, stored = store.become_writer(), 0

    def publish(batch):
        writer.publish(parse_publication(Publication(replace=batch)))
        return sum(one.size for one in batch)

    while stored < 10**6:
        stored += publish(next(source))
    things = {
        kind: next(store.select(f"SELECT ?it {{ ?it a {kind_of} }} ORDER BY DESC(?it) LIMIT 1"))["it"]
        for kind, (kind_of, _) in ABOUT_ONE.items()
    }
    before = query_times(store, things)
    while stored < 10**7:
        stored += publish(next(source))
    for kind, seconds in query_times(store, things).items():
        print(f"a query about one {kind}: {1000 * before[kind]:.2f} ms at 1 million, {1000 * seconds:.2f} ms at 10")

    store.folder.copy_checkpoint(writer.state, store.folder.path.with_name("bare"))
    bare, seconds = pyoxigraph.Store(store.folder.path.with_name("bare")), defaultdict(float)
    for _ in range(5):
        batch = next(source)
        nquads = b"".join(one.ntriples().replace(b" .\n", f" <{one.name}> .\n".encode()) for one in batch)
        seconds["bare bulk_load"] += timed(bare.bulk_load, nquads, pyoxigraph.RdfFormat.N_QUADS)
        seconds["publishing"] += timed(publish, batch)
        seconds["quads"] += sum(one.size for one in batch)
    for one in batch:
        one.extend(b"<urn:s> <urn:p> <urn:changed> .\n")
    print(f"replacing: {sum(one.size for one in batch) / timed(publish, batch):,.0f} quads a second")
    for name in ("bare bulk_load", "publishing"):
        print(f"{name}: {seconds['quads'] / seconds[name]:,.0f} quads a second")
    writer.close()
    return things


def small_writes(server, source):
    with RemoteStore(server.grpc) as store:

        def write(number):
            store.publish(Publication(add=[graph("urn:small", [number])]))
            assert any(store.select(f"SELECT ?s {{ GRAPH <urn:small> {{ ?s ?p {number} }} }}"))

        store.publish(Publication(replace=next(source)))
        seconds = [timed(write, number) for number in range(200)]
    percentile = statistics.quantiles(seconds, n=20)[-1]
    print(f"a small write after a large load, until visible: 95% in {percentile:.3f} s, worst {max(seconds):.3f} s")


def mixed_load(server, things, minutes):
    end, process = time.monotonic() + 60 * minutes, psutil.Process(server.process.pid)

    def repeat(step, pause):
        """Returns the count; any error ends the benchmark."""
        number = 0
        while time.monotonic() < end:
            step(number := number + 1)
            time.sleep(pause)
        return number

    def memory(_):
        resident = sum(one.memory_info().rss for one in (process, *process.children()))
        print(f"  {resident >> 20} MiB in the server and its workers", flush=True)

    queries = [ABOUT_ONE[kind][1].format(thing) for kind, thing in things.items()]
    with httpx.Client(base_url=server.http, trust_env=False, timeout=60) as http, RemoteStore(server.grpc) as store:
        steps = {
            "repeated queries": (
                lambda _: http.get("/sparql", params={"query": random.choice(queries)}).raise_for_status(),
                0.02,
            ),
            "distinct queries": (
                lambda n: http.post("/sparql", data={"query": f"{random.choice(queries)} #{n}"}).raise_for_status(),
                0.02,
            ),
            "writes": (
                lambda n: store.publish(Publication(replace=[graph(f"urn:mixed:{n % 9}", range(n, n + 50))])),
                1,
            ),
            "readings": (memory, 6 * minutes),
        }
        with ThreadPoolExecutor(len(steps)) as threads:
            counts = {name: threads.submit(repeat, *step) for name, step in steps.items()}
        print({name: done.result() for name, done in counts.items()}, "with no error")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Processes(Path(scratch)) as processes:
        copies = batches(sys.argv[1])
        with open_store(Path(scratch, "linkmill-data")) as filled:
            about = fill(filled, copies)
        served = processes.serve("store")
        small_writes(served, copies)
        mixed_load(served, about, float(sys.argv[2]) if sys.argv[2:] else 10)
