"""Keep the IP addresses of anonymous editors out of the store, which is public."""

import ipaddress
import re

HIDDEN = "(IP address)"

# Wikipedia's first software logged addresses as 192.0.2.xxx. The look-arounds name ASCII only,
# because Chinese and Japanese put no space around an address.
_IPV4 = re.compile(r"(?<![0-9])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}(?:[0-9]{1,3}|xxx)(?!\.?[0-9])")
_IPV6_LIKE = re.compile(r"(?<![0-9A-Za-z])[0-9A-Fa-f]{4}(?::[0-9A-Fa-f]{0,4}){2,7}")


def hide_addresses(text: str) -> str:
    return _IPV6_LIKE.sub(_hide_ipv6, _IPV4.sub(HIDDEN, text))


def is_address(text: str) -> bool:
    return text != HIDDEN and hide_addresses(text.strip()) == HIDDEN


def _hide_ipv6(match: re.Match[str]) -> str:
    """Times such as 2020:12:30 look the same to the pattern, so the standard parser decides."""
    for address in (match[0], match[0].removesuffix(":")):
        try:
            ipaddress.IPv6Address(address)
        except ValueError:
            continue
        return HIDDEN + match[0][len(address) :]
    return match[0]
