"""WARC records, written by hand so that they can be wrong."""


def record(url, date, block, kind="response", **headers):
    """`Refers_To="x"` becomes the header WARC-Refers-To."""
    named = {"Type": kind, "Target_URI": url, "Date": date} | headers
    lines = "".join(f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in named.items())
    return f"WARC/1.1\r\n{lines}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def http(body, *headers, status=200, type="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status} X", f"Content-Type: {type}", *headers, "", ""])
    return head.encode() + (body.encode() if isinstance(body, str) else body)


def chunked(body, size=7):
    pieces = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""])
