"""Who may do what on a server. Reading needs no token, and until a token is set, nothing does."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from linkmill.shared.errors import ForbiddenError, InputError, UnauthenticatedError

SHORTEST_TOKEN = 16
_TOKEN = re.compile(r"[A-Za-z0-9._~+/-]+=*")  # https://www.rfc-editor.org/rfc/rfc6750#section-2.1


class Need(Enum):
    NOTHING = "nothing"
    TOKEN = "any token"
    """To add results: jobs, reviews, judgements and loads."""
    SERVICE_TOKEN = "the service token"
    """To forge or erase results: raw publishing, replacing, restoring and deleting."""


@dataclass(frozen=True)
class Caller:
    name: str = ""
    """That of a named token. A caller without one may do everything, or is only reading."""

    def require(self, need: Need, what: str) -> None:
        if need is Need.SERVICE_TOKEN and self.name:
            raise ForbiddenError(f'{what} needs the service token, and this is the token of "{self.name}"')


@dataclass(frozen=True)
class Tokens:
    _callers: Mapping[bytes, Caller] = field(default_factory=dict, repr=False)
    """By digest, so that the time of a look-up tells nothing about a token."""

    @classmethod
    def from_variables(cls, variables: Mapping[str, str]) -> "Tokens":
        """Tokens have no flags, since other users of a machine can read those."""
        given = [("", service)] if (service := variables.get("LINKMILL_SERVICE_TOKEN", "").strip()) else []
        for entry in re.findall(r"[^,\s]+", variables.get("LINKMILL_TOKENS", "")):
            name, colon, token = entry.partition(":")
            if not (name and colon):
                raise InputError("LINKMILL_TOKENS must be NAME:TOKEN entries, with commas between them")
            given.append((name, token))
        callers = {}
        for name, token in given:
            whose = f'the token of "{name}"' if name else "the service token"
            if len(token) < SHORTEST_TOKEN or not is_token(token):
                raise InputError(
                    f"{whose} must have {SHORTEST_TOKEN} or more letters and digits; try `openssl rand -hex 24`"
                )
            if _digest(token) in callers:
                raise InputError(f"{whose} is the same as another one")
            callers[_digest(token)] = Caller(name)
        return cls(callers)

    def __bool__(self) -> bool:
        return bool(self._callers)

    def admit(self, authorization: str | None, need: Need, what: str) -> Caller:
        """`authorization` is that header's value, `Bearer TOKEN`."""
        if need is Need.NOTHING or not self._callers:
            return Caller()
        scheme, _, token = (authorization or "").partition(" ")
        caller = self._callers.get(_digest(token.strip())) if scheme.lower() == "bearer" else None
        if caller is None:
            cause = "the token is not known" if authorization else f"{what} needs a token"
            raise UnauthenticatedError(f"{cause}; set LINKMILL_TOKEN, or send `Authorization: Bearer TOKEN`")
        caller.require(need, what)
        return caller


def is_token(text: str) -> bool:
    return _TOKEN.fullmatch(text) is not None


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
