"""Keep the IP addresses of anonymous editors out of the store, which is public."""

import ipaddress
import re
from urllib.parse import unquote

HIDDEN = "(IP address)"

# Wikipedia's first software logged addresses as 192.0.2.xxx. The look-arounds name ASCII only,
# because Chinese and Japanese put no space around an address.
_IPV4 = re.compile(r"(?<![0-9])(?<![0-9]\.)(?:[0-9]{1,3}\.){3}(?:[0-9]{1,3}|xxx)(?!\.?[0-9])")
# Public addresses start with 2 or 3, and may follow a word. Others may not, or interface::add would be one.
_IPV6_LIKE = re.compile(r"(?:[23]|(?<![0-9a-z])[0-9a-f])[0-9a-f]{3}(?:(?::|%3a)[0-9a-f]{0,4}){2,7}", re.I | re.A)
# These start with a fixed character, so they rule a text out many times faster.
_IPV4_HINT = re.compile(r"\.[0-9]{1,3}\.[0-9]{1,3}\.")
_IPV6_HINT = re.compile(r":[0-9A-Fa-f]{0,4}:")
_ESCAPED_COLON = re.compile("%3a", re.I)

_NAMESPACED_LINK = re.compile(r"\[\[[^\[\]|:]*+:[^\[\]]*+\]\]")
# What follows a URL's host and, within brackets, its label. A host that is an address is a server's.
_AFTER_HOST = re.compile(r"(\[(?:https?:)?//[^\s/?\[\]]*+)([/?][^\[\]]*+)|(//[^\s/?]*+)([/?]\S*+)")
_HOST = re.compile(r"^(?:https?:)?//[^/?]*")
_TEMPLATE_EDGE = re.compile(r"(\{\{[^{}|]*+|\}\})")
_STYLING_TEMPLATE = re.compile(r"\{\{\s*(?:code|tt|mono|samp|kbd|nowrap|nobr|small|big|ipaddr)\s*", re.I)


def hide_addresses(text: str) -> str:
    text = hide_ipv4(text)
    return _IPV6_LIKE.sub(_hide_ipv6, text) if _IPV6_HINT.search(text) or "%3" in text else text


def hide_ipv4(text: str) -> str:
    return _IPV4.sub(HIDDEN, text) if _IPV4_HINT.search(text) else text


def is_address(text: str) -> bool:
    return text != HIDDEN and hide_addresses(text.strip()) == HIDDEN


def hide_editors(wikitext: str) -> str:
    """Hide the addresses that may name an editor: in links, in the paths of URLs, and in templates.

    Every wiki has its own names for user pages and signature templates, so none is asked for.
    An address that stands in plain text is data, and stays.
    """
    if hide_addresses(wikitext) == wikitext:
        return wikitext
    text = _NAMESPACED_LINK.sub(lambda link: hide_addresses(link[0]), wikitext)
    text = _AFTER_HOST.sub(lambda url: (url[1] or url[3]) + _hide_in_url(url[2] or url[4]), text)
    pieces = []
    hiding = [False]  # for the text outside, then for each open template
    for piece in _TEMPLATE_EDGE.split(text):
        if piece.startswith("{{"):
            hiding.append(hiding[-1] or not _STYLING_TEMPLATE.fullmatch(piece))
        elif piece == "}}" and len(hiding) > 1:
            hiding.pop()
        pieces.append(hide_addresses(piece) if hiding[-1] else piece)
    return "".join(pieces)


def links_to_editor(href: str) -> bool:
    """Whether a link in a wiki's HTML leads to a page such as Special:Contributions/ADDRESS."""
    path = unquote(_HOST.sub("", href))
    return ":" in (hidden := hide_addresses(path)) and hidden != path


def _hide_in_url(text: str) -> str:
    """A space would end the URL."""
    path, space, label = text.partition(" ")
    return hide_addresses(path).replace(" ", "_") + space + hide_addresses(label)


def _hide_ipv6(match: re.Match[str]) -> str:
    """Times such as 2020:12:30 look the same to the pattern, so the standard parser decides."""
    for address in (match[0], match[0].removesuffix(":")):
        try:
            ipaddress.IPv6Address(_ESCAPED_COLON.sub(":", address))
        except ValueError:
            continue
        return HIDDEN + match[0][len(address) :]
    return match[0]
