"""Other people's clients, against the real server."""

import json
import os
import shlex
import shutil
import subprocess
from base64 import b64encode
from importlib.resources import files

import pyoxigraph
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper

SELECT = "SELECT ?v { GRAPH <urn:a> { ?s <urn:value> ?v } }"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def program(name):
    """A command that a variable names, or else that is on the path."""
    command = os.environ.get(name.upper().replace("-", "_")) or shutil.which(name)
    if not command:
        pytest.skip(f"needs {name}")
    return shlex.split(command)


def run(*command, input=None):
    done = subprocess.run(command, input=input, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_sparqlwrapper(server):
    client = SPARQLWrapper(f"{server.http}/sparql", returnFormat=JSON)
    client.setQuery(SELECT)
    assert client.queryAndConvert()["results"]["bindings"] == [{"v": {"type": "literal", "value": "ä"}}]
    client = SPARQLWrapper(f"{server.http}/sparql")
    client.setMethod(POST)
    client.setRequestMethod(POSTDIRECTLY)
    client.setQuery(SELECT)
    assert client.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "ä"


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflibs_sparql_store(server, method):
    graph = rdflib.Graph(SPARQLStore(f"{server.http}/sparql", method=method), identifier="urn:a")
    assert [str(value) for value in graph.objects()] == ["ä"]
    assert len(graph) == 1


def test_a_service_call_from_another_engine(server):
    rows = pyoxigraph.Store().query(f"SELECT ?v {{ SERVICE <{server.http}/sparql> {{ {SELECT} }} }}")
    assert [row["v"].value for row in rows] == ["ä"]


def test_comunica_finds_the_endpoint_by_its_description(server):
    assert json.loads(run(*program("comunica-sparql"), f"{server.http}/sparql", SELECT)) == [{"v": '"ä"'}]


def test_grpcurl_runs_a_job_from_the_shipped_protos_alone_and_lists_by_reflection(server):
    grpcurl = (*program("grpcurl"), "-plaintext")
    protos = ("-import-path", files("linkmill.v1").parent.parent, "-proto", "linkmill/v1/store.proto", "-d", "@")
    chunk = {"role": "graph", "name": "a.ttl", "data": b64encode(b"<urn:s> <urn:p> 1 .").decode()}
    messages = json.dumps({"settings": {"graph": "urn:grpcurl"}}) + json.dumps({"chunk": chunk})
    assert '"triples": "1"' in run(*grpcurl, *protos, server.grpc, "linkmill.v1.Store/Load", input=messages)
    assert "linkmill.v1.Store.Query" in run(*grpcurl, server.grpc, "list", "linkmill.v1.Store")
