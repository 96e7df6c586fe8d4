"""The shape of a job's call, from which both its server side and its client follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from linkmill.shared.errors import InputError
from linkmill.shared.inputs import Input
from linkmill.shared.monitor import Result, Summary
from linkmill.shared.rpc.method import Method

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Job(Method, Generic[Settings, Result, Summary]):
    """Ties a method that streams both ways to the dataclasses of its job. Its messages have this form:

    message LinkRequest { oneof part { LinkSettings settings = 1; FileChunk chunk = 2; } }
    message LinkResponse { JobStatus status = 1; repeated Mapping results = 2; LinkSummary summary = 3; }
    """

    settings: type[Settings]
    result: type[Result]
    summary: type[Summary]
    roles: tuple[str, ...]
    """The values that `FileChunk.role` may have."""


@dataclass(frozen=True)
class Uploads:
    """The inputs that came with a call, by role."""

    by_role: Mapping[str, Sequence[Input]]

    def all(self, role: str) -> Sequence[Input]:
        return self.by_role.get(role, ())

    def optional(self, role: str) -> Input | None:
        inputs = self.all(role)
        if len(inputs) > 1:
            raise InputError(f"the call has {len(inputs)} inputs with the role {role!r}; send one")
        return inputs[0] if inputs else None

    def one(self, role: str) -> Input:
        if (given := self.optional(role)) is None:
            raise InputError(f"the call has no input with the role {role!r}")
        return given
