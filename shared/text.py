"""Bytes to text."""

from charset_normalizer import from_bytes

from linkmill.shared.errors import InputError


def decode(data: bytes, shown: str) -> str:
    """Decode a file in whatever encoding it was saved. `shown` names it in the error."""
    match = from_bytes(data).best()
    if match is None:
        raise InputError(f"{shown}: this is not a text file")
    return str(match)
