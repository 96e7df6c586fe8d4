"""Saved pages as a provider: a search index, made with tantivy for the one run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tantivy import (
    Document,
    Filter,
    Index,
    Occur,
    Query,
    SchemaBuilder,
    SnippetGenerator,
    TextAnalyzerBuilder,
    Tokenizer,
)

from linkmill.services.snippets.providers.access import LOCAL
from linkmill.services.snippets.providers.interface import Result
from linkmill.services.snippets.providers.shelf import Shelf, unpack
from linkmill.services.snippets.values import Entity

MOST_PAGES = 1000
"""Per entity. Reading a page that is already here costs little, so this is far more than the web is asked for."""
_WRITER_BYTES = 50 * 2**20
_SUMMARY_CHARACTERS = 300  # as on a search engine's page


class LocalIndex:
    """Offers the pages that have one of an entity's names, in any inflection, ordered by BM25 for the query."""

    name = LOCAL

    def __init__(self, shelf: Shelf, keys: Mapping[str, set[str]], folder: Path, *, summarise: bool) -> None:
        """`keys` has the entities that each page may name. The index lives in `folder`."""
        self._shelf, self._summarise = shelf, summarise
        self._results = [Result(url, (LOCAL,)) for url in keys if keys[url]]
        self._numbers: dict[str, int] = {}  # an id may be longer than tantivy's terms
        self._schema = (
            SchemaBuilder()
            .add_unsigned_field("page", fast=True)
            .add_unsigned_field("entity", indexed=True)
            .add_text_field("text", tokenizer_name="folded", index_option="freq")
            .build()
        )
        self._analyzer = (
            TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).filter(Filter.ascii_fold()).build()
        )
        index = Index(self._schema, str(folder))
        index.register_tokenizer("folded", self._analyzer)
        index.config_reader("manual")
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        for number, result in enumerate(self._results):
            document = self._document(result.url)
            document.add_unsigned("page", number)
            for key in keys[result.url]:
                document.add_unsigned("entity", self._numbers.setdefault(key, len(self._numbers)))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, entity: Entity, query: str) -> Sequence[Result]:
        if entity.key not in self._numbers:
            return []
        named = Query.term_query(self._schema, "entity", self._numbers[entity.key], "basic")
        whole = Query.boolean_query([(Occur.Must, named), (Occur.Should, self._any_word(query))])
        hits = [address for _, address in self._searcher.search(whole, MOST_PAGES + 1, count=False).hits]
        results = [self._results[int(page or 0)] for page in self._searcher.fast_field_values("page", hits)]
        return self._summarised(results, entity) if self._summarise else results

    def _any_word(self, text: str) -> Query:
        """Built from terms, so that no text is ever read as tantivy's query language."""
        terms = dict.fromkeys(self._analyzer.analyze(text))
        return Query.boolean_query([(Occur.Should, Query.term_query(self._schema, "text", t, "freq")) for t in terms])

    def _summarised(self, results: Sequence[Result], entity: Entity) -> list[Result]:
        names = self._any_word(" ".join([entity.name, *entity.aliases]))
        generator = SnippetGenerator.create(self._searcher, names, self._schema, "text")
        generator.set_max_num_chars(_SUMMARY_CHARACTERS)
        return [
            replace(result, summary=generator.snippet_from_doc(self._document(result.url)).fragment())
            for result in results
        ]

    def _document(self, url: str) -> Document:
        document = Document()
        document.add_text("text", " ".join(block.text for block in unpack(self._shelf.packed(url)).blocks))
        return document
