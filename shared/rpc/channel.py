"""Connections to a linkmill server."""

import grpc

_OPTIONS = [
    ("grpc.max_receive_message_length", 64 << 20),
    # A channel would otherwise inherit another's wait before it tries a restarted server again.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


def connect(address: str) -> grpc.Channel:
    """`address` is `HOST:PORT`, or `unix:PATH`."""
    return grpc.insecure_channel(address, options=_OPTIONS)
