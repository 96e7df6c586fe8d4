"""A code list from an SDMX-ML structure message, of version 2.0, 2.1 or 3: https://github.com/sdmx-twg/sdmx-ml"""

from linkmill.services.linker.codelists.concepts import Concept, Contents, Label, Reading, some
from linkmill.services.linker.codelists.duplicates import distinct
from linkmill.services.linker.codelists.labels import in_one_language
from linkmill.services.linker.codelists.language import language_tag
from linkmill.services.linker.codelists.markup import Element, parse_xml, text_of
from linkmill.shared.errors import InputError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_sdmx(reading: Reading) -> Contents:
    reading.refuse_options("SDMX", "code", "label", "parent", "note", "sheet", "endpoint")
    root, shown = parse_xml(reading.file), reading.file.shown
    lists = {_name(each): each for each in root.iter("{*}Codelist", "{*}CodeList") if each.find("{*}Code") is not None}
    if not lists:
        raise InputError(f"{shown}: this is SDMX, but holds no code list; download the structure with its codes")
    wanted = reading.chosen_list()
    names = [name for name, each in lists.items() if wanted in (None, name, each.get("id"))]
    if len(names) != 1:
        cause = f"the file holds {len(names)} code lists" if names else f'there is no code list "{wanted}"'
        choices = names or list(lists)
        raise InputError(
            f'{shown}: {cause} ({some(choices)}); choose one with --{reading.role}-where "list={choices[0]}"'
        )

    codes = [_concept(code, shown) for code in lists[names[0]].iterfind("{*}Code")]
    concepts, language = in_one_language(distinct(codes, reading), reading)
    is_flat = not any(concept.parents for concept in concepts)
    return Contents(concepts, language=language, may_show_levels_in_codes=is_flat)


def _name(code_list: Element) -> str:
    return f"{code_list.get('agencyID', '')}:{code_list.get('id', '')}({code_list.get('version', '1.0')})"


def _concept(code: Element, shown: str) -> Concept:
    """Version 2.0 has `value`, `parentCode`, and descriptions for names. 2.1 has `Parent/Ref`, and 3 has `Parent`."""
    key, place = code.get("id") or code.get("value"), f"line {code.sourceline}"
    if not key:
        raise InputError(f"{shown}: {place}: this code has no id; give it one")
    reference = code.find("{*}Parent/{*}Ref")
    parent = code.get("parentCode") or (text_of(code.find("{*}Parent")) if reference is None else reference.get("id"))
    names, descriptions = _texts(code, "{*}Name"), _texts(code, "{*}Description")
    labels = names or descriptions
    return Concept(
        key=key,
        place=place,
        label=labels[0].text if labels else "",
        code=key,
        parents=(parent,) if parent else (),
        preferred_labels=labels,
        notes=descriptions if names else (),
    )


def _texts(code: Element, tag: str) -> tuple[Label, ...]:
    """SDMX's schema makes English the default language."""
    return tuple(
        Label(text, language_tag(each.get(_LANGUAGE, "en"))) for each in code.iterfind(tag) if (text := text_of(each))
    )
