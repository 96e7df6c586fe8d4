"""From the pages that a search has found to an entity's candidate passages."""

from collections.abc import Sequence

from linkmill.services.snippets.findings import Candidate
from linkmill.services.snippets.pages import Page
from linkmill.services.snippets.passages import opening_passage, passages, read_for
from linkmill.services.snippets.senses import Sense, choose_sense
from linkmill.services.snippets.updates import Search
from linkmill.services.snippets.values import Entity, HarvestSettings, Quote
from linkmill.shared.rdf.terms import storable


def find_passages(entity: Entity, pages: Sequence[Page], rivals: Sequence[Entity], settings: HarvestSettings) -> Search:
    """`rivals` are the other entities of the list that have this name."""
    readings = read_for(entity, pages)
    if settings.keep_namesakes:
        sense = Sense([(reading, 1.0) for reading in readings], [])
    else:
        sense = choose_sense(entity, readings, rivals)
    candidates = [
        Candidate(_quote(reading.page, text), fit)
        for reading, fit in sense.fits
        for text in passages(entity, reading) or opening_passage(entity, reading)
    ]
    used = {reading.page.url for reading, _ in sense.fits}
    others = [reading.page for reading in readings if reading.page.url not in used]
    return Search(entity, candidates, others, frozenset(used), _explain(sense, candidates, len(others)))


def _quote(page: Page, text: str) -> Quote:
    return Quote(
        page.url,
        storable(page.title),
        storable(text),
        page.language_code,
        page.fetched_at,
        tuple(sorted(page.providers)),
        round(page.rank, 4),
        round(page.main_share, 4),
    )


def _explain(sense: Sense, candidates: Sequence[Candidate], others: int) -> str:
    if not sense.fits and not others:
        return "no page has this name"
    if not sense.fits:
        return f"no page fits the description ({others} set aside); describe it in other words, or use --keep-namesakes"
    if not candidates:
        return "its pages have no whole sentence about it"
    if sense.guessed_from and others:
        return (
            f"kept to the main sense ({', '.join(sense.guessed_from)}) and set aside {others} of "
            f"{others + len(sense.fits)} pages; give a description to choose, or use --keep-namesakes"
        )
    return ""
