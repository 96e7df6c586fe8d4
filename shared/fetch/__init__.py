"""The one way in which linkmill speaks HTTP: guarded, polite, limited and cached. See docs/fetching.md.

with Fetcher(monitor, allowed_hosts=("wiki.intranet",)) as fetcher:
    page = fetcher.fetch(Request(url, fresh_for=3600))
    answer = fetcher.fetch(Request(api, params={"q": name}, robots=False, trusted=True)).json()
    for request, outcome in fetcher.fetch_all([Request(url) for url in urls]):
        ...  # the outcome is a Response or a FetchError
"""

from linkmill.shared.fetch.addresses import without_credentials
from linkmill.shared.fetch.fetcher import Fetcher
from linkmill.shared.fetch.values import Failure, FetchError, Request, Response

__all__ = ["Failure", "FetchError", "Fetcher", "Request", "Response", "without_credentials"]
