"""Bytes to text."""

import chardet

from linkmill.shared.errors import InputError


def decode(data: bytes, shown: str) -> str:
    """Decode a file in any encoding that today's programs save. `shown` names it in the error."""
    # Not charset-normalizer, which takes Spanish in Windows-1252 for Windows-1250, and some valid UTF-8 for others.
    encoding = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1, prefer_superset=True
    )["encoding"]
    if encoding is None:
        raise InputError(f"{shown}: this is not a text file")
    return data.decode(encoding, errors="replace")
