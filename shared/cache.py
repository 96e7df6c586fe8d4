"""Where things live that can be deleted and made again: models, vectors, pages."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """The folder for one kind of cached thing, under `LINKMILL_CACHE` or the user's cache folder."""
    folder = Path(os.environ.get("LINKMILL_CACHE") or user_cache_path("linkmill")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
