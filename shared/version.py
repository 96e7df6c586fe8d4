"""The installed version of linkmill."""

from functools import cache
from importlib import metadata


@cache
def version() -> str:
    return metadata.version("linkmill")
