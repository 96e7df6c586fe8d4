"""Only this test's own loopback servers are connected to. Other addresses are classified without a socket."""

import socket
from ipaddress import IPv4Address, IPv6Address

import pytest
from aiohttp.abc import AbstractResolver
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from linkmill.shared.errors import InputError
from linkmill.shared.fetch import Failure, Fetcher, FetchError, Request, without_credentials
from linkmill.shared.fetch.addresses import AllowedHosts, is_public, same_site
from tests.support.web import Reply


class LoopbackResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        found = {"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [found]

    async def close(self):
        pass


def failure(fetcher, request):
    with pytest.raises(FetchError) as caught:
        fetcher.fetch(request)
    return caught.value.failure


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"],
        *["192.0.0.192", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff0e::1", "::10.0.0.1"],
        *["64:ff9b:1::a00:1", "2001:0:4136:e378:8000:63bf:3fff:fdd2", "::ffff:0:10.0.0.1"],
    ],
)
def test_address_off_the_internet_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2a00:1450::1", "64:ff9b::5db8:d822"])
def test_address_on_the_internet_is_public(address):
    assert is_public(address)


@given(st.ip_addresses(v=4))
def test_ipv6_spellings_of_an_ipv4_address_are_judged_like_it(address: IPv4Address):
    six_to_four = IPv6Address(b"\x20\x02" + address.packed + bytes(10))
    spellings = [f"::ffff:{address}", f"64:ff9b::{address}", str(six_to_four)]
    assert {is_public(spelling) for spelling in spellings} == {is_public(str(address))}


@pytest.mark.parametrize("host", ["127.0.0.1", "public.test", "[::ffff:127.0.0.1]", "2130706433", "127.1", "0x7f.1"])
@pytest.mark.parametrize("robots", [True, False])
def test_strangers_address_never_reaches_loopback(site, host, robots):
    with Fetcher(resolver=LoopbackResolver()) as fetcher:
        found = failure(fetcher, Request(f"http://{host}:{site.port}/", robots=robots))
    assert found in (Failure.PRIVATE, Failure.BAD_ADDRESS)
    assert site.asked == []


def test_trust_does_not_follow_a_redirect_to_another_server(site, other):
    site.routes |= {"/here": Reply.redirect("/away"), "/away": Reply.redirect(other.url("/"))}
    with Fetcher() as fetcher:
        assert failure(fetcher, Request(site.url("/here"), trusted=True)) is Failure.PRIVATE
    assert site.paths == ["/robots.txt", "/here", "/away"]
    assert other.asked == []


def test_neither_the_open_connection_nor_the_cache_of_a_trusted_request_serves_a_stranger(site):
    site.routes["/"] = "internal"
    with Fetcher() as fetcher:
        assert fetcher.fetch(Request(site.url("/"), trusted=True, robots=False, fresh_for=60)).body == b"internal"
        assert failure(fetcher, Request(site.url("/"), robots=False, fresh_for=60)) is Failure.PRIVATE


def test_allowing_one_name_allows_no_other(site):
    site.routes["/"] = "internal"
    with Fetcher(allowed_hosts=["Wiki.test"], resolver=LoopbackResolver()) as fetcher:
        assert fetcher.fetch(Request(f"http://wiki.test:{site.port}/")).body == b"internal"
        with pytest.raises(FetchError, match=r"--allow-host else\.test"):
            fetcher.fetch(Request(f"http://else.test:{site.port}/"))


def test_allowed_hosts_are_names_ports_or_networks():
    allowed = AllowedHosts(["a.test:8080", "10.0.0.0/8", "::1", "https://b.test/wiki"])
    inside = ["http://a.test:8080/", "http://10.9.9.9/", "http://[::1]:1/", "http://b.test./"]
    outside = ["http://a.test/", "http://11.0.0.1/", "http://x.b.test/", "http://b.test@c.test/"]
    assert [url for url in inside + outside if URL(url) in allowed] == inside
    with pytest.raises(InputError, match="--allow-host"):
        AllowedHosts(["a.test:port"])


@pytest.mark.parametrize("address", ["file:///x", "ftp://a.test/", "a.test/page", "http://", "http://[", "http://a:b/"])
def test_only_web_addresses_are_fetched(fetcher, address):
    assert failure(fetcher, Request(address)) is Failure.BAD_ADDRESS


def test_credentials_survive_an_upgrade_to_https_but_no_downgrade():
    assert same_site(URL("http://a.test/"), URL("https://a.test/x"))
    assert not same_site(URL("https://a.test/"), URL("http://a.test/"))
    assert not same_site(URL("http://a.test/"), URL("http://a.test:81/"))


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://ann:p@ss@a.test/x?id=1", "https://a.test/x?id=1"),
        ("ann:pass@a.test/x", "a.test/x"),
        ("https://a.test/?api_key=1&id=2&access_token=3", "https://a.test/?id=2"),
        ("https://a.test/@ann?resumeKey=1&monkey=2", "https://a.test/@ann?resumeKey=1&monkey=2"),
    ],
)
def test_addresses_are_shown_without_credentials(address, shown):
    assert without_credentials(address) == shown
