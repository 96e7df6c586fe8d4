"""What `linkmill serve` hands to each job service, whose `rpc.py` has `register(server, hosting) -> service name`."""

from dataclasses import dataclass

from linkmill.shared.store import Store


@dataclass(frozen=True)
class Hosting:
    """The operator's choices. No request can change them."""

    store: Store
    scheduler: str | None = None
    """The address of a Dask scheduler. Without one, tasks run embedded."""
    encoder: str | None = None
    """The encoder for calls that name none: `labse`, `minilm`, `none` or a folder."""
    allowed_hosts: tuple[str, ...] = ()
    """Hosts on private networks that a job may fetch from."""
