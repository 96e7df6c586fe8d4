"""Connections to a linkmill server."""

import grpc

PING_MILLISECONDS = 15_000
"""Each end pings the other this often during a call, so that neither waits for ever on one that has frozen."""
_KEEPALIVE = [
    ("grpc.keepalive_time_ms", PING_MILLISECONDS),
    ("grpc.keepalive_timeout_ms", 2 * PING_MILLISECONDS),
    ("grpc.http2.ping_timeout_ms", 2 * PING_MILLISECONDS),
    ("grpc.http2.max_pings_without_data", 0),
]
SERVER_OPTIONS = [
    *_KEEPALIVE,
    ("grpc.http2.min_ping_interval_without_data_ms", PING_MILLISECONDS // 3),
    # By default gRPC would share a port that is taken, and two servers would each get half of the calls.
    ("grpc.so_reuseport", 0),
]
_OPTIONS = [
    *_KEEPALIVE,
    ("grpc.max_receive_message_length", 64 << 20),
    # A channel would otherwise inherit another's wait before it tries a restarted server again.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


def connect(address: str) -> grpc.Channel:
    """`address` is `HOST:PORT`, or `unix:PATH`."""
    return grpc.insecure_channel(address, options=_OPTIONS)
