"""Bytes to text."""

from charset_normalizer import from_bytes

from linkmill.shared.errors import InputError

ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("latin_1", "iso8859_2", "koi8_r", "gb18030", "big5", "cp932", "euc_jp", "cp949"),
]
"""What editors, spreadsheets and web sites save. With all of its encodings to choose from, charset-normalizer takes
some short files, even valid UTF-8, for ones that nobody uses."""


def decode(data: bytes, shown: str) -> str:
    """Decode a file in whatever encoding it was saved. `shown` names it in the error."""
    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError(f"{shown}: this is not a text file")
    return str(match)
