"""Code lists in genericode, SDMX and SKOS, and behind a query."""

import pytest

from linkmill.services.linker import Access
from linkmill.services.linker.codelists.concepts import Label
from linkmill.shared.errors import InputError, LimitError, UnavailableError
from tests.services.linker.lists import outline, reader
from tests.support.web import Reply, Site

GENERICODE = """<gc:CodeList xmlns:gc="http://docs.oasis-open.org/codelist/ns/genericode/1.0/"><ColumnSet>
<Column Id="k"/><Column Id="name"><Data Lang="deu"/></Column><Column Id="nom"><Data Lang="fra"/></Column>
<Column Id="parentCode"/><Key><ColumnRef Ref="k"/></Key></ColumnSet><SimpleCodeList>
<Row><Value><SimpleValue>fruit</SimpleValue></Value><Value><SimpleValue>Obst</SimpleValue></Value></Row>
<Row><Value ColumnRef="name"><SimpleValue>Äpfel</SimpleValue></Value><Value><SimpleValue>Pommes</SimpleValue></Value>
<Value><SimpleValue>fruit</SimpleValue></Value><Value ColumnRef="k"><SimpleValue>apple</SimpleValue></Value></Row>
</SimpleCodeList></gc:CodeList>"""
SDMX_CODES = {
    "v2_0": '<Code value="F"><Description>Fruit</Description></Code>'
    '<Code value="A" parentCode="F"><Description>Apples</Description></Code>',
    "v2_1": '<Code id="F"><Name>Fruit</Name></Code>'
    '<Code id="A"><Name>Apples</Name><Parent><Ref id="F"/></Parent></Code>',
    "v3_0": '<Code id="F"><Name>Fruit</Name></Code><Code id="A"><Name>Apples</Name><Parent>F</Parent></Code>',
}
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:food skos:hasTopConcept :fruit ; a skos:ConceptScheme . :fruit skos:prefLabel "Fruit"@en ; skos:narrower :pear .
:pear xl:prefLabel [ xl:literalForm "Pear"@en ] ; skos:altLabel "Pyrus" ; skos:definition "A pome"@en ; skos:note "2" .
:coal skos:inScheme :fuel ; skos:prefLabel "Coal"@en .
"""


@pytest.fixture
def read(tmp_path):
    return reader(tmp_path)


def sdmx(version, *names):
    tag = "CodeList" if version == "v2_0" else "Codelist"
    lists = "".join(f'<{tag} id="{name}" agencyID="X">{SDMX_CODES[version]}</{tag}>' for name in names)
    return f'<Structure xmlns="http://www.sdmx.org/resources/sdmxml/schemas/{version}/message">{lists}</Structure>'


@pytest.mark.parametrize("name", ["list.gc", "list.xml"])
def test_genericode_gives_its_key_languages_and_parents(read, name):
    code_list, _ = read(GENERICODE, name)
    assert (outline(code_list), code_list.language) == ([("apple", "Äpfel", "fruit"), ("fruit", "Obst")], "de")
    assert Label("Pommes", "fr") in code_list.concepts[0].preferred_labels


@pytest.mark.parametrize("version", SDMX_CODES)
def test_sdmx_reads_the_same_in_any_version(read, version):
    assert outline(read(sdmx(version, "CL_FOOD"), "list.xml")[0]) == [("A", "Apples", "F"), ("F", "Fruit")]


def test_one_of_several_sdmx_lists_must_be_chosen(read):
    text = sdmx("v2_1", "CL_A", "CL_B")
    with pytest.raises(InputError, match=r'2 code lists.*--source-where "list=X:CL_A\(1.0\)"'):
        read(text, "list.xml")
    assert read(text, "list.xml", where=("list=CL_B",))[0].name == "list-CL_B"


def test_skos_gives_notes_and_further_labels_of_the_scheme_that_is_chosen(read):
    code_list, _ = read(SKOS, "list.ttl", where=("list=http://example.org/food",))
    _, pear = code_list.concepts
    assert (pear.label, pear.alternative_labels, pear.notes) == ("Pear", (Label("Pyrus"),), (Label("A pome", "en"),))
    assert code_list.iri == "http://example.org/food"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GENERICODE[:-30], "not valid XML.*line 7"),
        (GENERICODE.replace('ColumnRef="k"', 'ColumnRef="x"'), "line 6: this value belongs to no column"),
        (sdmx("v2_1"), "holds no code list"),
        (sdmx("v3_0", "A").replace("Fruit</Name>", "Fruit</Name><Parent>A</Parent>"), "cycle: line 1"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "list.xml">]>' + GENERICODE.replace("Obst", "&e;"), "entities are not read"),
    ],
)
def test_damaged_xml_is_refused_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "list.xml")


def results(variables, *rows, headers=None):
    def term(value):
        return {"type": "uri", "value": value} if "://" in value else {"type": "literal", "value": value}

    bindings = [{name: term(value) for name, value in zip(variables, row, strict=False)} for row in rows]
    return Reply.json({"head": {"vars": variables}, "results": {"bindings": bindings}}, headers=headers)


def test_a_query_in_wikidatas_style_gives_one_concept_for_its_many_rows(read):
    fruit, food, pear = (f"http://example.org/{name}" for name in ("fruit", "food", "pear"))
    variables = ["item", "itemLabel", "itemDescription", "parent", "parentLabel"]
    rows = [(fruit, "Fruit"), (food, "Food"), (pear, "Pear", "A pome", fruit, "Fruit"), (pear, "Pear", "A pome", food)]
    with Site({"/sparql": results(variables, *rows)}) as site:
        code_list, said = read("SELECT * {}", "list.rq", endpoint=site.url("/sparql"))
    assert outline(code_list) == [(None, "Food"), (None, "Fruit"), (None, "Pear", food, fruit)]
    assert code_list.identifiers[2] == pear
    assert "notes from ?itemDescription; labels from ?itemLabel" in said
    assert site.asked[0].form == {"query": "SELECT * {}"}


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (Reply("Parse error at line 1", 400), InputError, "refused the query: Parse error"),
        (Reply("<html>Welcome"), UnavailableError, "not whole SPARQL results"),
        (Reply.json({"head": {}, "boolean": True}), InputError, "not a SELECT"),
        (results(["a", "b"]), InputError, "no rows"),
        (results(["a", "b"], ("Pear", "http://a.org/")), InputError, "select the concept first"),
        (results(["a", "b", "c"], ("http://a.org/", "B", "C")), InputError, "--source-label"),
        (results(["a", "b"], ("http://a.org/", "B"), headers={"X-SPARQL-MaxRows": "1"}), LimitError, "cut its answer"),
    ],
)
def test_an_answer_that_is_no_whole_list_is_refused(read, reply, error, message):
    with Site({"/sparql": reply}) as site, pytest.raises(error, match=message):
        read("SELECT * {}", "list.rq", endpoint=site.url("/sparql"))


def test_a_remote_callers_endpoint_is_not_asked_on_a_private_network(read):
    with Site({"/sparql": results(["a", "b"], ("http://a.org/", "Pear"))}) as site:
        with pytest.raises(UnavailableError, match="private"):
            read("SELECT * {}", "list.rq", endpoint=site.url("/sparql"), access=Access(trusted=False))
        assert not site.asked
        allowed = Access(trusted=False, allowed_hosts=(site.host,))
        assert read("SELECT * {}", "list.rq", endpoint=site.url("/sparql"), access=allowed)[0].concepts


def test_rdf_xml_whose_entities_grow_without_end_is_refused(read):
    entities = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(7))
    text = f"""<!DOCTYPE r:RDF [<!ENTITY a0 "x">{entities}]>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
        <Concept r:about="urn:a"><prefLabel>Roads</prefLabel><note>&a7;</note></Concept></r:RDF>"""
    with pytest.raises(InputError, match=r"list\.skos: .*not valid RDF/XML"):
        read(text, "list.skos")


def skos_of(scheme):
    return (
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        f'<{scheme}/1> skos:inScheme <{scheme}> ; skos:notation "1" ; skos:prefLabel "Roads" .'
    )


def test_a_list_downloaded_from_the_store_is_the_same_list(read):
    copy, _ = read(skos_of("http://ex.org/scheme/our%20list"), "download.ttl")
    table, _ = read("code,label\n1,Roads\n", "our list.csv")
    assert (copy.name, copy.iri, copy.graph, copy.iris) == (table.name, table.iri, table.graph, table.iris)


def test_a_list_may_not_take_the_iri_of_another_kind_of_result(read):
    with pytest.raises(InputError, match="kept for the store's other results"):
        read(skos_of("http://ex.org/mappings/a/b"), "list.ttl")


def test_any_valid_host_is_read_unless_it_comes_with_a_password(read):
    assert outline(read(skos_of("http://a℀b:80/a@b"), "list.ttl")[0]) == [("1", "Roads")]
    with pytest.raises(InputError, match="addresses with a password"):
        read(skos_of("http://me:secret@example.org/a"), "list.ttl")
