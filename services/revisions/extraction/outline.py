"""Give each object the headings that stand above it."""

from collections.abc import Iterable
from typing import NamedTuple

from linkmill.services.revisions.model import HEADING_SEPARATOR, Content, Instance


class Heading(NamedTuple):
    level: int
    text: str


Block = Heading | Content


def under_headings(blocks: Iterable[Block]) -> list[Instance]:
    instances = []
    levels: list[int] = []
    headings: tuple[str, ...] = ()
    for block in blocks:
        if isinstance(block, Content):
            instances.append(Instance(block, headings))
            continue
        while levels and levels[-1] >= block.level:
            levels.pop()
        headings = headings[: len(levels)]
        if block.text:
            headings += (block.text.replace(HEADING_SEPARATOR.strip(), ">"),)
            levels.append(block.level)
    return instances
