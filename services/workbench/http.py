"""The workbench's routes."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib import import_module
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from linkmill.services.workbench import feeds
from linkmill.services.workbench.feeds.atom import Feed, to_xml
from linkmill.shared.store import Store

MakeFeed = Callable[[Store, Mapping[str, Sequence[str]]], Feed]


def routes(store: Store) -> list[Route]:
    names = [module.name for module in pkgutil.iter_modules(feeds.__path__) if module.name != "atom"]
    return [
        Route(f"/feeds/{name}", partial(_feed, store, import_module(f"{feeds.__name__}.{name}").feed)) for name in names
    ]


def _feed(store: Store, make: MakeFeed, request: Request) -> Response:
    feed = make(store, parse_qs(request.url.query))
    return Response(to_xml(feed, str(request.url)), media_type="application/atom+xml")
