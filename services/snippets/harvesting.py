"""The harvest job: entities and pages in, ranked snippets with their sources out."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from linkmill.services.snippets.editorial.log import describe_arrivals, read_hidden
from linkmill.services.snippets.editorial.weights import stored_weights
from linkmill.services.snippets.entities import check_entities, complete, read_entities
from linkmill.services.snippets.extraction import find_passages
from linkmill.services.snippets.graphs import Dossier, describe, entity_iri, read_dossiers
from linkmill.services.snippets.providers.folder import FolderProvider
from linkmill.services.snippets.providers.interface import Provider, gather
from linkmill.services.snippets.ranking.models import ranking_encoder
from linkmill.services.snippets.text.names import short_name
from linkmill.services.snippets.text.words import fold_text
from linkmill.services.snippets.thesis import check_taggers
from linkmill.services.snippets.updates import Search, Update, Updater
from linkmill.services.snippets.values import NO_PAGES, Entity, HarvestSettings, HarvestSummary, Snippet
from linkmill.shared.errors import InputError, StaleError
from linkmill.shared.inputs import Input, InputLike, read_input
from linkmill.shared.monitor import Monitor, Report
from linkmill.shared.runs import Run
from linkmill.shared.store import Publication, Store

# At 30 snippets of 25 triples each, about the size of publication that the store takes best.
_ENTITIES_PER_PUBLICATION = 100
# Each lost race means that another run has published, so this many can harvest one entity at once.
_ATTEMPTS = 10


def harvest(
    entities: InputLike | Sequence[Entity],
    store: Store,
    settings: HarvestSettings = HarvestSettings(),  # noqa: B008  (frozen)
    *,
    pages: InputLike | None = None,
    monitor: Monitor[Snippet] | None = None,
) -> Report[Snippet, HarvestSummary]:
    """Find snippets about the entities, given as values or as a CSV file, and add them to the store.

    The results are the snippets met in this run, best first within an entity, each with all its known sources.
    """
    monitor = monitor or Monitor()
    if isinstance(entities, Input | str | os.PathLike):
        inputs = [read_input(entities)]
        given = read_entities(inputs[0].only_file())
    else:
        inputs, given = [], check_entities(entities)
    if settings.method == "ds2":
        check_taggers()
    if pages is None:
        raise InputError(NO_PAGES)
    inputs.append(read_input(pages))
    listed = given if settings.replace else _completed(given, store)
    providers = [FolderProvider(inputs[-1], listed, store.base_iri, monitor)]
    run = Run(store, monitor, job="harvest", method=settings.method, settings=settings, inputs=inputs)
    harvester = _Harvester(listed, providers, store, settings, run, monitor)
    for batch in _batches(listed):
        harvester.publish([harvester.search(entity) for entity in batch])
    run.finish()
    return monitor.report(harvester.summary())


def _batches(entities: Sequence[Entity]) -> list[Sequence[Entity]]:
    size = _ENTITIES_PER_PUBLICATION
    return [entities[start : start + size] for start in range(0, len(entities), size)]


def _completed(given: Sequence[Entity], store: Store) -> list[Entity]:
    stored = {key: dossier.entity for batch in _batches(given) for key, dossier in read_dossiers(store, batch).items()}
    return [complete(entity, stored.get(entity.key)) for entity in given]


@dataclass
class _Tally:
    entities: int = 0
    entities_with_snippets: int = 0
    snippets: int = 0
    new_snippets: int = 0
    duplicates: int = 0
    used: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)


class _Harvester:
    def __init__(
        self,
        entities: Sequence[Entity],
        providers: Sequence[Provider],
        store: Store,
        settings: HarvestSettings,
        run: Run,
        monitor: Monitor[Snippet],
    ) -> None:
        self._providers, self._store, self._settings = providers, store, settings
        self._run, self._monitor = run, monitor
        encoder = ranking_encoder(settings)
        if encoder:
            run.used_model(f"{encoder.name} {encoder.version}")
        weights = stored_weights(store, encoder)
        run.used_model(f"ranking weights {weights.version}")
        self._updater = Updater(store.base_iri, run.iri, run.started_at, encoder, settings.limit, weights)
        self._total, self._tally = len(entities), _Tally()
        self._by_name: dict[str, list[Entity]] = defaultdict(list)
        for entity in entities:
            self._by_name[_shared_name(entity)].append(entity)

    def search(self, entity: Entity) -> Search:
        self._monitor.progress("Finding snippets", self._tally.entities, self._total)
        rivals = [other for other in self._by_name[_shared_name(entity)] if other != entity]
        search = find_passages(entity, gather(self._providers, entity), rivals, self._settings)
        if search.note:
            self._monitor.note(f"{entity.key}: {search.note}")
        self._tally.entities += 1
        self._tally.used |= search.used
        self._tally.named.update(search.used, (page.url for page in search.namesake_pages))
        return search

    def publish(self, searches: Sequence[Search]) -> None:
        updates = self._store_updates(searches)
        for update in updates:
            self._tally.entities_with_snippets += bool(update.met)
            self._tally.snippets += len(update.met)
            self._tally.new_snippets += sum(snippet.run == self._run.iri for snippet in update.met)
            self._tally.duplicates += update.duplicates
        self._monitor.results([snippet for update in updates for snippet in update.met])

    def summary(self) -> HarvestSummary:
        tally = self._tally
        return HarvestSummary(
            entities=tally.entities,
            entities_with_snippets=tally.entities_with_snippets,
            pages=sum(provider.pages_seen for provider in self._providers),
            unreadable_pages=sum(provider.pages_unreadable for provider in self._providers),
            pages_used=len(tally.used),
            namesake_pages=len(tally.named - tally.used),
            snippets=tally.snippets,
            new_snippets=tally.new_snippets,
            duplicates=tally.duplicates,
        )

    def _store_updates(self, searches: Sequence[Search], attempts: int = _ATTEMPTS) -> list[Update]:
        base_iri, entities = self._store.base_iri, [search.entity for search in searches]
        versions = self._store.versions(*(entity_iri(base_iri, entity) for entity in entities))
        stored = {} if self._settings.replace else read_dossiers(self._store, entities)
        hidden, updates = read_hidden(self._store, entities), []
        for done, search in enumerate(searches, start=self._tally.entities - len(searches)):
            self._monitor.progress("Ranking snippets", done, self._total)
            updates.append(
                self._updater.update(
                    stored.get(search.entity.key, Dossier(search.entity)), search, hidden[search.entity.key]
                )
            )
        graphs = [describe(base_iri, update.dossier, self._run.iri) for update in updates]
        method = self._settings.method
        logs = [describe_arrivals(base_iri, one.dossier.entity, one.met, self._run.iri, method) for one in updates]
        try:
            self._run.publish(Publication(replace=graphs, add=logs, expects=versions))
        except StaleError:
            if attempts == 1:
                raise
            return self._store_updates(searches, attempts - 1)
        return updates


def _shared_name(entity: Entity) -> str:
    return fold_text(short_name(entity.name))
