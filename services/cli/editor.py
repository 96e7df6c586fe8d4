"""How the commands for editors get their answers: from the store's folder, or from `--server`."""

from typing import Any

from linkmill.services import snippets
from linkmill.services.cli.options import Where


def ask(where: Where, function: str, question: Any) -> Any:
    """Call a public function of the snippet service by its name."""
    if where.server:
        from linkmill.services.snippets.editorial.rpc import CALLS

        return CALLS[function].ask(where.server, question)
    with where.open(create=False) as store:
        return getattr(snippets, function)(store, question)
