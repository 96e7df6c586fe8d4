"""Harvests from providers on loopback, and what those answer."""

from linkmill.services.snippets import Entity, HarvestSettings, Providers, harvest
from linkmill.services.snippets.graphs import read_dossiers
from tests.support.web import Reply

KIEL = Entity("Kiel")
PORT = "Kiel is a port on the Baltic Sea with ferries to Norway."
REGATTA = "Kiel holds the largest sailing regatta in the world every June."


def run(store, entities=(KIEL,), *, pages=None, settings=None, **providers):
    """With no encoder, no check against namesakes, no Wikipedia, and loopback allowed, unless told otherwise."""
    chosen = HarvestSettings(**{"encoder": "none", "keep_namesakes": True, **(settings or {})})
    access = Providers(**{"wikipedia": "none", "allowed_hosts": ("127.0.0.1",), **providers})
    return harvest(entities, store, chosen, pages=pages, providers=access)


def texts(report):
    return {snippet.text for snippet in report.results}


def dossier(store, entity=KIEL):
    return read_dossiers(store, [entity])[entity.key]


def article(*paragraphs):
    return f"<html><title>A page</title><body><article>{''.join(f'<p>{one}</p>' for one in paragraphs)}</article>"


def searxng(*urls, summary="", silent=()):
    hits = [{"url": url, "title": "A title", "content": summary, "engine": "one"} for url in urls]
    return Reply.json({"query": "", "results": hits, "unresponsive_engines": list(silent)})


def brave(*urls, more=False):
    hits = [{"url": url, "title": "Licensed title", "description": "Licensed summary of Kiel."} for url in urls]
    found = {"web": {"type": "search", "results": hits}} if urls else {}
    return Reply.json({"type": "search", "query": {"original": "", "more_results_available": more}, **found})


def pdf(*lines):
    """A one-page PDF. Readers rebuild the table of offsets that it lacks."""
    text = "BT /F 10 Tf 12 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()
