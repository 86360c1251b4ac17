"""An identity provider's public keys. No request waits long for the server that publishes them."""

import logging
import re
import ssl
import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from importlib import metadata
from urllib.parse import urlsplit

import httpx
from jwt import PyJWK, PyJWKSet, PyJWTError

from common.problems import Problem

logger = logging.getLogger(__name__)

#: For an answer whose `Cache-Control` does not say.
CACHE_SECONDS = 300
#: The longest that keys are fresh, and how long stale ones serve while their server is down.
DAY_SECONDS = 86_400
TIMEOUT_SECONDS = 5
#: From the start of a fetch. One that takes longer goes on, and serves the next request.
WAIT_SECONDS = 3
#: A key that is not in the cache causes a fetch, but anyone can make a key's id up.
FETCHES_A_MINUTE = 10


class KeySet:
    """PyJWT's own client ignores `Cache-Control`, and makes a known key wait for a fetch."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="keys")
        self._lock = threading.Lock()
        self._fetching: Future[None] | None = None
        self._wait_until = 0.0
        self._failing = False
        self._keys: dict[str, PyJWK] = {}
        self._stale_at = float("-inf")
        self._fetched_at = deque([float("-inf")] * FETCHES_A_MINUTE, FETCHES_A_MINUTE)

    def find(self, key_id: str) -> PyJWK | None:
        """None if the provider has no such key, and a 503 if there is no telling."""
        now, key = time.monotonic(), self._keys.get(key_id)
        if (key and now < self._stale_at) or now - self._fetched_at[0] < 60:
            return key
        if self._refresh():
            return self._keys.get(key_id)
        if key and now < self._stale_at + DAY_SECONDS:
            return key
        detail = "The identity provider's keys cannot be fetched. Try again."
        raise Problem("unavailable", detail, "provider_down", retry_after=TIMEOUT_SECONDS)

    def _refresh(self) -> bool:
        """Requests share one fetch. While the server is failing, only the first of them waits."""
        with self._lock:
            joining = self._fetching is not None and not self._fetching.done()
            if self._fetching is None or not joining:
                self._fetching = self._thread.submit(self._fetch)
                self._wait_until = time.monotonic() + WAIT_SECONDS
            fetching = self._fetching
            seconds = 0 if joining and self._failing else self._wait_until - time.monotonic()
        if wait([fetching], max(seconds, 0)).not_done or self._failing:
            return False
        fetching.result()
        return True

    def _fetch(self) -> None:
        agent = {"User-Agent": f"spades-api/{metadata.version('spades-api')}"}
        try:
            answer = httpx.get(self._url, headers=agent, timeout=TIMEOUT_SECONDS, verify=_trusted())
            self._keys = _signing_keys(answer)
        except (httpx.HTTPError, httpx.InvalidURL, PyJWTError, ValueError, TypeError) as error:
            host = urlsplit(self._url).hostname
            logger.warning("The keys at %s cannot be fetched: %s", host, error)
            self._failing = True
        else:
            self._stale_at = time.monotonic() + _fresh_for(answer.headers)
            self._fetched_at.append(time.monotonic())
            self._failing = False


@cache
def _trusted() -> ssl.SSLContext:
    """The system's authorities, among which an operator may have put their own."""
    return ssl.create_default_context()


def _signing_keys(answer: httpx.Response) -> dict[str, PyJWK]:
    if not answer.is_success:
        raise ValueError(f"the answer was {answer.status_code}")
    if not isinstance(published := answer.json(), dict):
        raise ValueError("the answer is no JSON object")
    keys = PyJWKSet.from_dict(published).keys
    found = {key.key_id: key for key in keys if key.key_id and key.public_key_use in ("sig", None)}
    if not found:
        raise ValueError("none of them is for signing")
    return found


def _fresh_for(headers: httpx.Headers) -> int:
    """As RFC 9111 has it: `max-age`, less the time already spent in a cache on the way."""
    directives = [each.lower() for each in headers.get_list("Cache-Control", split_commas=True)]
    if {"no-store", "no-cache"} & {*directives}:
        return 0
    for directive in directives:
        if most := re.fullmatch(r'max-age="?([0-9]{1,20})"?', directive):
            age = re.fullmatch(r"[0-9]{1,20}", headers.get("Age", ""))
            return min(max(int(most[1]) - (int(age[0]) if age else 0), 0), DAY_SECONDS)
    return CACHE_SECONDS


_key_sets: dict[str, KeySet] = {}


def find(url: str, key_id: str) -> PyJWK | None:
    keys = _key_sets.get(url) or _key_sets.setdefault(url, KeySet(url))
    return keys.find(key_id)
