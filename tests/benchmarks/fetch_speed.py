"""Fetch 200 pages from 20 loopback hosts that each take 100 ms to answer, one by one and with the fetcher.

python -m tests.benchmarks.fetch_speed
"""

import os
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

from linkmill.shared.fetch import Fetcher, Request, Response
from tests.support.web import Site

HOSTS, PAGES_PER_HOST, DELAY = 20, 10, 0.1
PAGE = "<p>A page of about fifty kilobytes.</p>" * 1300


def serial(sites):
    """With one open connection to each host, and no robots.txt."""
    for site in sites:
        with closing(HTTPConnection(site.host, site.port)) as connection:
            for number in range(PAGES_PER_HOST):
                connection.request("GET", f"/page/{number}")
                assert connection.getresponse().read() == PAGE.encode()


def concurrent(sites):
    """On its defaults: with robots.txt, the pause between a host's pages, and writing to an empty cache."""
    requests = [Request(site.url(f"/page/{number}"), fresh_for=0) for site in sites for number in range(PAGES_PER_HOST)]
    with Fetcher(allowed_hosts=[site.host for site in sites]) as fetcher:
        outcomes = [outcome for _, outcome in fetcher.fetch_all(requests)]
    assert all(isinstance(outcome, Response) and outcome.body == PAGE.encode() for outcome in outcomes)


def seconds(fetch, sites):
    started = time.monotonic()
    fetch(sites)
    return time.monotonic() - started


if __name__ == "__main__":
    with ExitStack() as stack:
        os.environ["LINKMILL_CACHE"] = stack.enter_context(tempfile.TemporaryDirectory())
        hosts = [f"127.0.0.{number}" for number in range(1, HOSTS + 1)]
        sites = [stack.enter_context(Site({"/page/*": PAGE}, host=host, delay=DELAY)) for host in hosts]
        ours, theirs = seconds(concurrent, sites), seconds(serial, sites)
    print(f"serial {theirs:.1f} s, fetcher {ours:.2f} s, ratio {theirs / ours:.1f}")
