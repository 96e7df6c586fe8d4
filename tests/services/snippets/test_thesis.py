import pytest
import spacy
from spacy.tokens import Doc

from linkmill.services.snippets import Entity, HarvestSettings, harvest, thesis
from linkmill.services.snippets.graphs import read_dossiers
from linkmill.shared.errors import InputError, UnavailableError

KIEL = Entity("Kiel")
WHOLE = "Kiel has a harbour and a canal."


@pytest.fixture
def harvested(store, tmp_path):
    def run(method, text, entity=KIEL):
        (tmp_path / "page.txt").write_text(text)
        return harvest([entity], store, HarvestSettings("none", method=method), pages=tmp_path / "page.txt").results

    return run


def test_wrs_keeps_the_verbatim_summary_beside_the_cleaned_one(harvested, store, conforms):
    (snippet,) = harvested("wrs", "RT @jo: KIEL has a #regatta big Harbour")
    assert snippet.text == "kiel has a big harbour"
    assert snippet.quotes[0].text == "RT @jo: KIEL has a #regatta big Harbour"
    assert list(read_dossiers(store, [KIEL])[KIEL.key].snippets) == [snippet]
    conforms(store)


def test_a_cleaned_summary_does_not_replace_a_verbatim_snippet(harvested):
    harvested("passages", WHOLE)
    assert [snippet.text for snippet in harvested("wrs", WHOLE)] == [WHOLE]


def test_ds1_takes_every_sentence_within_two_edits_of_the_name(harvested):
    wanted = {"We love Frankfurt!", "Frankfort hotels", "It lies east of Frnkfrt."}
    text = "\n\n".join([*sorted(wanted), "Frankreich is far away."])
    assert {snippet.text for snippet in harvested("ds1", text, Entity("Frankfurt"))} == wanted


def test_ds1_does_not_take_any_short_word_for_a_short_name(harvested):
    assert [snippet.text for snippet in harvested("ds1", f"{WHOLE} Keep the Keel dry.")] == [WHOLE]


@pytest.mark.parametrize(
    ("tags", "is_regular"),
    [("PROPN AUX NOUN", True), ("NOUN VERB NOUN", True), ("PROPN AUX ADJ", False), ("PROPN NOUN NOUN", False)],
)
def test_a_regular_sentence_has_two_nouns_and_a_verb(tags, is_regular):
    assert thesis.is_regular(Doc(spacy.blank("en").vocab, ["a", "b", "c"], pos=tags.split())) == is_regular


def test_ds2_says_how_to_get_a_pipeline(harvested, monkeypatch):
    monkeypatch.setattr(spacy.util, "get_installed_models", list)
    with pytest.raises(UnavailableError, match="spacy download en_core_web_sm"):
        harvested("ds2", WHOLE)


def test_ds2_keeps_regular_sentences_with_a_capital(harvested):
    if thesis.tagger("en") is None:
        pytest.skip("no trained English spaCy pipeline is installed")
    text = f"{WHOLE}\n\nCheap Kiel hotels\n\nKiel is nice.\n\nthe ferries leave Kiel in the evening."
    assert [snippet.text for snippet in harvested("ds2", text)] == [WHOLE]


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="wrs, ds1, ds2"):
        HarvestSettings(method="ds3")
