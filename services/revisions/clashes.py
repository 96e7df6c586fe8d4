"""Refuse input that contradicts itself or the store."""

from collections.abc import Mapping

from linkmill.services.revisions.page import Page
from linkmill.shared.errors import ClashError


def refuse_clash(page: Page, stored: Mapping[str, str]) -> None:
    """`stored` has the digest of each stored revision's text, by its id."""
    read: dict[str, str] = {}
    for bundle in page.bundles:
        for revision in bundle.revisions:
            if not (digest := revision.sha256):
                continue
            where = f'{bundle.source}: revision {revision.id} of "{page.context}"'
            if stored.get(revision.id, digest) != digest:
                raise ClashError(
                    f"{where} is already stored with other content; "
                    "keep both with --name NAME, or drop the stored history with --replace"
                )
            if read.setdefault(revision.id, digest) != digest:
                raise ClashError(
                    f"{where} comes twice, with different content; track each source apart, with its own --name"
                )
