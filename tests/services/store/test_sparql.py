import io
import socket

import pytest

from linkmill.shared.errors import InputError, LimitError
from linkmill.shared.store import Publication, Query
from tests.support.graphs import graph


@pytest.fixture
def ask(store):
    store.publish(Publication(add=[graph("urn:a", ["a"]), graph("urn:b", ["b", "from the service"])]))

    def answer(text, **dataset):
        output = io.BytesIO()
        store.query(Query(text, results_type="text/csv", **dataset), output)
        return sorted(output.getvalue().decode().splitlines()[1:])

    return answer


def test_the_default_graph_is_the_union_of_all_graphs(ask):
    assert ask("SELECT ?v { ?s <urn:value> ?v }") == ["a", "b", "from the service"]


def test_from_narrows_the_default_graph_and_the_protocol_overrides_it(ask):
    assert ask("SELECT ?v fRoM<urn:a> { ?s <urn:value> ?v }") == ["a"]
    assert ask("SELECT ?v FROM <urn:b> { ?s <urn:value> ?v }", default_graphs=("urn:a",)) == ["a"]
    assert ask("SELECT ?v { GRAPH ?g { ?s <urn:value> ?v } }", named_graphs=("urn:a",)) == ["a"]


def test_keywords_are_ordinary_words_in_strings_names_and_comments(ask):
    text = """PREFIX service: <urn:> # FROM SERVICE
        SELECT ?from { ?service service:value ?from FILTER(?from = "from the service") }"""
    assert ask(text) == ["from the service"]


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> {}",
        "sErViCeSILENT<URL>{?s ?p ?o}",
        "?s ?p 1SERVICE#\n<URL>{}",
        "FILTER(1 < 2) SERVICE:{}",
        "FILTER EXISTS { SERVICE <URL> {} }",
        "{ SELECT * { VALUES ?u { <URL> } SERVICE ?u {} } }",
        "\\u0053ERVICE <URL> {}",
    ],
)
def test_no_spelling_of_service_calls_out(ask, pattern):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.setblocking(False)
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/"
        with pytest.raises(InputError, match=r"SERVICE is refused|not valid SPARQL"):
            ask(f"PREFIX : <URL> ASK {{ {pattern} }}".replace("URL", url))
        with pytest.raises(BlockingIOError):
            ours.accept()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT *\n{ ?s ?p }", "line 2, column 10: the query is not valid SPARQL, near `{ ?s ?p }`"),
        ("SELECT ?service { ?s ?p", "line 1, column 24: the query is not valid SPARQL"),
        ("SELECT * { ?s unknown:name ?o }", "a prefix is not declared"),
        ("PREFIX : <urn:> # all of it\nDROP ALL", "this is an update"),
        ("ASK { SERVICE <urn:x> {} }", "SERVICE is refused"),
        ("CONSTRUCT WHERE { ?s ?p ?o } LIMIT x", "not valid SPARQL"),
    ],
)
def test_a_bad_query_is_told_its_cause(ask, text, message):
    with pytest.raises(InputError) as raised:
        ask(text)
    assert message in str(raised.value)


def test_a_query_past_the_length_limit_is_refused(ask):
    with pytest.raises(LimitError, match="longer than"):
        ask("ASK {}" + " " * 2**20)
