"""What a column's heading says that it holds, in the common European languages."""

import re
from collections.abc import Collection

from linkmill.shared.tabular import heading_key

COMPOUND_FROM = 7  # letters; a shorter word ends unrelated words too, as "note" ends "banknote"


def _words(*lines: str) -> frozenset[str]:
    return frozenset(heading_key(" ".join(lines)).split())


# Where there are several groups, a group counts only if those before it fail.
CODE_WORDS = (
    _words("code notation codigo codice codi cod kod kode koodi schlussel κωδικός код"),
    _words("id identifier key nr no number nummer numero clave kennziffer"),
)
LABEL_WORDS = (
    _words("label preflabel libelle intitule bezeichnung benennung etiqueta denominacion"),
    _words(
        "name title titel titre titulo titolo nom nombre nome naam navn namn nazev nazwa nimi",
        "designacao denominazione ονομασία наименование название",
    ),
    _words(
        "description descripcion descrizione descricao beschreibung omschrijving beskrivning beskrivelse",
        "opis popis περιγραφή описание",
    ),
)
PARENT_WORDS = _words(
    "parent parentcode parentid broader padre pere pai ubergeordnet ubergeordneter ubergeordnete oberbegriff",
    "eltern ouder superior",
)
SHORT_WORDS = _words(
    "short abbreviation abbr acronym corta corto abreviatura kurz kurztext kurzbezeichnung kurztitel kurzname",
    "abkurzung court abrege breve curta kort",
)
SYNONYM_WORDS = _words(
    "alt altlabel alternative alias aliases synonym synonyms synonyme synonymes sinonimo sinonimos sinonimi"
)
NOTE_WORDS = _words(
    "note notes definition definicion definizione definicao explanation explanatory scope includes inclusions",
    "comprend incluye umfasst erlauterung erlauterungen anmerkung anmerkungen nota notas toelichting",
)
EXCLUSION_WORDS = _words("excludes exclusion exclusions excluded not pas exclut excluye no nicht ausschluss")
LANGUAGE_WORDS = _words("language lang locale sprache langue idioma lingua taal sprak jezyk γλώσσα язык")
DEPTH_WORDS = _words("level depth ebene stufe niveau nivel livello niva poziom uroven επίπεδο уровень")
AMOUNT_WORDS = _words("amount amounts importe importo betrag montant montante bedrag belopp belob kwota ποσό сумма")

KNOWN_HEADINGS = frozenset().union(*CODE_WORDS, *LABEL_WORDS, PARENT_WORDS)


def words_of(heading: str) -> list[str]:
    """
    >>> words_of("parentCode_FR")
    ['parent', 'code', 'fr']
    """
    return heading_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).split()


def mentions(heading: str, words: Collection[str]) -> bool:
    """Whether a heading has one of the words, perhaps as the end of a compound such as "Produktbezeichnung"."""
    endings = tuple(word for word in words if len(word) >= COMPOUND_FROM)
    return any(word in words or word.endswith(endings) for word in words_of(heading))
