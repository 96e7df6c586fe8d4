"""Tell infoboxes from other templates, in any language, and read their fields."""

import re

from linkmill.services.revisions.extraction.grid import tidy, to_csv
from linkmill.services.revisions.extraction.markup import plain_text
from linkmill.services.revisions.model import Content

_INFOBOX_NAME = re.compile(
    r"infobox|infoboks|infokast|infotaula|infocaseta|taxobox|speciesbox|^ficha\b|^info/|карточка|картка"
    r"|基礎情報|信息框|資訊框|정보$",
    re.I,
)
# Most infoboxes of some wikis have no such name, so one field to a line counts too. Message boxes
# and picture frames seldom reach this many fields; citations and navigation boxes are ruled out below.
MIN_FIELDS_BY_SHAPE = 4
_OTHER_NAME = re.compile(r"#|cit[aeo]|navbox|navigation|sidebar|reflist|quote|multiple[ _]image", re.I)
_OTHER_FIELDS = {"list1", "group1", "accessdate", "access-date", "doi"}

_NESTING_OR_PIPE = re.compile(r"\{\{|\}\}|\[\[|\]\]|\|")
FIELD = re.compile(r"([^=\[{<]*)=(.*)", re.S)


def split_parameters(template: str) -> list[str]:
    """The name and the parameters of `{{name|a|b=c}}`."""
    inner = template[2:-2]
    parts = []
    templates = links = done = 0
    for token in _NESTING_OR_PIPE.finditer(inner):
        match token[0]:
            case "{{":
                templates += 1
            case "}}":
                templates -= 1
            case "[[":
                links += 1
            case "]]":
                links = max(links - 1, 0)
            case _ if not templates and not links:
                parts.append(inner[done : token.start()])
                done = token.end()
    return [*parts, inner[done:]]


def may_be_infobox(template: str) -> bool:
    """A cheap test that spares most templates the reading."""
    return template.count("\n") >= MIN_FIELDS_BY_SHAPE or bool(_INFOBOX_NAME.search(template_name(template)))


def read_infobox(template: str) -> Content | None:
    """A row of key and value for each named parameter; None if the template is no infobox."""
    name = template_name(template)
    parameters = split_parameters(template)[1:]
    named = [field for field in map(FIELD.match, parameters) if field]
    fields = {tidy(field[1]): field[2] for field in named}
    has_shape = (
        sum("\n" in field[0] for field in named) >= max(MIN_FIELDS_BY_SHAPE, len(parameters) / 2)
        and not _OTHER_NAME.match(name)
        and _OTHER_FIELDS.isdisjoint(fields)
    )
    if not fields or not (has_shape or _INFOBOX_NAME.search(name)):
        return None
    return Content("infobox", to_csv((key, plain_text(value)) for key, value in fields.items()), name)


def is_named_for_other_use(name: str) -> bool:
    """An infobox, a citation or a navigation box, and so no row of a table."""
    return bool(_INFOBOX_NAME.search(name) or _OTHER_NAME.match(name))


def template_name(template: str) -> str:
    return tidy(template[2:-2].partition("|")[0].replace("_", " "))
